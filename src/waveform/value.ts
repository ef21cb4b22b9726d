import { booleanNamed } from "./booleans.js";
import { type Cell, grouped, quoted, refuse } from "./scenario.js";

/** What a scenario says of a signal: a number, `"z"` for not driven, or `"x"` for not checked. */
export type Level = bigint | "z" | "x";

const MAX_VALUE_LENGTH = 100_000;
const PREFIXES: Readonly<Record<string, string>> = { b: "0b", o: "0o", d: "", h: "0x", x: "0x" };
const WORDS = new Map<string, Level>([
  ["x", "x"],
  ["-", "x"],
  ["z", "z"],
]);

/** Reads a cell for a signal of this width. A negative number becomes its two's complement. */
export function parseLevel(cell: Cell, name: string, width: number): Level {
  if (cell.text.length > MAX_VALUE_LENGTH) {
    refuse(cell, `A value may have at most ${grouped(MAX_VALUE_LENGTH)} characters.`);
  }
  const text = cell.text.toLowerCase().replace(/^\u2212/, "-");
  const truth = booleanNamed(text);
  const level = truth === undefined ? (WORDS.get(text) ?? parseSigned(text, cell, width)) : BigInt(truth);
  if (typeof level !== "bigint") return level;
  if ((level < 0n ? BigInt.asIntN(width, level) : BigInt.asUintN(width, level)) !== level) {
    const bits = width === 1 ? "1 bit" : `${width} bits`;
    refuse(cell, `${quoted(cell.text)} is too wide for ${name}, which has ${bits}.`);
  }
  return BigInt.asUintN(width, level);
}

/** Reads a whole number in any of a table's spellings, and leaves its range to the caller. */
export function parseWhole(cell: Cell): Level {
  return parseSigned(cell.text.toLowerCase().replace(/^\u2212/, "-"), cell, 0);
}

/** `1.50E+02` is 150, but `1.5E+02` may be a spreadsheet's rounding of 154. */
export function withoutExponent(text: string): string {
  const [, fraction = "", exponent] = /^-?\d(?:[.,](\d{1,14}))?E\+(\d\d?)$/i.exec(text) ?? [];
  return fraction.length >= Number(exponent) ? String(Number(text.replace(",", "."))) : text;
}

function parseSigned(text: string, cell: Cell, width: number): Level {
  const magnitude = parseMagnitude(withoutExponent(text.replace(/^[-+]/, "")), cell, width);
  return text.startsWith("-") && typeof magnitude === "bigint" ? -magnitude : magnitude;
}

function parseMagnitude(text: string, cell: Cell, width: number): Level {
  const decimal = /^(\d[\d_]*)(?:[.,]00?)?$/.exec(text)?.[1];
  if (decimal !== undefined) {
    if (/^0[0_]*1_*[01][01_]*$/.test(decimal)) {
      refuse(cell, `${quoted(text)} could be binary or decimal. Start it with 0b, or drop the leading zero.`);
    }
    return parseDigits("d", decimal, cell);
  }
  const [, prefix, prefixed] = /^0([box])(\w+)$/.exec(text) ?? [];
  if (prefix !== undefined && prefixed !== undefined) return parseDigits(prefix, prefixed, cell);

  const [, size, signed, base, digits] = /^(\d{0,7})\s*'(s?)([bodh])\s*(\w+)$/.exec(text) ?? [];
  if (base === undefined || digits === undefined) return refuseUnreadable(cell);
  const level = parseDigits(base, digits, cell);
  if (typeof level !== "bigint" || !size) return level;
  if (BigInt.asUintN(Number(size), level) !== level) {
    refuse(cell, `${quoted(cell.text)} does not fit in its own ${size} bits.`);
  }
  return signed && Number(size) < width ? BigInt.asIntN(Number(size), level) : level;
}

function parseDigits(base: string, written: string, cell: Cell): Level {
  const digits = written.replaceAll("_", "");
  if (/^x+$/.test(digits)) return "x";
  if (/^z+$/.test(digits)) return "z";
  if (/[xz]/.test(digits)) {
    refuse(cell, `${quoted(cell.text)} mixes digits with x or z. Only a whole value can be x or z.`);
  }
  try {
    return BigInt(`${PREFIXES[base] ?? ""}${digits || "_"}`);
  } catch {
    return refuseUnreadable(cell);
  }
}

/** For a signal that holds no dates. */
export function refuseDate(cell: Cell): void {
  if (!cell.isDate) return;
  refuse(
    cell,
    `The spreadsheet holds this as the date or time ${cell.text}. Format the column as text, and type the value again.`,
  );
}

function refuseUnreadable(cell: Cell): never {
  refuseDate(cell);
  const text = quoted(cell.text);
  if (/^[-+]?\d+(?:[.,]\d+)?e\+\d+$/i.test(cell.text)) {
    refuse(cell, `${text} has been rounded by a spreadsheet. Format the column as text, or write it in hex.`);
  }
  if (/^[-+]?\d+[.,'\s][\d.,'\s]+$/.test(cell.text)) {
    refuse(cell, `${text} is not a plain whole number. Write it with no fraction or thousands separator.`);
  }
  if (/\s(?:#|\/\/)/.test(cell.text)) {
    refuse(cell, `${text} is not a value. A comment needs a line of its own, or a column named "#".`);
  }
  return refuse(cell, `${text} is not a value. Write it like 166, 0xA6, 0b1010, 8'hA6, TRUE, z or x.`);
}

/** The bits that a simulator reports for a value: highest first, each one of `01xz`. */
export function toBits(level: Level, width: number): string {
  return typeof level === "bigint" ? level.toString(2).padStart(width, "0") : level.repeat(width);
}

export type Radix = 2 | 10 | 16;

/** The radix in which a cell was written, so that a message can answer in the same one. */
export function radixOf(text: string): Radix {
  if (/^0x|'s?h/i.test(text)) return 16;
  return /^0b|'s?b/i.test(text) ? 2 : 10;
}

export function formatBits(bits: string, radix: Radix): string {
  if (/^(?:x+|z+)$/.test(bits)) return bits.charAt(0);
  if (bits.length === 1) return bits;
  if (radix === 2 || /[xz]/.test(bits)) return `0b${bits}`;
  const digits = BigInt(`0b${bits}`).toString(radix).toUpperCase();
  return radix === 10 ? digits : `0x${digits.padStart(Math.ceil(bits.length / 4), "0")}`;
}
