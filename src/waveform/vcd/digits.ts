import { topMask, wordsFor } from "./records.js";

const ZERO = 0;
const ONE = 1;
const FLOATING = 2;
const UNKNOWN = 3;
const NO_DIGIT = 4;

/** For each byte, its level in bit 0 and its doubt in bit 1. */
const MEANINGS = new Uint8Array(256).fill(NO_DIGIT);
for (const [meaning, letters] of ["0lL", "1hH", "zZ", "xXuUwW-"].entries()) {
  for (const letter of letters) MEANINGS[letter.charCodeAt(0)] = meaning;
}

export function isDigit(byte: number): boolean {
  return MEANINGS[byte] !== NO_DIGIT;
}

/** The value of four binary digits that were read as one word, first digit lowest. */
export function nibbleOf(word: number): number {
  return (Math.imul(word & 0x01010101, 0x08040201) >>> 24) & 15;
}

/** Whether a word is four of `0` to `9`. */
export function areDecimal(word: number): boolean {
  return ((word & ~0x0f0f0f0f) | (((word + 0x06060606) & ~0x0f0f0f0f) >>> 4)) === 0x33333333;
}

/** The value of four decimal digits that were read as one word, first digit lowest. */
export function decimalOf(word: number): number {
  const digits = word & 0x0f0f0f0f;
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
  return (pairs & 255) * 100 + (pairs >> 16);
}

/**
 * Packs `count` binary digits as a record of `size` words holds them. `lowest` has the last 32, and `chunks` each
 * full 32 from the first on.
 */
export function packBinary(
  lowest: number,
  chunks: Int32Array,
  count: number,
  words: Int32Array,
  start: number,
  size: number,
): void {
  const rest = count & 31;
  words[start] = lowest;
  words[start + 1] = 0;
  for (let place = 2, chunk = (count >> 5) - 1; place < size; place += 2, chunk--) {
    const upper = chunk > 0 ? (chunks[chunk - 1] ?? 0) << rest : 0;
    const lower = chunk >= 0 ? ((chunks[chunk] ?? 0) >>> 1) >>> (31 - rest) : 0;
    words[start + place] = upper | lower;
    words[start + place + 1] = 0;
  }
}

/** Packs any digits as a record holds them, extended to the left. Gives what is wrong with them, if anything. */
export function packDigits(
  bytes: Uint8Array,
  from: number,
  to: number,
  width: number,
  words: Int32Array,
  start: number,
): "digit" | "width" | undefined {
  if (from === to && width > 0) return "digit";
  const leftmost = from === to ? ZERO : (MEANINGS[bytes[from] ?? 0] ?? NO_DIGIT);
  const fill = leftmost === ONE ? ZERO : leftmost;
  const end = start + wordsFor(width);
  for (let place = start; place < end; place += 2) {
    const mask = place + 2 === end ? topMask(width) : -1;
    words[place] = fill === UNKNOWN ? mask : 0;
    words[place + 1] = fill >= FLOATING ? mask : 0;
  }
  for (let at = to - 1, bit = 0; at >= from; at--, bit++) {
    const meaning = MEANINGS[bytes[at] ?? 0] ?? NO_DIGIT;
    if (meaning === NO_DIGIT) return "digit";
    const change = meaning ^ fill;
    if (bit >= width) {
      // Digits past the width may only repeat what extending the value would give.
      const isExtension = fill === ZERO || width === 0 || MEANINGS[bytes[to - width] ?? 0] === fill;
      if (change !== 0 || !isExtension) return "width";
    } else if (change !== 0) {
      const place = start + (bit >>> 5) * 2;
      words[place] = (words[place] ?? 0) ^ ((change & 1) << bit);
      words[place + 1] = (words[place + 1] ?? 0) ^ ((change >> 1) << bit);
    }
  }
  return undefined;
}

/** Digits as written, in lower case and at their full width. */
export function extended(digits: string, width: number): string {
  const text = digits.toLowerCase();
  return text.padStart(width, /^[xzuw-]/.exec(text)?.[0] ?? "0").slice(-width);
}
