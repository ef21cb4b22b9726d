/** OpenPLC v3 works out a time literal in 80-bit floating point and then truncates, so T#1300ms is 1 ns short. */
import { DAY, SECOND, type TimeLiteral } from "../syntax/literals.js";

/** Numbers here are multiples of 2^-160, which is far finer than 80-bit floating point near a nanosecond. */
const POINT = 160n;

function rounded(value: bigint): bigint {
  const excess = BigInt(value.toString(2).length - 64);
  if (excess <= 0n) return value;
  const isOdd = (value >> excess) & 1n;
  return ((value + (1n << (excess - 1n)) - 1n + isOdd) >> excess) << excess;
}

function fixed(amount = "0"): bigint {
  return BigInt(Math.trunc(Math.min(Number(amount), 1e30) * 2 ** Number(POINT)));
}

export function timeOnTarget({ kind, nanoseconds, amounts }: TimeLiteral): bigint {
  const { d, h, m, s, ms, us, ns } = amounts;
  if (us !== undefined || ns !== undefined) return nanoseconds;
  const carry = (total: bigint, factor: bigint, amount?: string): bigint =>
    rounded(rounded(total * factor) + fixed(amount));
  const seconds = rounded(carry(carry(carry(fixed(d), 24n, h), 60n, m), 60n, s) + rounded(fixed(ms) / 1000n));
  const whole = seconds >> POINT;
  const written = whole * SECOND + (rounded((seconds - (whole << POINT)) * SECOND) >> POINT);
  if (kind === "time") return nanoseconds < 0n ? -written : written;
  return nanoseconds - (((nanoseconds % DAY) + DAY) % DAY) + written;
}
