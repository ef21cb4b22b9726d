/** SARIF 2.1.0, in the form that GitHub code scanning takes. */
import { visible } from "./markup.js";
import { type FindingReport, type Item, PLAN_PATH, type Report, type RunFacts } from "./model.js";
import {
  changedExpectations,
  explainRun,
  explainStale,
  hasEnded,
  hasFailed,
  hasPassed,
  ITEM_LABELS,
  placeOf,
} from "./words.js";

interface Result extends Pick<FindingReport, "file" | "line" | "column"> {
  readonly rule: string;
  readonly description: string;
  readonly level: "error" | "warning" | "note";
  readonly message: string;
  readonly check?: string;
}

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;
const LEVELS = ["error", "warning", "note"];

export function renderSarif(report: Report): string {
  const { run, status } = report;
  const items = report.steps.flatMap((step) => [
    ...step.checks.flatMap((check) => resultsOf(check, check.command)),
    ...(step.checks.some((check) => hasFailed(check.status)) ? [] : resultsOf(step, step.kind)),
  ]);
  const results = [...runResults(report), ...items, ...expectationResults(report)]
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level))
    .slice(0, MAX_RESULTS);
  const rules = [...new Map(results.map(({ rule, description }) => [rule, description]))];
  const driver = {
    name: "Trellis",
    version: run.trellis,
    rules: rules.map(([id, description]) => {
      const text = visible(description);
      return { id, shortDescription: { text }, fullDescription: { text }, help: { text } };
    }),
  };
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver },
        automationDetails: { id: `trellis/${run.workflow}/${run.id}` },
        invocations: [
          {
            executionSuccessful: hasEnded(status) && status !== "error",
            startTimeUtc: run.started,
            toolExecutionNotifications: report.caveats.map((text) => ({
              level: "note",
              message: messageOf(text),
            })),
          },
        ],
        results: results.map((result) => sarifResult(result, run)),
        properties: { status, profile: run.profile, outOfDate: report.changedSince.length > 0 },
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** No results would read as a pass. */
function runResults(report: Report): Result[] {
  const { status } = report;
  const stale = explainStale(report);
  const results: Result[] = [];
  if (status !== "passed" && status !== "verified") {
    const level = status === "partial" ? "warning" : "error";
    results.push({
      rule: `trellis/run-${status}`,
      description: "The run did not pass as a whole.",
      level,
      message: explainRun(report),
    });
  }
  if (stale !== undefined)
    results.push({
      rule: "trellis/out-of-date",
      description: "Files have changed since the run.",
      level: "warning",
      message: stale,
    });
  return results;
}

function resultsOf({ id, status, summary, findings, output }: Item, origin = "check"): Result[] {
  const blocks = status !== "tolerated";
  const tool = /^\w+\.[\w.]+$/.test(origin) && findings.length > 0 ? origin : "trellis";
  const results = findings.map(({ rule = "finding", severity, message, file, line, column }): Result => ({
    rule: `${tool}/${rule}`,
    description: `${rule}, as ${tool} reports it`,
    level: severity === "error" && blocks ? "error" : "warning",
    message,
    check: id,
    file,
    line,
    column,
  }));
  const isUntold = !hasPassed(status) && !findings.some(({ severity }) => severity === "error");
  if (!isUntold || (blocks && !hasFailed(status))) return results;
  const message = [`${id} ${ITEM_LABELS[status].word}${summary ? `: ${summary}` : ""}`, output]
    .filter(Boolean)
    .join("\n");
  const level = blocks ? "error" : "warning";
  return [
    ...results,
    {
      rule: "trellis/step-failed",
      description: "A check, a gate or an action failed.",
      level,
      message,
      check: id,
    },
  ];
}

function expectationResults(report: Report): Result[] {
  return changedExpectations(report).map(({ path, kind }) => ({
    rule: "trellis/expectation-changed",
    description: "A file that says what is right was changed.",
    level: "note",
    message: `${path} was ${kind}, which changes what a pass means.`,
    file: kind === "removed" || path === PLAN_PATH ? undefined : path,
  }));
}

/** What has no place in the repository stands at the workflow's file. */
function sarifResult(result: Result, { folder, source }: RunFacts): object {
  const { rule, level, message, check, file, line, column } = result;
  const uri = file === undefined ? undefined : uriOf(folder, file);
  const region =
    uri !== undefined && isPosition(line)
      ? { startLine: line, ...(isPosition(column) && { startColumn: column }) }
      : { startLine: 1 };
  return {
    ruleId: rule,
    level,
    message: messageOf(file !== undefined && uri === undefined ? `${placeOf(result)}: ${message}` : message),
    locations: [{ physicalLocation: { artifactLocation: { uri: uri ?? uriOf(folder, source) }, region } }],
    properties: check === undefined ? undefined : { check },
  };
}

function isPosition(value: number | undefined): value is number {
  return value !== undefined && Number.isInteger(value) && value >= 1;
}

/** From the repository's top. Nothing for a file outside it, or in Trellis's own folder. */
function uriOf(folder: string, file: string): string | undefined {
  if (file.startsWith("/") || file.startsWith(".trellis/")) return undefined;
  const parts: string[] = [];
  for (const part of `${folder}/${file}`.split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (!["", ".", ".."].includes(part)) parts.push(encodeURIComponent(part.replace(/\p{Cs}/gu, "\ufffd")));
  }
  return parts.join("/") || undefined;
}

/** In a message, braces stand for arguments, and `[text](target)` is a link. */
function messageOf(message: string): { text: string } {
  const text = visible(message || "(no message)").replace(/[{}]/g, "$&$&");
  return { text: text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text };
}
