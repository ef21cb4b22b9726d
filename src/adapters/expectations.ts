/** Which of a check's files say what is right. */
import { isList, isRecord, toWords, type ValueRecord } from "../plan/value.js";

export function scenarioFiles({ scenarios = [] }: ValueRecord): string[] {
  return toWords(scenarios);
}

export function benchFiles({ benches }: ValueRecord): string[] {
  return (isList(benches) ? benches : [])
    .filter(isRecord)
    .flatMap(({ files = [], golden = null }) => toWords([files, golden]));
}
