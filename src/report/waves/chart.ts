/** Draws a recording as SVG: once when the report is written, and again in the browser for each zoom. */
import type { Interval, RecordedSignal, Recording } from "../../waveform/recording.js";
import { type Content, type Markup, markup } from "../markup.js";
import { gapsOf, stepText, ticksOf, timeText, viewText } from "./axis.js";
import { CHARACTER_WIDTH, drawLane, LANE_HEIGHT, rounded } from "./lane.js";

const ROW_HEIGHT = 26;
const LINE_HEIGHT = 15;
const TICK_WIDTH = 84;
export const NARROW_WIDTH = 560;
const RIGHT_MARGIN = 6;

interface Frame {
  readonly width: number;
  /** Where the lanes start; the names stand before that. */
  readonly left: number;
  readonly view: Interval;
  readonly xOf: (step: number) => number;
}

/** Where the lanes start and end in a chart of this width. */
export function plotOf({ signals }: Recording, width: number): Interval {
  const longest = Math.max(width < NARROW_WIDTH ? 4 : 8, ...signals.map(({ name }) => name.length));
  return [
    Math.round(Math.min(longest * CHARACTER_WIDTH + roleWidth(width) + 12, width * 0.36)),
    width - RIGHT_MARGIN,
  ];
}

export function drawChart(recording: Recording, view: Interval, width: number): Markup {
  const { axis, signals, difference } = recording;
  const [left, right] = plotOf(recording, width);
  const xOf = (step: number): number =>
    rounded(left + ((step - view[0]) / (view[1] - view[0])) * (right - left));
  const frame = { width, left, view, xOf };
  const hasTwoScales = axis.noun !== "tick" && axis.stepSeconds !== undefined;
  const axisTop = difference ? 22 : 2;
  const top = axisTop + LINE_HEIGHT * (hasTwoScales ? 2 : 1) + 4;
  let bottom = top;
  const rows = signals.map((signal) => {
    const row = drawSignal(signal, recording, bottom, frame);
    bottom += ROW_HEIGHT * (signal.expected ? 2 : 1) + 4;
    return row;
  });
  const gaps = within(gapsOf(recording), view).map(([from, to]) => {
    const [start, end] = [xOf(from), xOf(to)];
    return markup`<rect class="gap" x="${start}" y="${top}" width="${rounded(end - start)}" height="${bottom - top}"/>
      ${end - start > 70 && markup`<text class="remark" x="${rounded((start + end) / 2)}" y="${(top + bottom) / 2 + 4}">left out</text>`}`;
  });
  return markup`<svg class="chart" viewBox="0 0 ${width} ${bottom + 2}" role="img" aria-label="Waveforms. ${viewText(recording, view)}.">
    ${drawAxis(recording, axisTop, bottom, frame)}${rows}${gaps}${drawMarker(recording, bottom, frame)}</svg>`;
}

function roleWidth(width: number): number {
  return width < NARROW_WIDTH ? 26 : 60;
}

function within(intervals: readonly Interval[], [from, to]: Interval): Interval[] {
  return intervals
    .map(([start, end]): Interval => [Math.max(start, from), Math.min(end, to)])
    .filter(([start, end]) => start < end);
}

function drawAxis(
  { axis }: Recording,
  top: number,
  bottom: number,
  { width, left, view, xOf }: Frame,
): Content {
  const { noun, stepSeconds } = axis;
  const scales: [name: string, textOf: (step: number) => string][] = [];
  if (noun !== "tick" || stepSeconds === undefined) scales.push([noun, (step) => stepText(axis, step)]);
  if (stepSeconds !== undefined) scales.push(["time", (step) => timeText(step, stepSeconds)]);
  const longest = Math.max(...scales.map(([, textOf]) => textOf(Math.floor(view[1]) - 1).length));
  const ticks = ticksOf(view, (width - left) / Math.min(Math.max(longest * 7 + 20, 36), 2 * TICK_WIDTH));
  return [
    markup`<path class="grid" d="${ticks.map((step) => `M${xOf(step)} ${top + 2}V${bottom}`)}"/>`,
    scales.map(([name, textOf], index) => {
      const y = top + LINE_HEIGHT * (index + 1) - 3;
      const fitting = ticks.filter((step) => xOf(step) + textOf(step).length * 6.2 < width);
      return [
        markup`<text class="role" x="${left - 8}" y="${y}">${name}</text>`,
        fitting.map(
          (step) => markup`<text class="tick" x="${rounded(xOf(step) + 3)}" y="${y}">${textOf(step)}</text>`,
        ),
      ];
    }),
  ];
}

function drawSignal(
  signal: RecordedSignal,
  { kept, difference }: Recording,
  top: number,
  { width, left, view, xOf }: Frame,
): Markup {
  const { name, isBit, expected, actual, wrong } = signal;
  const lanes = expected
    ? ([
        ["expected", expected],
        ["actual", actual],
      ] as const)
    : ([["input", actual]] as const);
  const isWrong = wrong.length > 0 || (expected !== undefined && name === difference?.signal);
  const room = Math.floor((left - roleWidth(width) - 10) / CHARACTER_WIDTH);
  const shownName = name.length > room ? `…${name.slice(1 - Math.max(room, 2))}` : name;
  const height = ROW_HEIGHT * lanes.length + 4;
  const shades = within(wrong, view).map(
    ([from, to]) => `M${xOf(from)} ${top}H${Math.max(xOf(to), xOf(from) + 2)}v${height}H${xOf(from)}Z`,
  );
  const drawn = lanes.map(([role, lane], index) => {
    const laneTop = top + 2 + ROW_HEIGHT * index + (ROW_HEIGHT - LANE_HEIGHT) / 2;
    const word = width < NARROW_WIDTH ? { input: "in", expected: "exp", actual: "act" }[role] : role;
    return [
      markup`<text class="role" x="${left - 8}" y="${laneTop + 13}">${word}</text>`,
      drawLane(lane, role, isBit, { top: laneTop, shown: within(kept, view), xOf }),
    ];
  });
  return markup`<g class="signal"><path class="rule" d="M0 ${top}H${width}"/>
    ${shades.length > 0 && markup`<path class="wrong" d="${shades}"/>`}
    <text class="name${isWrong && " is-wrong"}" x="2" y="${top + 19}">${shownName}<title>${name}</title></text>
    ${isWrong && markup`<text class="verdict" x="2" y="${top + 19 + ROW_HEIGHT}">${room < 7 ? "✗" : "✗ differs"}</text>`}${drawn}</g>`;
}

function drawMarker({ difference }: Recording, bottom: number, { width, view, xOf }: Frame): Content {
  if (!difference) return undefined;
  const { step } = difference;
  if (step < view[0] || step >= view[1]) {
    const words = step < view[0] ? "← the first difference is earlier" : "the first difference is later →";
    return markup`<text class="away" x="${width - RIGHT_MARGIN}" y="14">${words}</text>`;
  }
  const x = xOf(step);
  const flagLeft = rounded(Math.min(x, width - 112));
  return markup`<g class="marker"><path d="M${x} 2V${bottom}"/><rect x="${flagLeft}" y="1" width="110" height="18" rx="2"/>
    <text x="${flagLeft + 55}" y="14">first difference</text></g>`;
}
