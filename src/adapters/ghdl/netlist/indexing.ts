import { type Gate, inputOf, isSamePlace, type Net, UntranslatableError } from "./graph.js";
import { type Scope, select } from "./syntax.js";

/** One index of an array. It runs from 0 to `last`, and moves the selected bits by `base + index * step`. */
export interface Dimension {
  readonly index: Net;
  readonly base: number;
  readonly step: number;
  readonly last: number;
}

export function dimensionsOf({ gate }: Net, arrayWidth = 0): Dimension[] {
  if (gate.kind === "addidx") return gate.inputs.flatMap((input) => dimensionsOf(input, arrayWidth));
  const [step, last] = gate.parameters;
  if (gate.kind !== "memidx" || step === undefined || last === undefined)
    throw new UntranslatableError("GHDL computes an index in a way that is not understood.", gate.place);
  const index = inputOf(gate, 0);
  const count = 2 ** index.width;
  const mayOverflow = last >= count - 1 && count * step < arrayWidth;
  return [
    (mayOverflow && unwrapped(gate, step)) || { index, base: 0, step, last: Math.min(last, count - 1) },
  ];
}

/** Older GHDLs add the 2 of `v(n + 4 downto n + 2)` in as few bits as `n` has, so that the sum wraps. */
function unwrapped(scaling: Gate, step: number): Dimension | undefined {
  const { kind, place, inputs } = inputOf(scaling, 0).gate;
  const [index, bias] = kind === "sub" ? inputs.toReversed() : inputs;
  const isOfSlice = isSamePlace(place, scaling.place);
  if (!isOfSlice || !/^(?:add|sub)$/.test(kind) || bias?.gate.integer === undefined) return undefined;
  if (!index || /^(?:utrunc|sextend)$/.test(index.gate.kind)) return undefined;
  return {
    index,
    base: bias.gate.integer * step,
    step: kind === "sub" ? -step : step,
    last: 2 ** index.width - 1,
  };
}

/** A tree of multiplexers. An index out of range, which is an error in VHDL, reads some other element. */
export function readIndexed({ gate, width }: Net, scope: Scope): string {
  const array = inputOf(gate, 0);
  const pick = (dimensions: readonly Dimension[], offset: number): string | undefined => {
    const [outer, ...inner] = dimensions;
    if (!outer)
      return fits(offset, width, array) ? select(scope.wire(array), array.width, offset, width) : undefined;
    const { index, base, step, last } = outer;
    const branch = (first: number, bit: number): string | undefined => {
      if (first > last) return undefined;
      if (bit < 0) return pick(inner, offset + base + first * step);
      const [low, high] = [branch(first, bit - 1), branch(first + 2 ** bit, bit - 1)];
      return low && high
        ? `{${select(scope.wire(index), index.width, bit, 1)} ? ${high} : ${low}}`
        : (low ?? high);
    };
    return branch(0, index.width - 1);
  };
  const tree = pick(dimensionsOf(inputOf(gate, 1), array.width), gate.parameters[0] ?? 0);
  if (!tree) throw new UntranslatableError("An index is always out of range.", gate.place);
  return tree;
}

/** Each stretch of bits gets its own condition, which Yosys can turn into a register's enable. */
export function writeIndexed({ gate, width }: Net, scope: Scope): string {
  const [array, data] = [inputOf(gate, 0), inputOf(gate, 1)];
  if (data.width === 0) return scope.value(array);
  let targets = [
    { offset: gate.parameters[0] ?? 0, when: gate.inputs.slice(3).map((net) => scope.wire(net)) },
  ];
  for (const { index, base, step, last } of dimensionsOf(inputOf(gate, 2), width)) {
    targets = targets.flatMap(({ offset, when }) =>
      Array.from({ length: last + 1 }, (_, at) => ({
        offset: offset + base + at * step,
        when: [...when, `${scope.wire(index)} == ${index.width || 1}'d${at}`],
      })),
    );
  }
  targets = targets.filter(({ offset }) => fits(offset, data.width, array));
  const edges = new Set([0, width, ...targets.flatMap(({ offset }) => [offset, offset + data.width])]);
  const starts = [...edges].sort((a, b) => b - a);
  const stretches = starts.slice(1).map((start, above) => {
    const length = (starts[above] ?? width) - start;
    const choices = targets
      .filter(({ offset }) => offset <= start && start < offset + data.width)
      .map(
        ({ offset, when }) =>
          `${when.join(" && ")} ? ${select(scope.wire(data), data.width, start - offset, length)} : `,
      );
    return choices.join("") + select(scope.wire(array), width, start, length);
  });
  return `{${stretches.join(", ")}}`;
}

function fits(offset: number, width: number, array: Net): boolean {
  return offset >= 0 && offset + width <= array.width;
}
