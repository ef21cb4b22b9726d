/** What a run has to say about places in the source, for SARIF and for annotations. */
import { normalise } from "../plan/globs.js";
import { type FindingReport, type Item, PLAN_PATH, type Report } from "./model.js";
import { changedExpectations, explainRun, explainStale, hasFailed, hasPassed, ITEM_LABELS } from "./words.js";

export interface Result extends Pick<FindingReport, "file" | "line" | "column"> {
  readonly rule: string;
  readonly description: string;
  readonly level: "error" | "warning" | "note";
  readonly message: string;
  readonly check?: string;
}

const LEVELS = ["error", "warning", "note"];

/** Errors first. */
export function resultsIn(report: Report): Result[] {
  const items = report.steps.flatMap((step) => [
    ...step.checks.flatMap((check) => resultsOf(check, check.command)),
    ...(step.checks.some((check) => hasFailed(check.status)) ? [] : resultsOf(step, step.kind)),
  ]);
  return [...runResults(report), ...items, ...expectationResults(report)].sort(
    (a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level),
  );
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

export function isPosition(value: number | undefined): value is number {
  return value !== undefined && Number.isInteger(value) && value >= 1;
}

/** From the repository's top. Nothing for a file outside it, or in Trellis's own folder. */
export function repositoryPath(folder: string, file: string): string | undefined {
  if (file.startsWith("/") || file.startsWith(".trellis/")) return undefined;
  const path = normalise(`./${folder}/${file}`);
  return path === "" || path.split("/")[0] === ".." ? undefined : path;
}
