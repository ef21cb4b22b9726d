/** Which input resets a design. Before that, a register with no initial value is unknown. */
import { toWords, type ValueRecord } from "../../plan/value.js";
import type { BoundScenario, Port } from "../../waveform/index.js";
import { invalidCall } from "../outcome.js";
import { spellingOf } from "./clocking.js";

export interface Reset {
  readonly port: Port;
  readonly level: bigint;
}

const NAME = /rst|reset/i;
/** `burst` and `first` are no resets. */
const OTHER_WORD = /[iuo]rst|preset/i;
const LOW_ACTIVE = /(?:rst|reset)_?(?:[nbl]|ni|n_i|n_in)$|(?:^|_)[as]?n_?(?:rst|reset)/i;

/** The one that `reset` names, or else the likeliest by its name among those with which a scenario begins. */
export function findReset(
  args: ValueRecord,
  inputs: readonly Port[],
  scenarios: readonly BoundScenario[],
): Reset | undefined {
  const bits = inputs.filter(({ width, drives }) => width === 1 && !drives);
  const [given] = toWords(args["reset"] ?? null);
  if (given !== undefined) {
    const [, negation, name = ""] = /^\s*(not\s+|[!~]\s*)?(.*?)\s*$/is.exec(given) ?? [];
    const spelling = spellingOf(
      name,
      bits.map((port) => port.name),
    );
    const port = bits.find((each) => each.name === spelling);
    if (!port)
      throw invalidCall(
        `The reset ${JSON.stringify(name)} is not a one-bit input. Write it like "rst" or "not rst_n".`,
      );
    return { port, level: negation ? 0n : 1n };
  }
  const resets = bits
    .filter(({ name }) => NAME.test(name) && (!OTHER_WORD.test(name) || /^p?resetn$/i.test(name)))
    .map((port) => ({ port, level: LOW_ACTIVE.test(port.name) ? 0n : 1n }));
  const uses = (reset: Reset): number =>
    scenarios.filter((scenario) => firstResetIn(scenario, reset) > 0).length;
  return resets.filter((reset) => uses(reset) > 0).sort((a, b) => uses(b) - uses(a))[0];
}

/** For how many steps a scenario begins in reset. */
export function firstResetIn({ inputs, lastStep }: BoundScenario, reset: Reset | undefined): number {
  const changes = inputs.find(({ port }) => port === reset?.port)?.changes;
  return changes ? (changes.find(({ level }) => level !== reset?.level)?.step ?? lastStep + 1) : 0;
}
