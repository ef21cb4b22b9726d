import type { Listener, Moment } from "../simulation/run.js";
import type { Bench } from "./bench.js";

const KEPT_LINES = 12;
const KEPT_LENGTH = 300;
/** A count of none, as in "ERRORS: 0", is no complaint. */
const COMPLAINT = /^[\W\d]*(?:error|fatal|fail(?:ed|ure)?|mismatch)\b(?!\W*(?:count\W*)?0\b\W*$)/i;

const REASSURANCE =
  /\b(?:no|0|zero|without|not an?)\s+(?:\w+\s+)?(?:error|fail|mismatch)\w*|(?:error|fail|mismatch)\w*\W*0\b/gi;
const ALARM =
  /\b(?:error|fail|mismatch|wrong|unexpected|expected|invalid|timeout|timed|not\b|never\b|bad\b)/i;

/** Finds a text, which may span lines, in what a bench prints. */
class Search {
  isFound = false;
  /** A line that holds the text, if only inside a longer word or number. */
  line: string | undefined;
  private earlier = "";
  private readonly pattern: RegExp;

  constructor(
    private readonly text: string,
    isWhole: boolean,
  ) {
    const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    // So "0 errors" is not found in "10 errors", nor "SUCCESS" in "UNSUCCESSFUL". "PASS" is in "PASSED".
    const before = /^\d/.test(text)
      ? String.raw`(?<!\d|\d[.,])`
      : /^\p{L}/u.test(text)
        ? String.raw`(?<!\p{L})`
        : "";
    const after = /\d$/.test(text) ? String.raw`(?![.,]?\d)` : "";
    this.pattern = new RegExp(isWhole ? before + literal + after : literal, "u");
  }

  hear(line: string): void {
    if (this.isFound) return;
    const recent = `${this.earlier}${line}\n`;
    if (this.text.includes("\n")) this.earlier = recent.slice(-2 * this.text.length);
    if (!recent.includes(this.text)) return;
    this.line = line;
    this.isFound = this.pattern.test(recent);
  }
}

function holds(report: string, text: string): boolean {
  const search = new Search(text, true);
  search.hear(report);
  return search.isFound;
}

/** What a bench printed, as far as its verdict needs it. */
export class BenchLog implements Listener {
  readonly pass: Search | undefined;
  readonly fail: Search | undefined;
  /** The first line that reads like a failure. */
  complaint: string | undefined;
  /** The report of `severity failure`, and whether it came from a condition. */
  private failure = "";
  private isConditional = false;
  private readonly last: string[] = [];

  constructor(private readonly bench: Bench) {
    const { pass, fail } = bench;
    this.pass = pass === undefined ? undefined : new Search(pass, true);
    this.fail = fail === undefined ? undefined : new Search(fail, false);
  }

  /** Whether the bench ended well with that report. One that only mentions the `pass` text may be a real failure. */
  get failureIsEnding(): boolean {
    const { pass, ends } = this.bench;
    if (ends !== undefined && holds(this.failure, ends)) return true;
    if (pass === undefined || !holds(this.failure, pass)) return false;
    const rest = this.failure.replace(pass, " ");
    return this.isConditional ? !/[\p{L}\d]/u.test(rest) : !ALARM.test(rest.replace(REASSURANCE, ""));
  }

  get lastLines(): string {
    return this.last.join("\n");
  }

  hear(text: string, moment: Moment): void {
    this.fail?.hear(text);
    if (moment !== "after the end") this.pass?.hear(text);
    if (moment === "in a failure" || moment === "in a failed condition") this.failure += `${text}\n`;
    this.isConditional ||= moment === "in a failed condition";
    const shown = text.slice(0, KEPT_LENGTH);
    if (COMPLAINT.test(shown) && this.pass?.line !== text) this.complaint ??= shown;
    if (text.trim() !== "" && this.last.push(shown) > KEPT_LINES) this.last.shift();
  }
}
