import { type Graph, GraphBuilder } from "./aiger.js";

/** Inputs that are held at these levels in the first cycle. If there are any, no output is compared in it. */
export type FirstResets = ReadonlyMap<number, number>;

/**
 * Copies of a graph on the same inputs. `switches` are inputs that are off in all but one copy each, if they are among `tried`.
 * Each of those gets an output, which is high where any output of its copy differs from that of the copy with none on.
 */
export function miterOf(
  { inputs, latches, outputs, gates }: Graph,
  switches: ReadonlySet<number>,
  tried: readonly number[],
  resets: FirstResets,
): Buffer {
  const latchCount = (tried.length + 1) * latches.length;
  const builder = new GraphBuilder(inputs.length, latchCount + 1);
  const hasStarted = builder.latch(latchCount);
  const copies = [undefined, ...tried].map((on, copy) => {
    const literals: number[] = [0];
    const of = (literal: number): number => (literals[literal >> 1] ?? 0) ^ (literal & 1);
    for (const [index, literal] of inputs.entries()) {
      const free = builder.input(index);
      const level = resets.get(index);
      const given = level === undefined ? free : builder.and(free ^ level, hasStarted) ^ level;
      literals[literal >> 1] = switches.has(index) ? Number(index === on) : given;
    }
    for (const [index, { now, startsHigh }] of latches.entries())
      literals[now >> 1] = builder.latch(copy * latches.length + index) ^ Number(startsHigh);
    for (const [result, left, right] of gates) literals[result >> 1] = builder.and(of(left), of(right));
    return {
      next: latches.map(({ next, startsHigh }) => of(next) ^ Number(startsHigh)),
      outputs: outputs.map(of),
    };
  });
  const [sound, ...others] = copies;
  const differences = others.map((other) =>
    other.outputs.reduce(
      (any, output, index) => builder.or(any, builder.differ(output, sound?.outputs[index] ?? 0)),
      0,
    ),
  );
  return builder.write(
    [...copies.flatMap(({ next }) => next), 1],
    differences.map((differs) => (resets.size > 0 ? builder.and(differs, hasStarted) : differs)),
  );
}
