import type { Interval, Lane } from "../../waveform/recording.js";
import { type Markup, markup } from "../markup.js";

export const CHARACTER_WIDTH = 7.3;
export const LANE_HEIGHT = 18;
/** Values narrower than this are drawn as one block. */
const LEAST_WIDTH = 2;
const BEVEL = 3;

export interface LanePlace {
  readonly top: number;
  /** The parts of the view that were kept. */
  readonly shown: readonly Interval[];
  readonly xOf: (step: number) => number;
}

export type Role = "input" | "expected" | "actual";

interface Piece {
  readonly left: number;
  right: number;
  readonly value: string | null;
  isDense: boolean;
}

export function drawLane(lane: Lane, role: Role, isBit: boolean, place: LanePlace): Markup {
  const { top } = place;
  const [middle, bottom] = [top + LANE_HEIGHT / 2, top + LANE_HEIGHT];
  const shapes: Markup[] = [];
  let line = "";
  let high = "";
  let pen: number | undefined;
  for (const { left, right, value, isDense } of piecesOf(lane, place)) {
    const box = (kind: string): Markup =>
      markup`<rect class="${kind}" x="${left}" y="${top}" width="${rounded(right - left)}" height="${LANE_HEIGHT}"/>`;
    const level = isBit && !isDense ? { "0": bottom, "1": top }[value ?? ""] : undefined;
    if (level === top) high += `M${left} ${top}H${right}V${bottom}H${left}Z`;
    if (typeof level === "number") line += pen === left ? `V${level}H${right}` : `M${left} ${level}H${right}`;
    else if (isDense) shapes.push(box("dense"));
    else if (value === null) {
      const [kind, words] =
        role === "expected" ? ["unchecked", "don't care"] : ["unrecorded", "not recorded"];
      shapes.push(box(kind), label(words, left, right, middle, true));
    } else {
      const bevel = rounded(Math.min(BEVEL, (right - left) / 2));
      const [from, to] = [rounded(left + bevel), rounded(right - bevel)];
      line += `M${left} ${middle}L${from} ${top}H${to}L${right} ${middle}L${to} ${bottom}H${from}Z`;
      shapes.push(label(value, left, right, middle, false));
    }
    pen = typeof level === "number" ? right : undefined;
  }
  return markup`<g class="lane ${role}">${high && markup`<path class="high" d="${high}"/>`}<path d="${line}"/>${shapes}</g>`;
}

function piecesOf(lane: Lane, { shown, xOf }: LanePlace): Piece[] {
  const pieces: Piece[] = [];
  for (const [from, to] of shown) {
    for (const [index, [step, value]] of lane.entries()) {
      const [start, end] = [Math.max(step, from), Math.min(lane[index + 1]?.[0] ?? to, to)];
      if (start >= end) continue;
      const [left, right, last] = [xOf(start), xOf(end), pieces.at(-1)];
      if (
        right - left < LEAST_WIDTH &&
        last?.right === left &&
        (last.isDense || last.right - last.left < LEAST_WIDTH)
      ) {
        last.right = right;
        last.isDense = true;
      } else pieces.push({ left, right, value, isDense: false });
    }
  }
  return pieces;
}

/** A value that does not fit is cut, with a sign of that, and shows whole under the pointer. */
function label(text: string, left: number, right: number, middle: number, isRemark: boolean): Markup {
  const room = Math.floor((right - left - BEVEL) / CHARACTER_WIDTH);
  const isCut = text.length > room;
  if (isCut && (isRemark || room < 1)) return markup``;
  const shown = isCut ? markup`${text.slice(0, room - 1)}…<title>${text}</title>` : text;
  return markup`<text class="${isRemark ? "remark" : "value"}" x="${rounded((left + right) / 2)}" y="${middle + 4}">${shown}</text>`;
}

export function rounded(pixels: number): number {
  return Math.round(pixels * 10) / 10;
}
