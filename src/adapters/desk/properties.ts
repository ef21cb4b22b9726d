import { toWords, type ValueRecord } from "../../plan/value.js";
import { readProperties } from "../properties/read.js";
import type { Vocabulary } from "../search/rig.js";
import type { Remark } from "./desk.js";

/** The first mistake of each property, as a run would word it. */
export function checkProperties(args: ValueRecord, vocabulary: Vocabulary): Remark[] {
  return readProperties(toWords(args["properties"] ?? null), vocabulary).mistakes.map(
    ({ written, column, message }) => ({
      severity: "error",
      rule: "invalid-property",
      message,
      argument: "properties",
      within: { text: written, offset: column - 1 },
    }),
  );
}
