import { MAX_TIMEOUT_MS, parseDuration, toNanoseconds } from "../../plan/duration.js";
import {
  isList,
  isRecord,
  toRecord,
  toText,
  toWords,
  type Value,
  type ValueRecord,
} from "../../plan/value.js";
import { invalidCall } from "../outcome.js";
import { MINUTE_MS } from "../signatures.js";
import type { WaveOptions } from "../waves/index.js";

/** A bench as the workflow states it. */
export interface Bench {
  /** Its top, with its place in the list if another has the same. */
  readonly name: string;
  readonly top: string;
  readonly files: readonly string[];
  /** Sources that it is compiled without. */
  readonly exclude: readonly string[];
  readonly pass: string | undefined;
  readonly fail: string | undefined;
  readonly ends: string | undefined;
  readonly golden: string | undefined;
  readonly compare: WaveOptions;
  readonly args: readonly string[];
  readonly timeoutMs: number;
  readonly untilNs: number | undefined;
  readonly dumpBytes: number | undefined;
  readonly parameters: ValueRecord;
  readonly defines: ValueRecord;
  /** The ids of the requirements that it shows to hold. */
  readonly covers: readonly string[];
}

const DEFAULT_TIMEOUT_MS = 10 * MINUTE_MS;

export function readBenches(value: Value | undefined): Bench[] {
  const records = (isList(value) ? value : []).filter(isRecord);
  if (records.length === 0) throw invalidCall("There are no benches, so nothing would be compared.");
  return records.map((record) => readBench(record, benchName(record, records)));
}

export function benchName(record: ValueRecord, all: readonly ValueRecord[]): string {
  const top = toText(record["top"] ?? "");
  const isShared = all.some((other) => other !== record && other["top"] === top);
  return isShared ? `${top} (bench ${all.indexOf(record) + 1})` : top;
}

function readBench(record: ValueRecord, name: string): Bench {
  const text = (field: string): string | undefined => {
    const [given] = toWords(record[field] ?? null);
    if (given?.trim() === "") throw invalidCall(`The "${field}" of the bench ${name} is empty.`);
    return given;
  };
  const positive = (field: string, read: (given: string) => number | undefined): number | undefined => {
    const given = text(field);
    const amount = given === undefined ? undefined : (read(given) ?? 0);
    if (amount !== undefined && !(amount > 0))
      throw invalidCall(`The "${field}" of the bench ${name} must be more than 0.`);
    return amount;
  };
  const [pass, golden] = [text("pass"), text("golden")];
  if (pass === undefined && golden === undefined) {
    throw invalidCall(
      `Nothing says whether the bench ${name} passed. Give it "pass", a text that it prints, or "golden", a waveform.`,
    );
  }
  const compare = Object.entries(toRecord(record["compare"])).filter(([, given]) => given !== null);
  if (compare.length > 0 && golden === undefined)
    throw invalidCall(`The bench ${name} has "compare", but no "golden".`);
  return {
    name,
    top: text("top") ?? "",
    files: toWords(record["files"] ?? []),
    exclude: toWords(record["exclude"] ?? []),
    pass,
    fail: text("fail"),
    ends: text("ends"),
    golden,
    compare: waveOptionsOf(Object.fromEntries(compare)),
    args: toWords(record["args"] ?? []),
    timeoutMs: Math.min(positive("timeout", parseDuration) ?? DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS),
    untilNs: positive("until", (given) => toNanoseconds(parseDuration(given) ?? 0)),
    dumpBytes: positive("dump_mb", (given) => Number(given) * 1e6),
    parameters: toRecord(record["parameters"]),
    defines: toRecord(record["defines"]),
    covers: toWords(record["covers"] ?? []),
  };
}

/** The other fields have the names and types of `WaveOptions`, which the signature ensures. */
function waveOptionsOf({ falling, golden_scope, bench_scope, ...same }: ValueRecord): WaveOptions {
  const [[expectedScope], [actualScope]] = [toWords(golden_scope ?? null), toWords(bench_scope ?? null)];
  return { ...same, clockEdge: falling === true ? "falling" : undefined, expectedScope, actualScope };
}
