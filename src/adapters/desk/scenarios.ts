import { toWords, type ValueRecord } from "../../plan/value.js";
import {
  extentOf,
  isOwnerFile,
  isSpreadsheetFile,
  MAX_FILE_BYTES,
  namingCell,
  readScenarioFile,
  type Pace,
  type Result,
  type Scenario,
} from "../../waveform/index.js";
import { readText, type Desk, type Remark } from "./desk.js";

export interface Binder {
  readonly pace: Pace | undefined;
  bind(scenario: Scenario): Result<unknown>;
}

/** The first fault of each table and diagram, as a run would word it. A dump is no text that anyone edits. */
export async function checkScenarios(args: ValueRecord, desk: Desk, binder: Binder): Promise<Remark[]> {
  const remarks: Remark[] = [];
  for (const file of toWords(args["scenarios"] ?? null).filter((name) => !/\.vcd$/i.test(name))) {
    const bytes = desk.read(file, MAX_FILE_BYTES);
    if (!bytes || isOwnerFile(file, bytes)) continue;
    const read = await readScenarioFile(file, bytes, binder.pace);
    const bound = read.ok ? binder.bind(read.value) : read;
    if (bound.ok) continue;
    const { message, ...place } = namingCell(file, bound.problem);
    const text = isSpreadsheetFile(file) ? "" : (readText(desk, file, MAX_FILE_BYTES) ?? "");
    remarks.push({
      severity: "error",
      rule: "invalid-scenario",
      message,
      file,
      text,
      ...extentOf(file, text, place),
    });
  }
  return remarks;
}
