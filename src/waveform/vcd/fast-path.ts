import { areDecimal, decimalOf, isDigit, nibbleOf, packBinary, packDigits } from "./digits.js";
import { lengthBeforeBlank, placeOf, SLOT, WIDTH, zeroBytesBelow } from "./ids.js";
import { quickReal } from "./quick-real.js";
import type { Recorder } from "./recorder.js";
import { DOUBLE, NARROW, TIME, TIME_BASE, UNWATCHED, WIDE, wordsFor, writeReal } from "./records.js";
import { NEWLINE, SPACE } from "./source.js";
import type { Window } from "./window.js";

const RETURN = 13;
const HASH = 35;
const DIGIT_0 = 48;
const DIGIT_1 = 49;
const LETTER_B = 98;
const LETTER_R = 114;
const FOUR_ZEROS = 0x30303030;
const ALL_BUT_LEVELS = ~0x01010101;

/**
 * Makes the function that records what nearly all of a dump is: rising timestamps, and changes of bits and reals.
 * It stops before anything else, and so before every mistake, and leaves that to the scanner.
 *
 * It is a closure because V8 compiles the arrays that one holds into its code. `| 0` saves checks for overflow.
 */
export function fastPathFor(window: Window, recorder: Recorder, keepsLetters: boolean): () => void {
  const { bytes, view } = window;
  const { words } = recorder;
  const { entries, shift } = recorder.ids;
  const chunks = new Int32Array(bytes.length >> 5);
  return () => {
    const limit = window.limit | 0;
    const room = recorder.room | 0;
    let at = window.at | 0;
    let length = recorder.length | 0;
    while (at < limit && length < room) {
      const first = bytes[at] ?? 0;
      let levels = 0;
      let digits = 1;
      let isBinary = true;
      let next = (at + 1) | 0;
      if (first === LETTER_B) {
        let word = view.getInt32(next, true);
        while ((word & ALL_BUT_LEVELS) === FOUR_ZEROS) {
          levels = (levels << 4) | nibbleOf(word);
          chunks[(next - at) >> 5] = levels;
          next = (next + 4) | 0;
          word = view.getInt32(next, true);
        }
        const rest = zeroBytesBelow((word ^ FOUR_ZEROS) & ALL_BUT_LEVELS);
        levels = (levels << rest) | (nibbleOf(word) >> (4 - rest));
        next = (next + rest) | 0;
        if (((word >> (rest << 3)) & 255) !== SPACE) {
          isBinary = false;
          while ((bytes[next] ?? 0) > SPACE) next++;
          if (bytes[next] !== SPACE) break;
        }
        digits = (next - at - 1) | 0;
        next = (next + 1) | 0;
        if (digits === 0 || next >= limit) break;
      } else if ((first | 1) === DIGIT_1) levels = first & 1;
      else if (first === NEWLINE || first === SPACE || first === RETURN) {
        at = next;
        continue;
      } else if (first === HASH) {
        let time = 0;
        for (let word; areDecimal((word = view.getInt32(next, true))); next = (next + 4) | 0)
          time = time * 10_000 + decimalOf(word);
        for (let digit; (digit = (bytes[next] ?? 0) - DIGIT_0) >>> 0 <= 9; next++) time = time * 10 + digit;
        if ((bytes[next] ?? 0) > SPACE || time > Number.MAX_SAFE_INTEGER || time <= recorder.time) break;
        recorder.time = time;
        const upper = Math.floor(time / TIME_BASE);
        words[length++] = TIME;
        words[length++] = upper;
        words[length++] = time - upper * TIME_BASE;
        at = bytes[next] === NEWLINE ? next + 1 : next;
        continue;
      } else if (first === LETTER_R) {
        while ((bytes[next] ?? 0) > SPACE) next++;
        DOUBLE[0] = quickReal(bytes, at + 1, next);
        if (Number.isNaN(DOUBLE[0]) || bytes[next++] !== SPACE || next >= limit) break;
      } else if (isDigit(first)) isBinary = false;
      else break;

      let low = view.getInt32(next, true);
      let high = 0;
      let idLength = lengthBeforeBlank(low);
      if (idLength < 4) low &= ~(-1 << (idLength << 3));
      else {
        high = view.getInt32(next + 4, true);
        const more = lengthBeforeBlank(high);
        if (more === 4) break;
        high &= ~(-1 << (more << 3));
        idLength += more;
      }
      const place = placeOf(entries, shift, low, high);
      const width = entries[(place + WIDTH) | 0] ?? 0;
      if (digits > width) break;
      const slot = entries[(place + SLOT) | 0] ?? UNWATCHED;
      if (first === LETTER_R) {
        if (slot !== UNWATCHED) length = writeReal(words, length, slot);
      } else if (isBinary && slot !== UNWATCHED && width <= NARROW) {
        words[length] = slot;
        words[(length + 1) | 0] = levels;
        words[(length + 2) | 0] = 0;
        length = (length + 3) | 0;
      } else if (!isBinary || slot !== UNWATCHED) {
        const from = first === LETTER_B ? at + 1 : at;
        const start = width <= NARROW ? length + 1 : length + 2;
        if (isBinary) packBinary(levels, chunks, digits, words, start, wordsFor(width));
        else if (keepsLetters || packDigits(bytes, from, from + digits, width, words, start)) break;
        words[length] = WIDE;
        words[start - 1] = slot;
        if (slot !== UNWATCHED) length = (start + wordsFor(width)) | 0;
      }
      next = (next + idLength) | 0;
      at = bytes[next] === NEWLINE ? (next + 1) | 0 : next;
    }
    window.at = at;
    recorder.length = length;
  };
}
