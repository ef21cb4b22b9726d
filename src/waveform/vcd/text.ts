import { formatBits } from "../value.js";

/** A file's text with nothing that a terminal would obey. */
export function harmless(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

/** Hex, or binary where some bits are not known. */
export function shortBits(bits: string): string {
  if (/^(.)\1*$/.test(bits) && /^[^01]/.test(bits)) return bits.charAt(0);
  return /[^01]/.test(bits) ? `0b${bits}` : formatBits(bits, 16);
}
