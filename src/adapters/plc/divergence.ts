/** Holds two runs of one stimulus against each other. */
import { isOf, type Scalar, type Signal, type Stretch, type Trace } from "../../softplc/index.js";
import { follow } from "./pacing.js";
import { describeValue } from "./values.js";

export interface Divergence {
  readonly signal: string;
  readonly scan: number;
  readonly ours: string;
  readonly theirs: string;
}

/** Mathematical libraries differ in the last digits, and OpenPLC v3's times are often 1 ns short. */
function agree(ours: Scalar, theirs: Scalar, { type }: Signal): boolean {
  if (ours === theirs || Object.is(ours, theirs)) return true;
  const gap = Math.abs(Number(ours) - Number(theirs));
  if (isOf(type, "time", "tod", "dt")) return gap < 1000;
  return (
    isOf(type, "real") &&
    Number.isFinite(gap) &&
    gap <= Math.abs(Number(ours)) * 2 ** (type.width === 32 ? -21 : -50)
  );
}

export async function findDivergence(
  ours: Trace,
  theirs: Trace,
  watched: readonly Signal[],
  signal: AbortSignal,
): Promise<Divergence | undefined> {
  let found: Divergence | undefined;
  await follow(overlaid(ours, theirs), signal, ({ from, values }) => {
    for (const [index, each] of watched.entries()) {
      const [a = 0, b = 0] = [values[index], values[watched.length + index]];
      if (!agree(a, b, each))
        found ??= {
          signal: each.name,
          scan: from,
          ours: describeValue(a, each),
          theirs: describeValue(b, each),
        };
    }
    return found !== undefined;
  });
  return found;
}

/** One trace with the values of both, as far as `first` goes. */
function* overlaid(first: Trace, second: Trace): Generator<Stretch> {
  const others = second[Symbol.iterator]();
  let other: Stretch = { from: 0, to: 0, values: [] };
  try {
    for (const { from, to, values } of first) {
      for (let start = from; start < to; start = Math.min(to, other.to)) {
        if (other.to <= start) {
          const next = others.next();
          if (next.done) throw new Error("one trace ended before the other");
          other = next.value;
        }
        yield { from: start, to: Math.min(to, other.to), values: [...values, ...other.values] };
      }
    }
  } finally {
    others.return?.();
  }
}
