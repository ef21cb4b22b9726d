const DIGIT_0 = 48;
const MINUS = 45;
const POINT = 46;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * Reads a plain decimal with no string. Its digits and the power of ten are both exact as doubles, so one division
 * rounds as `Number` does. Gives NaN for any other text.
 */
export function quickReal(bytes: Uint8Array, from: number, to: number): number {
  const start = bytes[from] === MINUS ? from + 1 : from;
  let digits = 0;
  let point = to - 1;
  for (let at = start; at < to; at++) {
    const digit = (bytes[at] ?? 0) - DIGIT_0;
    if (digit >>> 0 <= 9) digits = digits * 10 + digit;
    else if (bytes[at] === POINT && point === to - 1 && at > start && at < to - 1) point = at;
    else return NaN;
  }
  const places = to - 1 - point;
  if (start === to || digits > Number.MAX_SAFE_INTEGER || places >= POWERS_OF_TEN.length) return NaN;
  return (start === from ? digits : -digits) / (POWERS_OF_TEN[places] ?? NaN);
}
