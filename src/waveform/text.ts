import { isZip } from "./file-kinds.js";
import { NOT_UTF8 } from "./rows.js";
import { refuseFile } from "./scenario.js";

/** Lines end in `\n`. A byte that is not UTF-8 becomes U+FFFD, which is refused where it matters. */
export function textOf(bytes: Uint8Array): string {
  if (isZip(bytes))
    refuseFile("This is a workbook or an archive, not text. A workbook's name ends in .xlsx.");
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  return text.includes("\0") ? refuseFile(NOT_UTF8) : text;
}
