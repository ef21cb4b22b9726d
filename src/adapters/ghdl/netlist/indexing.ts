import { inputOf, type Net, UntranslatableError } from "./graph.js";
import { type Scope, select } from "./syntax.js";

/** One index of an array. It moves the selected bits by `step`, and runs from 0 to `last`. */
export interface Dimension {
  readonly index: Net;
  readonly step: number;
  readonly last: number;
}

export function dimensionsOf({ gate }: Net): Dimension[] {
  if (gate.kind === "addidx") return gate.inputs.flatMap(dimensionsOf);
  const [step, last] = gate.parameters;
  if (gate.kind !== "memidx" || step === undefined || last === undefined)
    throw new UntranslatableError("GHDL computes an index in a way that is not understood.", gate.place);
  const index = inputOf(gate, 0);
  return [{ index, step, last: Math.min(last, 2 ** index.width - 1) }];
}

/** A tree of multiplexers. An index out of range, which is an error in VHDL, reads some other element. */
export function readIndexed({ gate, width }: Net, scope: Scope): string {
  const array = inputOf(gate, 0);
  const pick = (dimensions: readonly Dimension[], offset: number): string => {
    const [outer, ...inner] = dimensions;
    if (!outer) return select(scope.wire(array), array.width, offset, width);
    const { index, step, last } = outer;
    const branch = (first: number, bit: number): string => {
      if (bit < 0) return pick(inner, offset + first * step);
      const low = branch(first, bit - 1);
      if (first + 2 ** bit > last) return low;
      return `{${select(scope.wire(index), index.width, bit, 1)} ? ${branch(first + 2 ** bit, bit - 1)} : ${low}}`;
    };
    return branch(0, index.width - 1);
  };
  return pick(dimensionsOf(inputOf(gate, 1)), gate.parameters[0] ?? 0);
}

/** Each stretch of bits gets its own condition, which Yosys can turn into a register's enable. */
export function writeIndexed({ gate, width }: Net, scope: Scope): string {
  const data = inputOf(gate, 1);
  if (data.width === 0) return scope.value(inputOf(gate, 0));
  let targets = [
    { offset: gate.parameters[0] ?? 0, when: gate.inputs.slice(3).map((net) => scope.wire(net)) },
  ];
  for (const { index, step, last } of dimensionsOf(inputOf(gate, 2))) {
    if (index.width === 0) continue;
    targets = targets.flatMap(({ offset, when }) =>
      Array.from({ length: last + 1 }, (_, at) => ({
        offset: offset + at * step,
        when: [...when, `${scope.wire(index)} == ${index.width}'d${at}`],
      })),
    );
  }
  if (targets.some(({ offset }) => offset + data.width > width))
    throw new UntranslatableError("GHDL writes beyond the end of an array.", gate.place);
  const edges = new Set([0, width, ...targets.flatMap(({ offset }) => [offset, offset + data.width])]);
  const starts = [...edges].sort((a, b) => b - a);
  const stretches = starts.slice(1).map((start, above) => {
    const length = (starts[above] ?? width) - start;
    const choices = targets
      .filter(({ offset }) => offset <= start && start < offset + data.width)
      .map(({ offset, when }) => {
        const part = select(scope.wire(data), data.width, start - offset, length);
        return `${when.join(" && ") || "1'b1"} ? ${part} : `;
      });
    return choices.join("") + select(scope.wire(inputOf(gate, 0)), width, start, length);
  });
  return `{${stretches.join(", ")}}`;
}
