/** A count of ticks. It is a number wherever a number is exact, so `===` and `<` work on any two. */
export type Time = number | bigint;

const MAX_EXACT = BigInt(Number.MAX_SAFE_INTEGER);

/** Lengths of time are counted in the finest unit. */
const UNITS = new Map(
  ["s", "ms", "us", "ns", "ps", "fs", "as", "zs"].map((unit, index) => [unit, 1000n ** BigInt(7 - index)]),
);

export const NANOSECOND = 1000n ** 4n;

export function toTime(ticks: bigint): Time {
  return ticks <= MAX_EXACT ? Number(ticks) : ticks;
}

export function plus(a: Time, b: Time): Time {
  if (typeof a === "number" && typeof b === "number" && a + b <= Number.MAX_SAFE_INTEGER) return a + b;
  return BigInt(a) + BigInt(b);
}

export function times(a: Time, b: Time): Time {
  if (typeof a === "number" && typeof b === "number" && a * b <= Number.MAX_SAFE_INTEGER) return a * b;
  return toTime(BigInt(a) * BigInt(b));
}

/** Reads a length such as `10ns` or `1.5 us`. */
export function parseLength(text: string): bigint | undefined {
  const [, whole, fraction = "", unit = ""] =
    /^(\d{1,40})(?:\.(\d{1,40}))? *(\S?s)(?:ec)?$/i.exec(text) ?? [];
  const size = UNITS.get(unit.toLowerCase().replace(/[µμ]/, "u"));
  if (whole === undefined || size === undefined) return undefined;
  const scaled = BigInt(whole + fraction) * size;
  const divisor = 10n ** BigInt(fraction.length);
  return scaled % divisor === 0n ? scaled / divisor : undefined;
}

/** In the largest unit that leaves a whole number, as a `$timescale` needs it. */
export function wholeLength(length: bigint): string {
  const [unit, size] = [...UNITS].find(([, each]) => length % each === 0n) ?? ["zs", 1n];
  return `${length / size}${unit}`;
}

/** Exact, in the largest unit that leaves at most three decimals. */
export function readableLength(length: bigint): string {
  const [unit, size] = [...UNITS].find(([, each]) => length >= each && (length * 1000n) % each === 0n) ?? [];
  return size === undefined ? "0s" : `${quotient(length, size)}${unit}`;
}

/** A decimal, which is exact unless it would never end. */
export function quotient(dividend: bigint, divisor: bigint): string {
  const places = String(divisor).length + 3;
  const fraction = String(((dividend % divisor) * 10n ** BigInt(places)) / divisor).padStart(places, "0");
  return `${dividend / divisor}.${fraction}`.replace(/\.?0*$/, "");
}

export function commonDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? a : commonDivisor(b, a % b);
}
