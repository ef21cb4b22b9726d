/** The sections that an auditor looks things up in. */
import { counted } from "../../plan/counted.js";
import { type Content, markup } from "../markup.js";
import type { ChangedFile, Comparison, HashedFile, Report, RequirementRow } from "../model.js";
import { comparisonTitle, EVIDENCE_LABELS, placeOf, REQUIREMENT_LABELS } from "../words.js";
import { badge, code, linkTo, note, table, timeOf } from "./parts.js";

const MAX_HASHES = 2000;
const DIFF_CLASSES: Readonly<Record<string, string>> = { "+": " added", "-": " removed", "@": " place" };

export function drawRequirements(rows: readonly RequirementRow[]): Content {
  if (rows.length === 0) return note("No table, scenario or check of this run names a requirement.");
  const verified = rows.filter(({ status }) => status === "verified").length;
  return [
    markup`<p>${verified} of ${counted(rows.length, "requirement")} verified. One is verified only if all that names it ran and passed.</p>`,
    table(
      ["Id", "Result", "Requirement", "Evidence"],
      rows.map((row) => [
        markup`<strong class="id">${row.id}</strong>`,
        badge(REQUIREMENT_LABELS[row.status]),
        [
          row.text,
          row.file && markup` <span class="aside">${placeOf(row)}</span>`,
          row.unlisted && note("It is not in the requirements table."),
        ],
        row.evidence.map(
          ({ check, case: name, result }) =>
            markup`<div class="evidence">${badge(EVIDENCE_LABELS[result])} ${check && linkTo(check)} ${code(name)}</div>`,
        ),
      ]),
    ),
  ];
}

export function drawChanges({ comparisons, changedSince }: Report): Content {
  const since = changedSince.map((change) => drawChange({ ...change, isExpectation: false }));
  return [
    since.length > 0 && markup`<h3>Since this run</h3><ul class="changes">${since}</ul>`,
    comparisons.map(drawComparison),
  ];
}

function drawComparison(comparison: Comparison): Content {
  const { base, files, notes } = comparison;
  return [
    markup`<h3>${comparisonTitle(comparison)}</h3>`,
    files.length > 0
      ? markup`<ul class="changes">${files.map(drawChange)}</ul>`
      : base !== undefined && markup`<p>No file differs.</p>`,
    notes.map(note),
  ];
}

function drawChange({ path, kind, isExpectation, diff, note: remark }: ChangedFile): Content {
  const title = markup`${code(path)} <span class="aside">${kind}</span> ${isExpectation && badge({ tone: "doubt", sign: "!", word: `expectation ${kind}` })}`;
  if (!diff) return markup`<li class="plain">${title} <span class="aside">${remark}</span></li>`;
  const lines = diff.map((line) => markup`<span class="line${DIFF_CLASSES[line.charAt(0)]}">${line}</span>`);
  return markup`<li><details${isExpectation && markup` open`}><summary>${title}</summary><pre class="diff">${lines}</pre>${note(remark)}</details></li>`;
}

export function drawDecisions({ decisions }: Report): Content {
  if (decisions.length === 0) return note("Nobody has approved anything in this run.");
  return [
    table(
      ["When", "Step", "Decision", "By", "Binds (SHA-256)"],
      decisions.map(({ at, id, what, by, remark, subject, key }) => [
        timeOf(at),
        id && linkTo(id),
        [what, note(remark)],
        [by, note(key && `signed with ${key}`)],
        code(subject),
      ]),
    ),
    decisions.some(({ key }) => key) &&
      note("Signatures are shown as the journal has them. This report does not verify them."),
  ];
}

export function drawTools({ tools, run }: Report): Content {
  return table(
    ["Tool", "Version", "Used by"],
    [
      ["Trellis", code(run.trellis), "the run"],
      ...tools.map(({ name, version, checks }) => [name, code(version), checks.join(", ")]),
    ],
  );
}

export function drawHashes({ run, steps, inputs }: Report): Content {
  const hashes = (what: string, files: readonly HashedFile[]): Content =>
    table(
      [what, "SHA-256"],
      files.map(({ path, digest }) => [path, code(digest)]),
    );
  const published = steps.flatMap(({ id, published: files, statement }) => [
    ...files,
    ...(statement === undefined ? [] : [{ path: `The in-toto statement of ${id}`, digest: statement }]),
  ]);
  const own = [
    { path: "The plan", digest: run.plan },
    ...(run.journal ? [{ path: "The journal's chain", digest: run.journal }] : []),
  ];
  const more = inputs.length - MAX_HASHES;
  return [
    published.length > 0 && hashes("Published", published),
    hashes("Record", own),
    inputs.length > 0 &&
      markup`<details${inputs.length <= 30 && markup` open`}><summary>${counted(inputs.length, "file")} that the checks read</summary>
        ${hashes("Input", inputs.slice(0, MAX_HASHES))}${more > 0 && note(`The JSON report has the other ${more}.`)}</details>`,
  ];
}
