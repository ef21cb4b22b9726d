/** What generated programs call for numbers and arrays. */
import { grouped, MAX_WORK_PER_SCAN } from "../limits.js";
import { Stop } from "./stop.js";

const LEAST_DINT = -(2 ** 31);
const LEAST_LINT = -(2n ** 63n);

function byZero(site: number): never {
  throw new Stop("division-by-zero", site, "Division by zero");
}

/** The processor traps on this as it does on a zero. */
function overflow(site: number): never {
  throw new Stop("division-overflow", site, "The lowest integer divided by -1, which stops the controller");
}

export function divideReal(a: number, b: number, site: number): number {
  return b === 0 ? byZero(site) : a / b;
}

export function divide(a: number, b: number, site: number): number {
  return b === 0 ? byZero(site) : b === -1 && a === LEAST_DINT ? overflow(site) : a / b;
}

export function divideLong(a: bigint, b: bigint, site: number): bigint {
  return b === 0n ? byZero(site) : b === -1n && a === LEAST_LINT ? overflow(site) : a / b;
}

/** The standard makes `MOD 0` zero. */
export function remainder(a: number, b: number, site: number): number {
  return b === 0 ? 0 : b === -1 && a === LEAST_DINT ? overflow(site) : a % b;
}

export function remainderLong(a: bigint, b: bigint, site: number): bigint {
  return b === 0n ? 0n : b === -1n && a === LEAST_LINT ? overflow(site) : a % b;
}

/** C gives 1 for these, where JavaScript gives NaN. */
export function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

export function toBcd(value: bigint): bigint {
  return BigInt(`0x${value}`);
}

export function fromBcd(value: bigint): bigint {
  return BigInt(value.toString(16));
}

export function offsetOf(index: number, low: number, high: number, array: string, site: number): number {
  if (index >= low && index <= high) return index - low;
  throw new Stop(
    "index-out-of-range",
    site,
    `The index ${index} is outside \`${array}\`, which has ${low}..${high}`,
  );
}

export function elements(runs: readonly (readonly [count: number, make: () => unknown])[]): unknown[] {
  const all: unknown[] = [];
  for (const [count, make] of runs) for (let made = 0; made < count; made++) all.push(make());
  return all;
}

export function endless(site: number): never {
  throw new Stop(
    "endless-scan",
    site,
    `The scan does not end: this ran more than ${grouped(MAX_WORK_PER_SCAN)} statements`,
  );
}
