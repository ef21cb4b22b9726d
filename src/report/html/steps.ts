/** Each verdict, with its findings at their source lines. */
import { errorsFirst } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { type Content, type Markup, markup } from "../markup.js";
import type { CheckReport, FindingReport, Item, StepReport } from "../model.js";
import { hasPassed, ITEM_LABELS, placeOf, stepLabel } from "../words.js";
import { kindOf } from "./graph.js";
import { anchorOf, badge, code, linkTo, note } from "./parts.js";

const MAX_FINDINGS = 100;

export function drawStep(step: StepReport): Markup {
  const { id, needs, summary, checks } = step;
  const label = stepLabel(step);
  return markup`<article class="step ${label.tone}" id="${anchorOf(id)}">
    <header><h3>${id}</h3>${badge(label)}
    <span class="aside">${kindOf(step)}${needs.map((need, index) => [index === 0 ? ", after " : ", ", linkTo(need)])}</span></header>
    ${summary && markup`<p>${summary}</p>`}${particulars(step)}${checks.map(drawCheck)}</article>`;
}

function drawCheck(check: CheckReport): Markup {
  const { id, status, summary, cached, durationMs } = check;
  const timing = cached ? "from the cache" : durationMs ? durationText(durationMs) : undefined;
  return markup`<div class="check" id="${anchorOf(id)}">
    <header><h4>${id}</h4>${badge(ITEM_LABELS[status])}<span>${summary}</span><span class="aside">${timing}</span></header>
    ${particulars(check)}</div>`;
}

function particulars({ status, command, findings, output }: Item): Content {
  const shown = errorsFirst(findings).slice(0, MAX_FINDINGS);
  const more = findings.length - shown.length;
  const list = [
    shown.map((finding) => drawFinding(finding)),
    more > 0 && note(`${counted(more, "more finding")} are in the JSON and SARIF reports.`),
  ];
  return [
    command && markup`<p class="command">${code(command)}</p>`,
    hasPassed(status) && findings.length > 0
      ? markup`<details><summary>${counted(findings.length, "warning")}</summary>${list}</details>`
      : list,
    drawOutput(output),
  ];
}

export function drawOutput(output: string | undefined): Content {
  return output && markup`<pre aria-label="The last lines that it printed">${output}</pre>`;
}

export function drawFinding(finding: FindingReport, { withDetail = true } = {}): Markup {
  const { severity, message, rule, detail, attachments = [], sourceMissing } = finding;
  const label = severity === "error" ? ITEM_LABELS.failed : ITEM_LABELS.warned;
  return markup`<div class="finding">
    <p>${badge({ ...label, word: severity })} <span class="message">${message}</span></p>
    ${(finding.file ?? rule) && markup`<p class="aside">${code(placeOf(finding))} ${rule && `rule: ${rule}`}</p>`}
    ${drawSource(finding)}${note(sourceMissing)}${withDetail && detail && markup`<pre>${detail}</pre>`}
    ${withDetail && attachments.map((path) => markup`<p class="aside">Kept with the run: ${code(path)}</p>`)}</div>`;
}

function drawSource({ source, line }: FindingReport): Content {
  if (!source) return undefined;
  const lines = source.lines.map((text, index) => {
    const number = source.firstLine + index;
    return markup`<span class="line${number === line && " blamed"}"><span class="number">${number === line && "▶ "}${number}</span>${text}</span>`;
  });
  return markup`<pre class="source">${lines}</pre>`;
}

function durationText(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
