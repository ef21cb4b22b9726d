/** Loaded on demand. */
import type { TableRow } from "../rows.js";
import { quoted, refuseFile } from "../scenario.js";
import { sheetsOf } from "./workbook.js";

/**
 * The rows of the one sheet that holds a table. A second table is refused, since to pass over it would drop
 * its checks. `showsTable` knows a row that makes even a single column a table.
 */
export function rowsOfWorkbook(
  fileName: string,
  bytes: Uint8Array,
  showsTable: (row: TableRow) => boolean,
): TableRow[] {
  const sheets = sheetsOf(fileName, bytes)
    .filter(({ name }) => !name.startsWith("#"))
    .map((sheet) => ({ ...sheet, rows: sheet.read() }))
    .filter(({ rows }) => rows.length > 0);
  const tables = sheets.filter(
    ({ rows }) => rows.some(showsTable) || rows.filter((row) => row.length > 1).length > 1,
  );
  if (tables.length > 1) {
    const names = tables
      .slice(0, 5)
      .map(({ name, isHidden }) => quoted(name) + (isHidden ? " (hidden)" : ""));
    refuseFile(
      `Several sheets hold a table: ${names.join(", ")}${tables.length > 5 ? ", ..." : ""}. ` +
        "Give each a file of its own, or start the name of a sheet of notes with #.",
    );
  }
  const { rows } =
    tables[0] ?? sheets[0] ?? refuseFile("Every sheet is empty, or has a name that starts with #.");
  return rows;
}
