import { stripVTControlCharacters } from "node:util";
import { errorsFirst, type Finding, type Verdict } from "../../plan/adapter.js";
import type { Objections, WorkResult } from "../../plan/journal.js";
import { oneLine, quoted, shownPath, type Style } from "./output.js";

const COLOURS = {
  passed: "green",
  cached: "green",
  open: "green",
  done: "green",
  found: "green",
  warning: "yellow",
  waiting: "yellow",
  unknown: "yellow",
  stale: "yellow",
  retry: "yellow",
  failed: "red",
  closed: "red",
  invalid: "red",
  error: "red",
  missing: "red",
  running: "cyan",
  started: "cyan",
  blocked: "dim",
  intact: "green",
  broken: "red",
  denied: "red",
  note: "dim",
} as const;

export type Label = keyof typeof COLOURS;

export const LABELS: Readonly<Record<Verdict, Label>> = {
  pass: "passed",
  warn: "warning",
  fail: "failed",
  invalid: "invalid",
  error: "error",
};

const LABEL_WIDTH = 7;
export const INDENT = " ".repeat(LABEL_WIDTH + 2);
const SHOWN_FINDINGS = 20;

export function statusLine(label: Label, id: string, note: string | undefined, style: Style): string {
  return `${style[COLOURS[label]](label.padEnd(LABEL_WIDTH))}  ${oneLine(id)}${note ? `: ${oneLine(note)}` : ""}`;
}

export function formatSeconds(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  return seconds < 60
    ? `${seconds.toFixed(1)}s`
    : `${Math.floor(seconds / 60)}min ${Math.floor(seconds % 60)}s`;
}

/** The lines under a check or an action: its findings, the end of its output, and where the rest is. */
export function resultDetails(
  { findings, output, log }: Pick<WorkResult, "findings" | "output" | "log">,
  root: string,
  style: Style,
): string[] {
  const ordered = errorsFirst(findings);
  const hidden = ordered.length - SHOWN_FINDINGS;
  const hasMore = hidden > 0 || output !== undefined || ordered[0]?.severity === "error";
  return [
    ...ordered.slice(0, SHOWN_FINDINGS).flatMap((finding) => findingLines(finding, root, style)),
    ...(hidden > 0 ? [`${INDENT}and ${hidden} more; \`--format json\` lists them`] : []),
    ...(output === undefined ? [] : [quoted(plainOutput(output), INDENT, style)]),
    ...(log !== undefined && hasMore ? [INDENT + style.dim(`log: ${shownPath(root, log)}`)] : []),
  ];
}

export function objectionLines(objections: Objections, root: string, style: Style): string[] {
  return Object.entries(objections).flatMap(([id, result]) => [
    INDENT + oneLine(`${id}: ${result.summary}`),
    ...resultDetails(result, root, style),
  ]);
}

export function findingLines(finding: Finding, root: string, style: Style, indent = INDENT): string[] {
  const { severity, message, rule, file, line, column, detail, attachments = [], candidate } = finding;
  const place =
    file && `${[shownPath(root, file), line, column].filter((part) => part !== undefined).join(":")}: `;
  const label = style[severity === "error" ? "red" : "yellow"](
    `${severity}${rule ? `[${oneLine(rule)}]` : ""}`,
  );
  return [
    `${indent}${place ?? ""}${label}: ${oneLine(message)}`,
    ...(detail ? [quoted(detail, indent, style)] : []),
    ...attachments.map((path) => indent + style.dim(`kept: ${shownPath(root, path)}`)),
    ...(candidate
      ? [`${indent}If that waveform is right, \`trellis wave accept\` makes it the expectation.`]
      : []),
  ];
}

/** Drops colours, and of a line that was redrawn keeps what was last on it. */
export function plainOutput(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r+$/gm, "")
    .replace(/^[^\n]*\r/gm, "");
}
