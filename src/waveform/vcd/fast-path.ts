import { nibbleOf, packBinary } from "./digits.js";
import { lengthBeforeBlank, NO_CODE, zeroBytesBelow } from "./ids.js";
import type { Recorder } from "./recorder.js";
import { TIME, TIME_BASE, UNWATCHED, wordsFor } from "./records.js";
import { NEWLINE, SPACE } from "./source.js";
import type { Window } from "./window.js";

const [RETURN, HASH, DIGIT_0, DIGIT_1, LETTER_B] = [13, 35, 48, 49, 98];

/**
 * Records what nearly all of a dump is: rising timestamps, and changes to values of only 0 and 1.
 * It stops before anything else, and so before every mistake, and leaves that to the scanner.
 */
export function scanPlainChanges(window: Window, recorder: Recorder): void {
  const { bytes, view, limit } = window;
  const { ids, slots, widths, words, room } = recorder;
  let { at } = window;
  let { length } = recorder;
  while (at < limit && length < room) {
    const first = bytes[at] ?? 0;
    let levels = first & 1;
    let digits = 1;
    let next = at + 1;
    if (first === LETTER_B) {
      levels = 0;
      let word = view.getInt32(next, true);
      while ((word & 0xfefefefe) === 0x30303030) {
        levels = (levels << 4) | nibbleOf(word);
        next += 4;
        word = view.getInt32(next, true);
      }
      const rest = zeroBytesBelow((word ^ 0x30303030) & 0xfefefefe);
      levels = (levels << rest) | (nibbleOf(word) >> (4 - rest));
      next += rest;
      digits = next - at - 1;
      if (bytes[next++] !== SPACE || digits === 0 || next >= limit) break;
    } else if ((first | 1) !== DIGIT_1) {
      if (first === NEWLINE || first === SPACE || first === RETURN) {
        at++;
        continue;
      }
      if (first !== HASH) break;
      let time = 0;
      for (let digit; (digit = (bytes[next] ?? 0) - DIGIT_0) >>> 0 <= 9; next++) time = time * 10 + digit;
      const isPlain = (bytes[next] ?? 0) <= SPACE && time <= Number.MAX_SAFE_INTEGER;
      if (!isPlain || time <= recorder.time) break;
      recorder.time = time;
      const upper = Math.floor(time / TIME_BASE);
      words[length++] = TIME;
      words[length++] = upper;
      words[length++] = time - upper * TIME_BASE;
      at = bytes[next] === NEWLINE ? next + 1 : next;
      continue;
    }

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
    const code = ids.find(low, high);
    if (code === NO_CODE) break;
    const width = widths[code] ?? 0;
    if (digits > width) break;
    const slot = slots[code] ?? UNWATCHED;
    if (slot !== UNWATCHED) {
      words[length++] = slot;
      if (width <= 32) {
        words[length++] = levels;
        words[length++] = 0;
      } else {
        const from = first === LETTER_B ? at + 1 : at;
        packBinary(view, from, from + digits, width, words, length);
        length += wordsFor(width);
      }
    }
    next += idLength;
    at = bytes[next] === NEWLINE ? next + 1 : next;
  }
  window.at = at;
  recorder.length = length;
}
