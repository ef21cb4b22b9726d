/** For a pull request's comment or a CI job's summary, so its long lists are cut short. */
import { visible } from "./markup.js";
import type { Comparison, FindingReport, Item, Report } from "./model.js";
import {
  comparisonTitle,
  EVIDENCE_LABELS,
  explainExpectations,
  explainRun,
  explainStale,
  hasFailed,
  ITEM_LABELS,
  type Label,
  placeOf,
  REQUIREMENT_LABELS,
  runLabel,
  stepLabel,
} from "./words.js";

const MAX_FINDINGS = 10;
const MAX_ROWS = 200;
const MAX_DIFFS = 10;

export function renderMarkdown(report: Report): string {
  const { run, steps, requirements, decisions, tools } = report;
  const items = steps.flatMap((step): Item[] => [...step.checks, step]);
  const told = items.filter(
    ({ findings, output, status }) => findings.length > 0 || (output && hasFailed(status)),
  );
  const warnings = [explainStale(report), explainExpectations(report)].flatMap((each) => each ?? []);
  const blocks = [
    `# ${labelled(runLabel(report))}: ${text(run.workflow)}`,
    text(explainRun(report)),
    ...warnings.map((warning) => `> **Warning:** ${text(warning)}`),
    ...report.caveats.map((caveat) => `> ${text(caveat)}`),
    `Run ${text(run.id)}, profile ${text(run.profile)}, started ${text(run.started)}.`,
    ...section(
      "Steps",
      table(
        ["Step", "Result", "Summary"],
        steps.flatMap((step) => [
          [`**${text(step.id)}**`, labelled(stepLabel(step)), text(step.summary)],
          ...step.checks.map(({ id, status, summary }) => [
            text(id),
            labelled(ITEM_LABELS[status]),
            text(summary),
          ]),
        ]),
      ),
    ),
    ...section(
      "Findings",
      told.toSorted((a, b) => Number(hasFailed(b.status)) - Number(hasFailed(a.status))).flatMap(findingsOf),
    ),
    ...section(
      "Requirements",
      table(
        ["Requirement", "Result", "Text", "Evidence"],
        requirements.map((row) => [
          text(row.id) + (row.unlisted ? " (not in the table)" : ""),
          labelled(REQUIREMENT_LABELS[row.status]),
          text(row.text),
          row.evidence
            .map(
              (each) =>
                `${text([each.check, each.case].filter(Boolean).join(" "))}: ${EVIDENCE_LABELS[each.result].word}`,
            )
            .join("; "),
        ]),
      ),
    ),
    ...section("Changed files", report.comparisons.flatMap(changesOf)),
    ...section(
      "Approvals",
      table(
        ["When", "Step", "Decision", "By", "Remark"],
        decisions.map(({ at, id, what, by, remark, key }) =>
          [at, id, what, key ? `${by} (key ${key})` : by, remark].map(text),
        ),
      ),
    ),
    ...section(
      "Tools",
      table(
        ["Tool", "Version"],
        [{ name: "Trellis", version: run.trellis }, ...tools].map(({ name, version }) => [
          text(name),
          text(version),
        ]),
      ),
    ),
    ...section(
      "Hashes",
      table(
        ["Of", "SHA-256"],
        [
          { path: "the plan", digest: run.plan },
          ...(run.journal ? [{ path: "the journal's chain", digest: run.journal }] : []),
          ...steps.flatMap(({ published }) => published),
          ...report.inputs,
        ].map(({ path, digest }) => [text(path), text(digest)]),
      ),
    ),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function findingsOf({ id, status, findings, output }: Item): string[] {
  const shown = findings.slice(0, MAX_FINDINGS);
  return [
    `### ${text(id)}: ${ITEM_LABELS[status].word}`,
    ...shown.flatMap(describe),
    ...more(findings.length - shown.length),
    ...(output ? [fenced(output, "text")] : []),
  ];
}

function describe(finding: FindingReport): string[] {
  const { severity, message, detail, line, source } = finding;
  const quoted = source && line !== undefined ? source.lines[line - source.firstLine] : undefined;
  const body = [quoted === undefined ? "" : `${line} | ${quoted}`, detail].filter(Boolean).join("\n\n");
  return [
    `**${severity}** ${text([placeOf(finding), message].filter(Boolean).join(": "))}`,
    ...(body ? [fenced(body, "text")] : []),
  ];
}

function changesOf(comparison: Comparison): string[] {
  const { base, files, notes } = comparison;
  const diffs = files.filter(({ isExpectation, diff }) => isExpectation && diff).slice(0, MAX_DIFFS);
  return [
    `### ${text(comparisonTitle(comparison))}`,
    ...notes.map(text),
    ...(base !== undefined && files.length === 0 ? ["No file differs."] : []),
    ...table(
      ["File", "Change", "Expectation"],
      files.map(({ path, kind, isExpectation }) => [text(path), kind, isExpectation ? "**! yes**" : ""]),
    ),
    ...diffs.flatMap(({ path, diff = [], note }) => [
      `In ${text(path)}: ${text(note)}`.trimEnd(),
      fenced(diff.join("\n"), "diff"),
    ]),
  ];
}

function section(title: string, blocks: readonly string[]): string[] {
  return blocks.length === 0 ? [] : [`## ${title}`, ...blocks];
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string[] {
  if (rows.length === 0) return [];
  const lines = [head, head.map(() => "---"), ...rows.slice(0, MAX_ROWS)].map(
    (cells) => `| ${cells.join(" | ")} |`,
  );
  return [lines.join("\n"), ...more(rows.length - MAX_ROWS)];
}

function more(count: number): string[] {
  return count > 0 ? [`And ${count} more, which \`--format json\` has.`] : [];
}

function labelled({ sign, word }: Label): string {
  return `${sign} ${word}`;
}

/** One line that is no markup. A word joiner keeps a forge from making a mention, a reference or a link of it. */
export function text(value = ""): string {
  return visible(value)
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*[\]<>|~&#$]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[-+=]|(?<=^\d+)[.)](?= |$)/gu, "\\$&")
    .replace(/@|#(?=\d)|:(?=\/\/)|www(?=\.)/gi, "$&\u2060");
}

export function fenced(content: string, language: string): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${visible(content)}\n${fence}`;
}
