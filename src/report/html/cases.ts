/** Scenarios and benches, with their waveforms. */
import { counted } from "../../plan/counted.js";
import type { Recording } from "../../waveform/recording.js";
import { type Content, Markup, markup } from "../markup.js";
import type { CaseReport, CheckReport } from "../model.js";
import { gapsOf, intervalText, viewText } from "../waves/axis.js";
import { drawChart } from "../waves/chart.js";
import { openingView } from "../waves/view.js";
import { ITEM_LABELS } from "../words.js";
import { badge, code, linkTo, note } from "./parts.js";

const CHART_WIDTH = 1000;
/** For all waveforms of a page. Those of failures are served first. */
const MAX_CHARACTERS = 3_000_000;

/** `shownAbove` has its waveforms at the top of the page. */
export function drawCases(checks: readonly CheckReport[], shownAbove: CaseReport | undefined): Content {
  const figures = new Map<CaseReport, Content>();
  let spent = 0;
  for (const each of checks
    .flatMap(({ cases }) => cases)
    .toSorted((a, b) => Number(a.passed) - Number(b.passed))) {
    if (each === shownAbove)
      figures.set(each, markup`<p class="note">Drawn under <a href="#failure">First failure</a>.</p>`);
    else if (!each.waves) figures.set(each, note(each.wavesMissing ?? "No waveforms were kept."));
    else if (spent > MAX_CHARACTERS)
      figures.set(
        each,
        note("Its waveforms are left out to keep this page light. The JSON report has them."),
      );
    else {
      const figure = drawWaves(each.waves);
      spent += figure.text.length;
      figures.set(each, figure);
    }
  }
  return checks.map(({ id, cases }) => [
    markup`<h3>${linkTo(id)}</h3>`,
    cases.map(
      (each) =>
        markup`<details class="case"${!each.passed && markup` open`}><summary>${badge(ITEM_LABELS[each.passed ? "passed" : "failed"])} ${caseTitle(each)}</summary>${figures.get(each)}</details>`,
    ),
  ]);
}

export function caseTitle({ name, title, requirements }: CaseReport): Markup {
  return markup`${code(name)} <span>${[requirements.join(", "), title].filter(Boolean).join(": ")}</span>`;
}

export function drawWaves(recording: Recording): Markup {
  const { axis, difference, signalsLeftOut } = recording;
  const view = openingView(recording);
  const gaps = gapsOf(recording).map((gap) => intervalText(axis, gap));
  const notes = [
    ...(gaps.length > 0 ? [`Left out of the drawing, to keep it light: ${gaps.join(" and ")}.`] : []),
    ...(signalsLeftOut > 0 ? [`Not drawn: ${counted(signalsLeftOut, "more signal")}.`] : []),
    ...recording.notes,
  ];
  const button = (move: string, text: string, name: string): Markup =>
    markup`<button type="button" data-move="${move}" title="${name}" aria-label="${name}">${text}</button>`;
  const buttons = [
    button("in", "+", "Zoom in (+)"),
    button("out", "−", "Zoom out (-)"),
    button("earlier", "←", "Earlier (left arrow)"),
    button("later", "→", "Later (right arrow)"),
    button("start", "Start", "Start (Home)"),
    button("all", "All", "All (0)"),
    difference && button("difference", "First difference", "First difference (d)"),
  ];
  // No `<` is left, so nothing in it can end the element.
  const data = new Markup(JSON.stringify(recording).replaceAll("<", "\\u003c"));
  return markup`<figure class="waves">
    ${difference && markup`<figcaption>First difference at ${difference.when}: ${code(difference.signal)} is ${code(difference.actual)}, expected ${code(difference.expected)}.</figcaption>`}
    <div class="controls"><span class="toolbar" hidden>${buttons}</span><span class="view aside">${viewText(recording, view)}</span>
    <span class="hint aside">Drag to pan. Click, then use the wheel or the keys.</span></div>
    <div class="canvas" tabindex="0">${drawChart(recording, view, CHART_WIDTH)}</div>
    ${note(notes.join(" "))}<script type="application/json">${data}</script></figure>`;
}
