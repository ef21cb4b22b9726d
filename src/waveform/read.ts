import type { Pace } from "./axis.js";
import { isScenarioFile, isSpreadsheetFile, isTableFile } from "./file-kinds.js";
import { attempt, MAX_FILE_BYTES, refuseFile, type Result, type Scenario } from "./scenario.js";
import { readTextTable } from "./text-table.js";
import { textOf } from "./text.js";
import { readWaveDrom } from "./wavedrom.js";

/** Reads a table or a WaveDrom diagram; the file's name says which. */
export async function readScenarioFile(
  fileName: string,
  bytes: Uint8Array,
  pace?: Pace,
): Promise<Result<Scenario>> {
  if (!isSpreadsheetFile(fileName)) return readScenario(fileName, bytes, pace);
  const { readSheetTable } = await import("./sheet-table.js");
  return attempt(() => readSheetTable(fileName, bytes, pace));
}

/** For the kinds that are text. */
export function readScenario(fileName: string, bytes: Uint8Array, pace?: Pace): Result<Scenario> {
  return attempt(() => {
    if (!isScenarioFile(fileName))
      refuseFile("A scenario is a table (.csv, .tsv, .txt, .xlsx) or a diagram (.json5, .json, .wavedrom).");
    if (bytes.length > MAX_FILE_BYTES)
      refuseFile("A scenario may be at most 32 MiB. Leave out the values that do not change.");
    const text = textOf(bytes);
    return isTableFile(fileName) ? readTextTable(text, pace) : readWaveDrom(text);
  });
}
