import { strToU8, zipSync } from "fflate";
import { cellName } from "../../src/waveform/index.js";

/** `xml` is what stands inside the cell's element. */
export type SheetCell = string | number | boolean | { type?: string; format?: string | number; xml: string };
export type Rows = readonly (readonly SheetCell[])[];

export interface SheetSpec {
  readonly rows: Rows;
  readonly name?: string;
  readonly hidden?: boolean;
  readonly merges?: readonly string[];
}

export interface WorkbookOptions {
  readonly inline?: boolean;
  /** Elements of the workbook, such as `<calcPr/>`. */
  readonly settings?: string;
  readonly parts?: Record<string, Uint8Array>;
}

export const formatted = (value: number, format: string | number): SheetCell => ({
  format,
  xml: `<v>${value}</v>`,
});

const escaped = (text: string) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const links = (targets: string[][]) =>
  `<Relationships>${targets.map(([type, path], id) => `<Relationship Id="r${id}" Type="x/${type}" Target="${path}"/>`).join("")}</Relationships>`;

export function workbook(sheets: readonly SheetSpec[], options: WorkbookOptions = {}): Uint8Array {
  const strings: string[] = [];
  const formats: (string | number)[] = [0];
  const stored = (cell: SheetCell): Exclude<SheetCell, string | number | boolean> => {
    if (typeof cell === "object") return cell;
    if (typeof cell !== "string")
      return { type: typeof cell === "number" ? "n" : "b", xml: `<v>${Number(cell)}</v>` };
    if (cell === "") return { xml: "" };
    const text = `<t>${escaped(cell)}</t>`;
    return options.inline
      ? { type: "inlineStr", xml: `<is>${text}</is>` }
      : { type: "s", xml: `<v>${strings.push(`<si>${text}</si>`) - 1}</v>` };
  };
  const rowXml = (row: Rows[number], at: number) =>
    row.map(stored).map(({ type = "n", format, xml }, index) => {
      const style = format === undefined ? 0 : formats.push(format) - 1;
      return `<c r="${cellName({ line: at + 1, column: index + 1 })}" t="${type}" s="${style}">${xml}</c>`;
    });
  const sheetParts = sheets.map(({ rows, merges = [] }, index) => [
    `xl/${index}.xml`,
    `<worksheet><sheetData>${rows.map((row, at) => `<row>${rowXml(row, at).join("")}</row>`).join("")}</sheetData>` +
      `<mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells></worksheet>`,
  ]);
  const listed = sheets.map(
    ({ name, hidden }, id) =>
      `<sheet name="${name ?? `Sheet${id + 1}`}" state="${hidden ? "hidden" : "visible"}" r:id="r${id}"/>`,
  );
  const codes = formats.map((code, id) =>
    typeof code === "string" ? `<numFmt numFmtId="${200 + id}" formatCode="${escaped(code)}"/>` : "",
  );
  const styles = formats.map((code, id) => `<xf numFmtId="${typeof code === "string" ? 200 + id : code}"/>`);
  const parts = [
    ["_rels/.rels", links([["officeDocument", "xl/workbook.xml"]])],
    ["xl/workbook.xml", `<workbook>${options.settings ?? ""}<sheets>${listed.join("")}</sheets></workbook>`],
    [
      "xl/_rels/workbook.xml.rels",
      links([
        ...sheets.map((_, id) => ["worksheet", `${id}.xml`]),
        ["sharedStrings", "strings.xml"],
        ["styles", "styles.xml"],
      ]),
    ],
    ["xl/strings.xml", `<sst>${strings.join("")}</sst>`],
    [
      "xl/styles.xml",
      `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ],
    ...sheetParts,
  ];
  const files = Object.fromEntries(parts.map(([path, xml]) => [path!, strToU8(xml!)]));
  return zipSync({ ...files, ...options.parts }, { level: 0 });
}

export const sheet = (rows: Rows, merges?: string[]): Uint8Array => workbook([{ rows, merges }]);
