import { errorsFirst } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { SCRIPT, STYLES } from "../generated/assets.js";
import { type Content, Markup, markup } from "../markup.js";
import type { CaseReport, Item, Report } from "../model.js";
import {
  explainExpectations,
  explainRun,
  explainStale,
  firstFailure,
  ITEM_LABELS,
  runLabel,
} from "../words.js";
import { caseTitle, drawCases, drawWaves } from "./cases.js";
import { drawGraph } from "./graph.js";
import { badge, code, linkTo, note, timeOf } from "./parts.js";
import { drawChanges, drawDecisions, drawHashes, drawRequirements, drawTools } from "./records.js";
import { drawFinding, drawOutput, drawStep } from "./steps.js";

type Section = readonly [anchor: string, title: string, content: Content];

const POLICY = `default-src 'none'; script-src 'sha256-${SCRIPT.sha256}'; style-src 'sha256-${STYLES.sha256}'; base-uri 'none'; form-action 'none'`;

const SHARED_SHAPES = markup`<svg class="shapes" aria-hidden="true"><defs>
  <pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M1 0V5"/></pattern>
  <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8Z"/></marker>
  </defs></svg>`;

export function renderHtml(report: Report): string {
  const { run, steps } = report;
  const checks = steps.flatMap((step) => step.checks);
  const withCases = checks.filter(({ cases }) => cases.length > 0);
  const failure = firstFailure(report);
  const failedCase = checks.find((check) => check === failure)?.cases.find(({ passed }) => !passed);
  const all: Section[] = [
    ["failure", "First failure", failure && drawFailure(failure, failedCase)],
    ["graph", "Graph", drawGraph(steps)],
    ["steps", "Steps", steps.map(drawStep)],
    ["waveforms", "Waveforms", withCases.length > 0 && drawCases(withCases, failedCase?.waves && failedCase)],
    ["requirements", "Requirements", drawRequirements(report.requirements)],
    ["changes", "Changed files", drawChanges(report)],
    ["approvals", "Approvals", drawDecisions(report)],
    ["tools", "Tools", drawTools(report)],
    ["hashes", "Hashes", drawHashes(report)],
  ];
  const sections = all.filter(([, , content]) => content);
  const page = markup`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${runLabel(report).word}: ${run.workflow}, run ${run.id}</title>
    <style>${new Markup(STYLES.text)}</style></head>
    <body>${SHARED_SHAPES}${drawVerdict(report)}
    <nav aria-label="Sections">${sections.map(([anchor, title]) => markup`<a href="#${anchor}">${title}</a>`)}</nav>
    <main>${sections.map(([anchor, title, content]) => markup`<section id="${anchor}"><h2>${title}</h2>${content}</section>`)}</main>
    <footer>This page describes the run ${run.id}. Whether a gate is open now, only <code>trellis gate</code> can tell.</footer>
    <script>${new Markup(SCRIPT.text)}</script></body></html>`;
  return `${page.text}\n`;
}

function drawVerdict(report: Report): Markup {
  const { run } = report;
  const { tone, sign, word } = runLabel(report);
  const facts: [string, Content][] = [
    ["Run", run.id],
    ["Profile", run.profile],
    ["Started", timeOf(run.started)],
    ["Last event", timeOf(run.updated)],
    ...Object.entries(run.params).map(([name, value]): [string, Content] => [
      `Param ${name}`,
      code(JSON.stringify(value)),
    ]),
  ];
  const alerts = [explainStale(report), explainExpectations(report)].map(
    (text) =>
      text &&
      markup`<p class="alert"><strong aria-hidden="true">!</strong> ${text} <a href="#changes">See the changes</a></p>`,
  );
  return markup`<header class="verdict ${tone}"><p class="product">Trellis report</p>
    <h1><span aria-hidden="true">${sign}</span> ${word}: ${run.workflow}</h1><p class="explanation">${explainRun(report)}</p>
    <dl>${facts.map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl></header>
    ${alerts}${report.caveats.map(note)}`;
}

function drawFailure(
  { id, status, summary, findings, output }: Item,
  failedCase: CaseReport | undefined,
): Content {
  const [first, ...others] = errorsFirst(findings);
  const waves = failedCase?.waves;
  return [
    markup`<p>${badge(ITEM_LABELS[status])} <strong>${linkTo(id)}</strong> ${summary}</p>`,
    first && drawFinding(first, { withDetail: !waves?.difference }),
    drawOutput(output),
    failedCase && waves && [markup`<p class="case-title">${caseTitle(failedCase)}</p>`, drawWaves(waves)],
    others.length > 0 &&
      markup`<p class="note">${linkTo(id)} has ${counted(others.length, "more finding")}.</p>`,
  ];
}
