import type { ExecResult, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { isError, judge, type Judgement } from "../outcome.js";

const DETAIL_LINES = 20;
const DETAIL_WIDTH = 300;

/** What a tool says that it did. */
export interface Account {
  /** How many tests ran, or how many files were read. */
  readonly count: number;
  readonly skipped?: number;
  readonly findings: readonly Finding[];
  /** The test files that a report names. */
  readonly files?: readonly string[];
  /** The names of its tests, if it names no file. */
  readonly titles?: readonly string[];
}

/** A report that is not what its format says. */
export class Unreadable extends Error {}

export function joined(accounts: readonly Account[]): Account {
  return {
    count: accounts.reduce((sum, { count }) => sum + count, 0),
    skipped: accounts.reduce((sum, { skipped = 0 }) => sum + skipped, 0),
    findings: accounts.flatMap(({ findings }) => findings),
    files: accounts.flatMap(({ files = [] }) => files),
    titles: accounts.flatMap(({ titles = [] }) => titles),
  };
}

/** The start of a long text, or with `"end"` its end. */
export function excerpt(text: string, part: "start" | "end" = "start"): string | undefined {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "");
  const kept = part === "start" ? lines.slice(0, DETAIL_LINES) : lines.slice(-DETAIL_LINES);
  return kept.map((line) => line.slice(0, DETAIL_WIDTH).trimEnd()).join("\n") || undefined;
}

export function ending({ exitCode }: ExecResult): string {
  return exitCode === null ? "was ended by a signal" : `exited with code ${exitCode}`;
}

/** Adds the two failures that a clean report can hide: that nothing was examined, and the exit code. */
export function reconciled(account: Account, ran: ExecResult, who: string, noun: string): Account {
  const { count, skipped = 0, findings } = account;
  if (findings.some(isError) || (count > 0 && ran.exitCode === 0)) return account;
  const why = skipped > 0 ? `: it skipped all ${skipped}` : "";
  const [rule, message] =
    count > 0
      ? ["exit-code", `${who} ${ending(ran)}, though it reported no error`]
      : [`no-${noun}s`, `${who} ${noun === "test" ? "ran" : "examined"} no ${noun}${why}`];
  const detail = excerpt(ran.output, "end");
  return { ...account, findings: [...findings, { severity: "error", rule, message, detail }] };
}

/** `note` follows the count in the summary. */
export function judgeAccount({ count, skipped = 0, findings }: Account, noun: string, note = ""): Judgement {
  return judge(findings, count, `${counted(count, noun)}${note}${skipped > 0 ? `, ${skipped} skipped` : ""}`);
}
