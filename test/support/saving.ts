import fc from "fast-check";
import { workbook } from "./workbook.js";

export type Plain = string | number | boolean;

/** The ways in which people and their spreadsheets save one table. */
export const savings = fc.record({
  form: fc.constantFrom(",", ";", "\t", "shared", "inline"),
  mark: fc.constantFrom("", "\uFEFF"),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  statesSeparator: fc.boolean(),
  quotesAll: fc.boolean(),
  space: fc.constantFrom("", " ", "\u00a0"),
  isPadded: fc.boolean(),
  isIndented: fc.boolean(),
  splitsTitles: fc.boolean(),
  titleMark: fc.constantFrom("# ", "#", ""),
  banner: fc.constantFrom<Plain[][]>(
    [],
    [["Prüfstand 試験"]],
    [["Author: Zoë"], ["Exported 2024-01-02 12:30"]],
  ),
  emptyRows: fc.uniqueArray(fc.nat(8)),
  letters: fc.constantFrom("toString", "toUpperCase", "toLowerCase"),
  booleans: fc.constantFrom(["FALSE", "TRUE"], ["FALSCH", "WAHR"], ["FAUX", "VRAI"], ["ЛОЖЬ", "ИСТИНА"]),
});

type Saving = typeof savings extends fc.Arbitrary<infer Value> ? Value : never;

export function save(
  how: Saving,
  titles: readonly string[],
  table: readonly Plain[][],
): [file: string, Uint8Array] {
  const titleRows = titles.map((title) => (how.titleMark + title).split(how.splitsTitles ? "," : "\n"));
  const width = how.isPadded ? table[0]!.length + 2 : 0;
  const rows = [...how.banner, ...titleRows, ...table]
    .flatMap((row, index) => (how.emptyRows.includes(index) ? [[], row] : [row]))
    .map((row): Plain[] => (how.isIndented ? ["", ...row] : row))
    .map((row) => [...row, ...Array<string>(Math.max(width - row.length, 0)).fill("")]);
  const typed = (text: string) => how.space + text[how.letters]() + how.space;
  if (how.form.length > 1) {
    const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" ? typed(cell) : cell)));
    return ["t.xlsx", workbook([{ rows: cells }], { inline: how.form === "inline" })];
  }
  const written = (cell: Plain): string => {
    const spelt = typeof cell === "boolean" ? how.booleans[Number(cell)]! : String(cell);
    const text = typed(typeof cell === "number" && how.form === ";" ? spelt.replace(".", ",") : spelt);
    return how.quotesAll || text.includes(how.form) || /["\n]/.test(text)
      ? `"${text.replaceAll('"', '""')}"`
      : text;
  };
  const lines = [
    ...(how.statesSeparator ? [`sep=${how.form}`] : []),
    ...rows.map((row) => row.map(written).join(how.form)),
  ];
  return ["t.csv", Buffer.from(how.mark + lines.join(how.lineEnd))];
}
