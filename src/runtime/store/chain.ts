/** The journal's text: one record a line, each sealed with a hash of itself and of the line before. */
import type { Digest, JournalRecord } from "../../plan/journal.js";
import { digestOfText } from "../files/digest.js";
import { parseJson } from "./layout.js";

const SEAL = /^,"hash":"([0-9a-f]{64})"\}$/;
const SEAL_LENGTH = ',"hash":""}'.length + 64;

export interface Chain {
  /** All records before the first damaged line. */
  readonly records: readonly JournalRecord[];
  /** The hash that the next record builds on. */
  readonly head: Digest;
  /** What is wrong with the line after `records`. */
  readonly damage?: string;
  /** The length of a last line that was cut short, in bytes. */
  readonly tornBytes: number;
}

export function seal(record: JournalRecord, previous: Digest): { line: string; hash: Digest } {
  const body = JSON.stringify(record);
  const hash = digestOfText(previous + body);
  return { line: `${body.slice(0, -1)},"hash":"${hash}"}\n`, hash };
}

export function readChain(content: Buffer): Chain {
  const wholeBytes = wholeBytesOf(content);
  const tornBytes = content.length - wholeBytes;
  const records: JournalRecord[] = [];
  let head = "";
  // A run that began in format 1 has no seals up to the first record that a later Trellis added.
  let mustBeSealed = false;
  for (const line of content.toString("utf8", 0, wholeBytes).split("\n").slice(0, -1)) {
    const broken = (damage: string): Chain => ({ records, head, damage, tornBytes });
    const record = parseJson<JournalRecord>(line);
    if (typeof record?.type !== "string") return broken("it is no record");
    if ((records.length === 0) !== (record.type === "run.started"))
      return broken(records.length === 0 ? "the first record is lost" : "a second run starts here");
    const stated = SEAL.exec(line.slice(-SEAL_LENGTH))?.[1];
    mustBeSealed ||= "hash" in record || (record.type === "run.started" && record.format !== 1);
    const hash = digestOfText(head + (stated === undefined ? line : `${line.slice(0, -SEAL_LENGTH)}}`));
    if (mustBeSealed && stated !== hash) return broken("it was changed, or a line before it was taken out");
    records.push(record);
    head = hash;
  }
  return { records, head, tornBytes };
}

/** A last line is torn if it has no end, or if it has one but neither parses nor reaches its seal. */
function wholeBytesOf(content: Buffer): number {
  const end = content.lastIndexOf("\n") + 1;
  if (end < content.length || end < 2) return end;
  const start = content.lastIndexOf("\n", end - 2) + 1;
  const last = content.toString("utf8", start, end - 1);
  return SEAL.test(last.slice(-SEAL_LENGTH)) || parseJson(last) !== undefined ? end : start;
}
