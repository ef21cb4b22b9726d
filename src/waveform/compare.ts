import type { BoundScenario, Signal } from "./bind.js";
import type { Place } from "./scenario.js";
import { entryAt, indexAt } from "./steps.js";
import { formatBits, radixOf, toBits } from "./value.js";

/** What an output showed from `step` until its next sample, in the form of `toBits`. */
export interface Sample {
  readonly step: number;
  readonly bits: string;
}

export interface Trace {
  /** How many steps were run. */
  readonly steps: number;
  readonly samples: ReadonlyMap<string, readonly Sample[]>;
}

export interface Difference {
  readonly signal: string;
  readonly step: number;
  readonly expected: string;
  readonly actual: string;
  /** The cell that states the expected value. */
  readonly place: Place;
}

export interface Comparison {
  /** One for each output in each step where a value was expected, up to the output's first difference. */
  readonly compared: number;
  /** The first difference of each output, earliest first. */
  readonly differences: readonly Difference[];
  /** A trace that ends early is no match, even with no difference. */
  readonly matches: boolean;
}

export function compareTrace(scenario: BoundScenario, trace: Trace): Comparison {
  const steps = Math.min(trace.steps, scenario.lastStep + 1);
  const results = scenario.outputs.map((signal) =>
    compareSignal(signal, trace.samples.get(signal.port.name) ?? [], steps),
  );
  const compared = results.reduce((sum, result) => sum + result.compared, 0);
  const differences = results.flatMap(({ difference }) => difference ?? []).sort((a, b) => a.step - b.step);
  const matches = compared > 0 && differences.length === 0 && steps > scenario.lastStep;
  return { compared, differences, matches };
}

function compareSignal(
  { port, changes }: Signal,
  samples: readonly Sample[],
  steps: number,
): { compared: number; difference?: Difference } {
  let compared = 0;
  for (const [index, { step: start, level, cell }] of changes.entries()) {
    const end = Math.min(changes[index + 1]?.step ?? steps, steps);
    if (level === "x" || start >= end) continue;
    const expected = toBits(level, port.width);
    for (let step = start; step < end; step = samples[indexAt(samples, step) + 1]?.step ?? end) {
      const actual = entryAt(samples, step)?.bits ?? toBits("x", port.width);
      if (actual === expected) continue;
      const difference = {
        signal: port.name,
        step,
        expected: formatLike(cell.text, expected),
        actual: formatLike(cell.text, actual),
        place: { line: cell.line, column: cell.column },
      };
      return { compared: compared + step - start + 1, difference };
    }
    compared += end - start;
  }
  return { compared };
}

function formatLike(written: string, bits: string): string {
  return /^-\d+$/.test(written) && /^[01]+$/.test(bits)
    ? String(BigInt.asIntN(bits.length, BigInt(`0b${bits}`)))
    : formatBits(bits, radixOf(written));
}
