/** The words that all formats share, so that none can be kinder to a run than another. */
import { counted } from "../plan/counted.js";
import type {
  ChangedFile,
  Comparison,
  FindingReport,
  Item,
  ItemStatus,
  Report,
  RequirementEvidence,
  RequirementRow,
  RunStatus,
  StepReport,
} from "./model.js";

export type Tone = "good" | "bad" | "doubt" | "idle";

/** Each has a sign and a word, so nothing rests on colour. */
export interface Label {
  readonly tone: Tone;
  readonly sign: string;
  readonly word: string;
}

const good = (word: string): Label => ({ tone: "good", sign: "✓", word });
const bad = (word: string): Label => ({ tone: "bad", sign: "✗", word });
const doubt = (word: string): Label => ({ tone: "doubt", sign: "!", word });
const idle = (word: string): Label => ({ tone: "idle", sign: "–", word });

const RUN_LABELS: Readonly<Record<RunStatus, Label>> = {
  passed: good("Passed"),
  verified: good("Verified"),
  partial: doubt("Partly checked"),
  failed: bad("Failed"),
  error: bad("Could not run"),
  waiting: doubt("Waiting"),
  unfinished: doubt("Not finished"),
  cancelled: bad("Cancelled"),
};

export const ITEM_LABELS: Readonly<Record<ItemStatus, Label>> = {
  passed: good("passed"),
  warned: doubt("passed with warnings"),
  tolerated: doubt("failed, not blocking"),
  failed: bad("failed"),
  error: bad("could not run"),
  waiting: doubt("waiting"),
  blocked: idle("not run"),
  omitted: idle("left out"),
};

export const REQUIREMENT_LABELS: Readonly<Record<RequirementRow["status"], Label>> = {
  verified: good("verified"),
  failed: bad("failed"),
  incomplete: doubt("incomplete"),
  uncovered: bad("not covered"),
};

export const EVIDENCE_LABELS: Readonly<Record<RequirementEvidence["result"], Label>> = {
  passed: good("passed"),
  failed: bad("failed"),
  "not run": idle("not run"),
  unknown: idle("no result; it may name this"),
};

export function stepLabel({ kind, status }: StepReport): Label {
  if (kind !== "gate") return ITEM_LABELS[status];
  if (hasPassed(status)) return good("opened");
  return status === "waiting" ? ITEM_LABELS.waiting : { ...ITEM_LABELS[status], word: "closed" };
}

export function runLabel({ status, changedSince }: Report): Label {
  const label = RUN_LABELS[status];
  return label.tone === "good" && changedSince.length > 0
    ? doubt(`Out of date: ${label.word.toLowerCase()} for other files`)
    : label;
}

export function hasPassed(status: ItemStatus): boolean {
  return status === "passed" || status === "warned";
}

export function hasFailed(status: ItemStatus): boolean {
  return status === "failed" || status === "error";
}

/** Whether the run came to an end of its own. */
export function hasEnded(status: RunStatus): boolean {
  return status !== "waiting" && status !== "unfinished" && status !== "cancelled";
}

export function firstFailure({ steps }: Report): Item | undefined {
  const step = steps.find(({ status }) => hasFailed(status));
  return step?.checks.find(({ status }) => hasFailed(status)) ?? step;
}

/** The verdict, in sentences. */
export function explainRun(report: Report): string {
  const gates = report.steps.filter(({ kind }) => kind === "gate");
  const idsOf = (steps: readonly StepReport[]): string => listed(steps.map(({ id }) => id));
  const opened = gates.filter(({ status }) => hasPassed(status));
  const closed = gates.filter(({ status }) => !hasPassed(status));
  const cutOff = report.steps.filter(({ status, command }) => status === "waiting" && command !== undefined);
  const tolerated = report.steps
    .flatMap(({ checks }) => checks)
    .filter(({ status }) => status === "tolerated");
  return [
    explainStatus(report),
    cutOff.length > 0 && `${idsOf(cutOff)} was started, and its outcome is unknown.`,
    opened.length > 0 && `It opened ${idsOf(opened)}.`,
    closed.length > 0 &&
      (opened.length > 0
        ? `It did not open ${idsOf(closed)}.`
        : "It left no gate open, so it is no release."),
    tolerated.length > 0 && `${counted(tolerated.length, "check")} failed without blocking it.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function explainStatus(report: Report): string {
  const idsWith = (wanted: ItemStatus): string =>
    listed(
      report.steps.flatMap(({ id, status, handler }) =>
        status === wanted && !(handler && wanted === "omitted") ? id : [],
      ),
    );
  const failed = firstFailure(report)?.id;
  switch (report.status) {
    case "passed":
      return "Every step passed.";
    case "verified":
      return `Every step that was run passed. This was a verification, which left out ${idsWith("omitted")}.`;
    case "partial":
      return `What ran passed, but under the profile ${report.run.profile} the run could not reach ${idsWith("blocked")}.`;
    case "failed":
      return `The run failed${failed === undefined ? "" : ` at ${failed}`}.`;
    case "error":
      return `${failed ?? "A step"} could not run, which is no pass.`;
    case "waiting":
      return `The run is not finished: it waits ${idsWith("waiting") ? `at ${idsWith("waiting")}` : "for `trellis run` to go on with it"}.`;
    case "unfinished":
      return "The run was interrupted, or is still going. It has no verdict.";
    case "cancelled":
      return "The run was cancelled, and its approvals with it.";
  }
}

export function explainStale({ changedSince }: Report): string | undefined {
  if (changedSince.length === 0) return undefined;
  const changes = listed(changedSince.map(({ path, kind }) => `${path} (${kind})`));
  return `Files have changed since this run, so it says nothing of today's: ${changes}.`;
}

/** Each once, though both comparisons may have it. */
export function changedExpectations({ comparisons }: Report): ChangedFile[] {
  const files = comparisons.flatMap((each) => each.files).filter(({ isExpectation }) => isExpectation);
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

export function explainExpectations(report: Report): string | undefined {
  const paths = changedExpectations(report).map(({ path }) => path);
  return paths.length === 0
    ? undefined
    : `Expectations were changed, and with them what a pass means: ${listed(paths)}.`;
}

export function comparisonTitle({ against, base }: Comparison): string {
  return [against === "run" ? "Against the previous passing run" : "Against git", base]
    .filter(Boolean)
    .join(", ");
}

export function placeOf({ file, line, column }: Pick<FindingReport, "file" | "line" | "column">): string {
  return file === undefined ? "" : [file, line, line && column].filter(Boolean).join(":");
}

const MAX_LISTED = 5;

function listed(names: readonly string[]): string {
  const more = names.length - MAX_LISTED;
  return names.slice(0, MAX_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
