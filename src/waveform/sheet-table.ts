/** A scenario as a sheet of a workbook. */
import { isAxisName, type Pace } from "./axis.js";
import { findHeader } from "./header.js";
import type { TableRow } from "./rows.js";
import { FILE_START, type Scenario } from "./scenario.js";
import { readTable, titleOf } from "./table.js";
import { rowsOfWorkbook } from "./xlsx/index.js";

export function readSheetTable(fileName: string, bytes: Uint8Array, pace: Pace | undefined): Scenario {
  const namesAxis = (row: TableRow): boolean => row.some(({ text }) => isAxisName(text));
  const rows = rowsOfWorkbook(fileName, bytes, namesAxis);
  const header = findHeader(
    rows.filter(namesAxis).map((fields) => ({ fields })),
    rows[0]?.[0] ?? FILE_START,
  );
  const above = rows.findIndex((row) => row === header.fields);
  const titles = rows.slice(0, above).flatMap((row) => titleOf(row, ", ").split("\n"));
  return readTable(header, titles, pace, (visit) => rows.slice(above + 1).forEach(visit));
}
