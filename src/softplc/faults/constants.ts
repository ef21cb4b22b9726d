import { boundsOf, isOf, WHOLE, wholeValue, type Scalar, type Type } from "../model/types.js";
import { writeDuration } from "../syntax/literals.js";

export interface Neighbour {
  readonly value: Scalar;
  readonly text: string;
}

/** A fifth is more than a scenario's tolerance should hide. */
const SHARE = 5;

/** Wrong values for a constant. `period` is the time of a scan in nanoseconds. */
export function neighboursOf(value: Scalar, type: Type, period: bigint): Neighbour[] {
  if (type.kind === "enum") {
    const next = (Number(value) + 1) % type.values.length;
    return next === value ? [] : [{ value: next, text: type.values[next] ?? "" }];
  }
  if (isOf(type, "bool")) return [{ value: !value, text: value ? "FALSE" : "TRUE" }];
  if (isOf(type, ...WHOLE)) {
    const { low, high } = type.subrange ?? boundsOf(type);
    return [BigInt(value) + 1n, BigInt(value) - 1n]
      .filter((each) => each >= low && each <= high)
      .map((each) => ({ value: wholeValue(each, type), text: String(each) }));
  }
  if (isOf(type, "real")) {
    const other = Number((Number(value) + (Number(value) / SHARE || 1)).toPrecision(6));
    return [
      {
        value: type.width === 32 ? Math.fround(other) : other,
        text: String(other).replace(/^-?\d+$/, "$&.0"),
      },
    ];
  }
  if (!isOf(type, "time")) return [];
  const step = Math.max(1, Math.ceil(Math.abs(Number(value)) / SHARE / Number(period))) * Number(period);
  return [Number(value) + step, Number(value) - step]
    .filter((each) => each >= 0)
    .map((each) => ({ value: each, text: `T#${writeDuration(BigInt(Math.round(each)))}` }));
}
