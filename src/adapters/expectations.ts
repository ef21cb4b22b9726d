/** Which of a check's files say what is right. */
import { isList, isRecord, toWords, type ValueRecord } from "../plan/value.js";

export function scenarioFiles({ scenarios = [] }: ValueRecord): string[] {
  return toWords(scenarios);
}

/** A bench often takes its vectors from a data file, which cannot be told from a design's memory image. */
export function benchFiles({ benches }: ValueRecord, read: readonly string[]): string[] {
  const stated = (isList(benches) ? benches : [])
    .filter(isRecord)
    .flatMap(({ files = [], golden = null }) => toWords([files, golden]));
  return [...stated, ...read.filter((path) => !/\.(?:s?vh?|vhdl?|f)$/i.test(path))];
}
