/** Which inputs reset a design. Before that, a register with no initial value is unknown. */
import { toWords, type ValueRecord } from "../../plan/value.js";
import type { BoundScenario, Port } from "../../waveform/index.js";
import { invalidCall } from "../outcome.js";
import { spellingOf } from "./clocking.js";

/** Each with the level at which it is active. */
export type Resets = ReadonlyMap<Port, bigint>;

const NAME = /rst|reset/i;
/** `burst` and `first` are no resets, though APB's `presetn` is. */
const OTHER_WORD = /(?:bu|fi|wo)rst|preset(?!_?n$)/i;
const LOW_ACTIVE = /(?:rst|reset)_?(?:[nbl]|ni)(?:_|$)|(?:^|_)[as]?n_?(?:rst|reset)/i;

/** Those that `reset` names, or else those with such a name that a scenario begins with and then releases. */
export function findResets(
  args: ValueRecord,
  inputs: readonly Port[],
  scenarios: readonly BoundScenario[],
): Resets {
  const bits = inputs.filter(({ width, drives }) => width === 1 && !drives);
  const [given] = toWords(args["reset"] ?? null);
  if (given !== undefined)
    return new Map(given.split(/,|\s+and\s+/i).map((written) => readReset(written, bits)));
  const named = bits
    .filter(({ name }) => NAME.test(name) && !OTHER_WORD.test(name))
    .map((port) => [port, LOW_ACTIVE.test(port.name) ? 0n : 1n] as const);
  return new Map(
    named.filter((reset) =>
      scenarios.some((scenario) => firstResetIn(scenario, new Map([reset]), false) > 0),
    ),
  );
}

function readReset(written: string, bits: readonly Port[]): [Port, bigint] {
  const [, negation, name = ""] = /^\s*(not\s+|[!~]\s*)?(.*?)\s*$/is.exec(written) ?? [];
  const spelling = spellingOf(
    name,
    bits.map((port) => port.name),
  );
  const port = bits.find((each) => each.name === spelling);
  if (port) return [port, negation ? 0n : 1n];
  throw invalidCall(
    `The reset ${JSON.stringify(name)} is not a one-bit input. Write it like "rst", or "rst and not bus_rst_n".`,
  );
}

/** For how many steps a scenario begins in any reset. One that it never releases counts only with `toTheEnd`. */
export function firstResetIn({ inputs, lastStep }: BoundScenario, resets: Resets, toTheEnd: boolean): number {
  const releases = inputs
    .filter(({ port }) => resets.has(port))
    .map(
      ({ port, changes }) =>
        changes.find(({ level }) => level !== resets.get(port))?.step ?? (toTheEnd ? lastStep + 1 : 0),
    );
  return Math.max(0, ...releases);
}
