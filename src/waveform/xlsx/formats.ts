/** What a cell's format says of its number. */
import type { Package } from "./package.js";

export type Format =
  | { readonly kind: "percent" | "scaled" | "date" | "time" | "date and time" }
  /** `digits` is the least that are shown before the point, and `places` after it. The texts around it are a unit, or a prefix such as `REQ-`. */
  | {
      readonly kind: "number";
      readonly digits: number;
      readonly places: number;
      readonly before: string;
      readonly after: string;
    };

export const GENERAL: Format = { kind: "number", digits: 1, places: 0, before: "", after: "" };

/** The formats that a workbook names by number alone, where they are not plain. */
const BUILT_IN: readonly (readonly [from: number, to: number, kind: Exclude<Format["kind"], "number">])[] = [
  [9, 10, "percent"],
  [14, 17, "date"],
  [18, 21, "time"],
  [22, 22, "date and time"],
  [27, 31, "date"],
  [32, 35, "time"],
  [36, 36, "date"],
  [45, 47, "time"],
  [50, 58, "date"],
  [67, 68, "percent"],
  [71, 81, "date"],
];
const TOKEN = /"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|e[-+]|[^]/giu;
const MAX_CODE_LENGTH = 255;

/** The format of each style, by its index. */
export function readFormats(files: Package, path: string): Format[] {
  const stated = new Map<number, Format>();
  const styles: number[] = [];
  let list = "";
  files.read(path, {
    open(name, { numFmtId = "0", formatCode = "" }) {
      if (["numFmts", "cellXfs", "cellStyleXfs", "dxfs"].includes(name)) list = name;
      else if (name === "numFmt" && list === "numFmts") stated.set(Number(numFmtId), parseFormat(formatCode));
      else if (name === "xf" && list === "cellXfs") styles.push(Number(numFmtId));
    },
  });
  return styles.map((id) => {
    const kind = BUILT_IN.find(([from, to]) => id >= from && id <= to)?.[2];
    return stated.get(id) ?? (kind ? { kind } : [2, 4].includes(id) ? parseFormat("0.00") : GENERAL);
  });
}

/** The part before the first `;` is that of positive numbers, and speaks for all. */
function parseFormat(code: string): Format {
  const all: string[] = code.slice(0, MAX_CODE_LENGTH).match(TOKEN) ?? [];
  const tokens = all.includes(";") ? all.slice(0, all.indexOf(";")) : all;
  const symbols = tokens.filter((token) => /^(?:.|\[(?:h+|m+|s+)\])$/i.test(token)).join("");
  const [hasDay, hasClock] = [/[yd]/i.test(symbols), /[hs]|\[m/i.test(symbols)];
  if (hasClock) return { kind: hasDay ? "date and time" : "time" };
  if (hasDay || /m/i.test(symbols)) return { kind: "date" };
  if (symbols.includes("%")) return { kind: "percent" };
  if (/[0#?],(?!,*[0#?])/.test(symbols)) return { kind: "scaled" };
  const isDigit = (token: string): boolean => /^(?:[0#?]|general)$/i.test(token);
  if (!tokens.some(isDigit)) return GENERAL;
  return {
    kind: "number",
    digits: tokens.some((token) => /^e[-+]$/i.test(token))
      ? 1
      : (symbols.split(".")[0] ?? "").replace(/[^0]/g, "").length,
    places: /\.(0*)/.exec(symbols)?.[1]?.length ?? 0,
    before: wordsIn(tokens.slice(0, tokens.findIndex(isDigit))),
    after: wordsIn(tokens.slice(tokens.findLastIndex(isDigit) + 1)),
  };
}

/** Brackets, signs of currency and padding change no meaning. */
function wordsIn(tokens: readonly string[]): string {
  const text = tokens
    .filter((token) => !/^[_*[]./.test(token))
    .map((token) => token.replace(/^"(.*)"$|^\\(.)$/su, "$1$2"))
    .join("");
  return /[\p{L}#%]/u.test(text) ? text : "";
}
