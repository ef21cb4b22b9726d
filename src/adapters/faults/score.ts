/** The verdict on a suite of scenarios, from the faults that it caught. */
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toText, type ValueRecord } from "../../plan/value.js";
import { Halt, invalidCall, type Judgement } from "../outcome.js";
import { Random } from "../search/random.js";
import { seedOf, wholeArgument } from "../search/settings.js";

export interface Survivor extends Pick<Finding, "file" | "line"> {
  /** What is wrong, as in "`NOT stop` is always TRUE". */
  readonly text: string;
  /** A saved scenario that catches it. */
  readonly exposedBy?: string;
  /** No search found inputs that show it. */
  readonly isElusive?: boolean;
}

export interface Trials {
  readonly caught: number;
  readonly survivors: readonly Survivor[];
  /** How many were shown to change no output. */
  readonly inert: number;
  /** How many there are in all, if it is known that these are a sample. */
  readonly offered?: number;
  /** How much of the design the scenarios reached, by the name of the measure. */
  readonly coverage: Readonly<Record<string, { readonly reached: number; readonly of: number }>>;
  readonly warnings: readonly Finding[];
}

const MAX_FAULTS = 10_000;
const MAX_WARNINGS = 20;

/** The scenarios that a search may save for one check. */
export const MAX_SAVED = 10;

/** In percent. No one wants a score of 0.9%, so up to 1 is a share. */
export function minScoreOf(args: ValueRecord): number {
  const [, digits, percent] = /^\s*(\d+(?:\.\d+)?)\s*(%?)\s*$/.exec(toText(args["min_score"] ?? "")) ?? [];
  const amount = Number(digits);
  if (!(amount <= 100)) throw invalidCall(`"min_score" must be from 0 to 100, as in min_score = 80.`);
  return amount <= 1 && !percent ? Number((amount * 100).toPrecision(12)) : amount;
}

export function maxFaultsOf(args: ValueRecord): number {
  return wholeArgument(args, "max_faults", 1, MAX_FAULTS);
}

/** A seeded choice of at most `max_faults`, in their own order. */
export function sampleOf<Fault>(faults: readonly Fault[], args: ValueRecord): Fault[] {
  const chosen = new Set(new Random(seedOf(args)).shuffled(faults).slice(0, maxFaultsOf(args)));
  return faults.filter((fault) => chosen.has(fault));
}

/** If the sound design fails a scenario, every fault would count as caught. */
export function noBaseline(message: string, place: Pick<Finding, "file"> = {}): Halt {
  return new Halt("fail", "no fault can be judged", [
    { severity: "error", rule: "no-baseline", message, ...place },
  ]);
}

export function score(
  { caught, survivors, inert, offered, coverage, warnings }: Trials,
  minScore: number,
): Judgement {
  const planted = caught + survivors.length;
  const percent = percentOf(caught, planted);
  const measures = Object.entries(coverage).filter(([, { of }]) => of > 0);
  const summary = [
    `${caught} of ${counted(planted, "fault")} caught${planted > 0 ? ` (${percent}%)` : ""}`,
    ...(offered === undefined ? [] : [`a sample of ${offered.toLocaleString("en-US")}`]),
    ...(inert > 0 ? [`${inert} more ${inert === 1 ? "changes" : "change"} nothing`] : []),
    ...measures.map(([name, { reached, of }]) => `${name} coverage ${percentOf(reached, of)}%`),
  ].join(", ");
  const objection = objectionTo(caught, survivors, minScore);
  const findings = [
    ...(objection ? [objection] : []),
    ...byLine(survivors),
    ...warnings.slice(0, MAX_WARNINGS),
  ];
  if (warnings.length > MAX_WARNINGS)
    findings.push({
      severity: "warning",
      rule: "not-covered",
      message: `${counted(warnings.length - MAX_WARNINGS, "more place")} are not covered.`,
    });
  return {
    verdict: objection ? "fail" : findings.length > 0 ? "warn" : "pass",
    summary,
    findings,
    compared: planted,
    outputs: {
      score: percent,
      caught,
      survived: survivors.length,
      coverage: Object.fromEntries(measures.map(([name, { reached, of }]) => [name, percentOf(reached, of)])),
    },
  };
}

/** Rounded down, so that a score never reads as more than it is. */
function percentOf(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.floor((1000 * part) / whole) / 10;
}

function objectionTo(caught: number, survivors: readonly Survivor[], minScore: number): Finding | undefined {
  const planted = caught + survivors.length;
  if (planted === 0) {
    const message =
      "No fault that changes an output could be planted, so nothing shows that the scenarios would catch one.";
    return { severity: "error", rule: "no-faults", message };
  }
  if (caught * 100 >= minScore * planted) return undefined;
  const lacking = Math.ceil((minScore * planted) / 100) - caught;
  const message = `Only ${percentOf(caught, planted)}% of the planted faults are caught, and "min_score" is ${minScore}%. Add scenarios that catch ${lacking} more.`;
  const elusive = survivors.filter(({ isElusive }) => isElusive).length;
  const detail = `No search found inputs that show ${elusive} of the survivors. They may take long to reach, or be in redundant logic, for which "min_score" must allow.`;
  return {
    severity: "error",
    rule: "weak-scenarios",
    message,
    detail: survivors.length - elusive < lacking ? detail : undefined,
  };
}

function byLine(survivors: readonly Survivor[]): Finding[] {
  const lines = new Map<string, Survivor[]>();
  for (const survivor of survivors) {
    const key = `${survivor.file}:${survivor.line}`;
    lines.set(key, [...(lines.get(key) ?? []), survivor]);
  }
  const findings = [...lines.values()].map((all): Finding => {
    const [{ file, line, text } = { text: "" }, second] = all;
    const saved = [...new Set(all.flatMap(({ exposedBy }) => exposedBy ?? []))];
    const listed = all.map(
      (each) => each.text + (each.exposedBy ? ` (${each.exposedBy.split("/").at(-1)})` : ""),
    );
    return {
      severity: "warning",
      rule: "surviving-fault",
      message: second
        ? `${all.length} faults on this line go unnoticed:`
        : `This fault goes unnoticed: ${text}`,
      file,
      line,
      detail: second && listed.join("\n"),
      attachments: saved.length > 0 ? saved : undefined,
    };
  });
  return findings.sort(
    (a, b) => (a.file ?? "").localeCompare(b.file ?? "", "en") || (a.line ?? 0) - (b.line ?? 0),
  );
}
