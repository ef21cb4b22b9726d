/** Which of a check's files say what is right. */
import type { Adapter } from "../plan/adapter.js";
import { isList, isRecord, toWords, type ValueRecord } from "../plan/value.js";

export const readsScenarios: Pick<Adapter, "expectationsOf"> = { expectationsOf: scenarioFiles };

/** What every adapter that compares a design with its `scenarios` has. */
export const playsScenarios: Pick<Adapter, "expectationsOf" | "merge"> = {
  ...readsScenarios,
  merge: async (shares) => (await import("./shares.js")).mergeShares(shares),
};

function scenarioFiles({ scenarios = [] }: ValueRecord): string[] {
  return toWords(scenarios);
}

/** A bench often takes its vectors from a data file, which cannot be told from a design's memory image. */
export function benchFiles({ benches }: ValueRecord, read: readonly string[]): string[] {
  const stated = (isList(benches) ? benches : [])
    .filter(isRecord)
    .flatMap(({ files = [], golden = null }) => toWords([files, golden]));
  return [...stated, ...read.filter((path) => !/\.(?:s?vh?|vhdl?|f)$/i.test(path))];
}
