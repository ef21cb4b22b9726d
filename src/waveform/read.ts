import type { Pace } from "./axis.js";
import { isScenarioFile, isTableFile } from "./file-kinds.js";
import { attempt, FILE_START, MAX_FILE_BYTES, refuse, type Result, type Scenario } from "./scenario.js";
import { readTable } from "./table.js";
import { readWaveDrom } from "./wavedrom.js";

/** Reads a table or a WaveDrom diagram; the file's name says which. */
export function readScenario(fileName: string, bytes: Uint8Array, pace?: Pace): Result<Scenario> {
  return attempt(() => {
    const isTable = isTableFile(fileName);
    if (!isScenarioFile(fileName)) {
      refuse(FILE_START, "A scenario is a table (.csv, .tsv, .txt) or a diagram (.json5, .json, .wavedrom).");
    }
    if (bytes.length > MAX_FILE_BYTES) {
      refuse(FILE_START, "A scenario may be at most 32 MiB. Leave out the values that do not change.");
    }
    const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
    if (text.includes("\0")) refuse(FILE_START, "This is not UTF-8 text. Save the file as UTF-8.");
    return isTable ? readTable(text, pace) : readWaveDrom(text);
  });
}
