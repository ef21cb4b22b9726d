import type { BoundScenario, Signal } from "./bind.js";
import type { Difference, Trace } from "./compare.js";
import { entryAt, type Stepped } from "./steps.js";
import { formatBits, type Radix, radixOf, toBits } from "./value.js";

export const STEPS_BEFORE = 5;
export const STEPS_AFTER = 3;
const MAX_INPUTS = 8;
const MAX_VALUE_WIDTH = 10;

export interface Row {
  readonly label: string;
  readonly values: readonly string[];
  /** One bit is drawn as a line; anything else is written out. */
  readonly isLine: boolean;
}

/** The inputs and the wrong output around a difference, as lines of text. */
export function drawDifference(scenario: BoundScenario, trace: Trace, difference: Difference): string {
  const steps = stepsAround(difference.step, Math.min(scenario.lastStep, trace.steps - 1));
  const stated = (signal: Signal, label: string): Row => ({
    label,
    isLine: signal.port.width === 1,
    values: steps.map((step) => {
      const level = entryAt(signal.changes, step)?.level ?? "x";
      return level === "x"
        ? "."
        : formatBits(toBits(level, signal.port.width), radixAt(signal, difference.step));
    }),
  });
  const seen = (signal: Signal): Row => ({
    label: `${signal.port.name} actual`,
    isLine: signal.port.width === 1,
    values: steps.map((step) => {
      const bits = entryAt(trace.samples.get(signal.port.name) ?? [], step)?.bits ?? "x";
      return formatBits(bits, radixAt(signal, difference.step));
    }),
  });
  return layOut([
    { label: "cycle", values: steps.map(String), isLine: false },
    ...inputsToShow(scenario.inputs, steps).map((input) => stated(input, input.port.name)),
    ...scenario.outputs
      .filter(({ port }) => port.name === difference.signal)
      .flatMap((output) => [stated(output, `${output.port.name} expected`), seen(output)]),
    { label: "", values: steps.map((step) => (step === difference.step ? "^" : "")), isLine: false },
  ]);
}

export function stepsAround(step: number, lastStep: number): number[] {
  const first = Math.max(step - STEPS_BEFORE, 0);
  return Array.from(
    { length: Math.min(step + STEPS_AFTER, lastStep) - first + 1 },
    (_, index) => first + index,
  );
}

/** Of many, those that change in these steps are kept. */
export function inputsToShow<T extends { readonly changes: readonly Stepped[] }>(
  inputs: readonly T[],
  steps: readonly number[],
): T[] {
  const changesHere = ({ changes }: T): number =>
    Number((entryAt(changes, steps.at(-1) ?? 0)?.step ?? 0) > (steps[0] ?? 0));
  const shown = new Set(inputs.toSorted((a, b) => changesHere(b) - changesHere(a)).slice(0, MAX_INPUTS));
  return inputs.filter((input) => shown.has(input));
}

function radixAt({ changes }: Signal, step: number): Radix {
  return radixOf(entryAt(changes, step)?.cell.text ?? "");
}

export function layOut(rows: readonly Row[]): string {
  const labelWidth = Math.max(...rows.map(({ label }) => label.length));
  const width =
    Math.max(3, ...rows.flatMap(({ values }) => values.map((value) => shorten(value).length))) + 1;
  return rows
    .map(({ label, values, isLine }) => {
      const cells = values.map((value, index) =>
        isLine ? drawBit(value, values[index - 1], width) : shorten(value).padEnd(width),
      );
      return `${label.padEnd(labelWidth)}  ${cells.join("")}`.trimEnd();
    })
    .join("\n");
}

function shorten(value: string): string {
  return value.length > MAX_VALUE_WIDTH ? `…${value.slice(1 - MAX_VALUE_WIDTH)}` : value;
}

export function drawBit(value: string, previous: string | undefined, width: number): string {
  if (value === "1") return (previous === "0" ? "/" : "").padEnd(width, "‾");
  if (value === "0") return (previous === "1" ? "\\" : "").padEnd(width, "_");
  return value.repeat(width);
}
