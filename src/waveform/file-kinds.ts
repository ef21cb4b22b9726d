/** A table as text. */
export function isTableFile(name: string): boolean {
  return /\.(?:csv|tsv|txt)$/i.test(name);
}

/** Also the kinds that cannot be read, so that they are refused by name. */
export function isSpreadsheetFile(name: string): boolean {
  return /\.(?:xls[xmb]?|f?ods|numbers)$/i.test(name);
}

/** A table or a diagram. */
export function isScenarioFile(name: string): boolean {
  return isTableFile(name) || isSpreadsheetFile(name) || /\.(?:json5?|wavedrom)$/i.test(name);
}

/** What Excel or LibreOffice keeps beside a file while it is open, and a glob then matches. */
export function isOwnerFile(name: string, bytes: Uint8Array): boolean {
  return /(?:^|\/)(?:~\$[^/]*\.xls[xm]|\.~lock\.[^/]*#)$/i.test(name) && !isZip(bytes);
}

export function isZip(bytes: Uint8Array): boolean {
  return [0x50, 0x4b, 3, 4].every((byte, index) => bytes[index] === byte);
}

export const NO_SPREADSHEET_WRITTEN =
  "Trellis reads .xlsx but does not write it. Write a .csv, which a spreadsheet opens.";
