/** All the names that a generated program sees. */
import type { Scalar } from "../model/types.js";
import * as defects from "./defects.js";
import * as numbers from "./numbers.js";
import * as text from "./text.js";
import * as times from "./times.js";

export interface Listener {
  /** Something doubtful happened, and the run goes on. */
  readonly warn: (site: number, message: string) => void;
  /** OpenPLC v3 computed something else than the standard asks for. */
  readonly deviate: (site: number) => void;
}

export function supportFor({ warn, deviate }: Listener): Record<string, unknown> {
  const unfit = (value: number, site: number): number => {
    warn(site, `${value} does not fit the integer, so the result depends on the processor`);
    return 0;
  };
  return {
    ...numbers,
    ...text,
    ...times,
    ...defects,
    deviate(site: number, exact: Scalar, onTarget: Scalar): Scalar {
      if (exact !== onTarget) deviate(site);
      return onTarget;
    },
    caution(site: number, reason: string): true {
      warn(site, `${reason}, so the result is zero or empty`);
      return true;
    },
    clamp(value: number, low: number, high: number, site: number): number {
      if (value >= low && value <= high) return value;
      warn(site, `${value} is outside ${low}..${high}, and was held to that range`);
      return value < low ? low : high;
    },
    watchRange(value: number, low: number, high: number, site: number): number {
      if (value < low || value > high)
        warn(site, `${value} is outside ${low}..${high}, but OpenPLC v3 stores it`);
      return value;
    },
    truncate(value: number, low: number, high: number, site: number): number {
      if (value > low - 1 && value < high + 1) return Math.trunc(value);
      return unfit(value, site) + (Math.abs(value) < 2 ** 31 ? Math.trunc(value) : low);
    },
    roundToEven(value: number, site: number): number {
      if (!(Math.abs(value) < 2 ** 63)) return unfit(value, site) - 2 ** 63;
      const moved = value + (value >= 0 ? 0.5 : -0.5);
      return moved % 1 === 0 ? Math.trunc(moved / 2) * 2 : Math.trunc(moved);
    },
  };
}
