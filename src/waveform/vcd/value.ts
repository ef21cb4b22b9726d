import { decoded } from "./source.js";

/** Bits, highest first and in lower case; a real; or a string. */
export type Value = string | number | { readonly text: string };

const ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export function parseReal(text: string): number | undefined {
  if (/^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(text)) return Number(text);
  if (/^[-+]?inf(?:inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return /^[-+]?nan(?:\(\w*\))?$/i.test(text) ? NaN : undefined;
}

/** Strings have C's escapes, since they cannot hold a space. */
export function parseString(raw: string): string {
  return decoded(
    raw.replace(
      /\\(?:([0-3][0-7]{2})|x([\da-fA-F]{2})|([abfnrtv\\'"?]))/g,
      (_, octal?: string, hex?: string, letter = "") => {
        if (octal === undefined && hex === undefined) return ESCAPES[String(letter)] ?? String(letter);
        return String.fromCharCode(octal === undefined ? parseInt(hex ?? "", 16) : parseInt(octal, 8));
      },
    ),
  );
}

export function isUnknown(value: Value): boolean {
  return typeof value === "string" && !/[^xuw-]/.test(value);
}

export function isSame(a: Value, b: Value): boolean {
  return typeof a === "object" && typeof b === "object" ? a.text === b.text : a === b || Object.is(a, b);
}

export function valueText(value: Value): string {
  return typeof value === "object" ? value.text : String(value);
}
