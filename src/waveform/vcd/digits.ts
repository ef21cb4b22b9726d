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

/** Packs digits known to be 0 or 1, and no more than `width`, as a record holds them. */
export function packBinary(
  view: DataView,
  from: number,
  to: number,
  width: number,
  words: Int32Array,
  start: number,
): void {
  let end = to;
  for (let place = start, last = start + wordsFor(width); place < last; place += 2) {
    const first = Math.max(end - 32, from);
    let levels = 0;
    let at = first;
    for (; at + 4 <= end; at += 4) levels = (levels << 4) | nibbleOf(view.getInt32(at, true));
    words[place] = (levels << (end - at)) | (nibbleOf(view.getInt32(at, true)) >> (4 - end + at));
    words[place + 1] = 0;
    end = first;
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
