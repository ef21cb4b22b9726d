/** What the RTL and the PLC checks of the strict profile have in common. */
import type { AdapterSignature, Argument } from "../plan/adapter.js";
import { types } from "../plan/type.js";

type Arguments = Readonly<Record<string, Argument>>;

const seed: Argument = { type: types.number, default: 1, doc: "The same seed makes the same choices." };
const properties: Argument = {
  type: types.list(types.string),
  doc: 'What must always hold, as in "REQ-3: never star and delta together".',
};

export const propertyArgs: Arguments = {
  properties,
  traced: {
    type: types.bool,
    default: false,
    doc: "Fail if a property that is never put to the test is all that names a requirement.",
  },
};

export function searchArgs(runs: number): Arguments {
  return {
    properties,
    search_runs: { type: types.number, default: runs, doc: "The most random runs." },
    seed,
  };
}

export function faultArgs(faults: number): Arguments {
  return {
    min_score: {
      type: types.optional(types.scalar),
      default: 80,
      doc: "The percentage of faults that must be caught.",
    },
    max_faults: { type: types.number, default: faults, doc: "The most faults to plant." },
    seed,
  };
}

export const faultOutputs: AdapterSignature["outputs"] = {
  score: { type: types.number, doc: "The percentage of faults that were caught." },
  caught: { type: types.number, doc: "How many faults were caught." },
  survived: { type: types.number, doc: "How many were not." },
  coverage: { type: types.map(types.number), doc: "Percentages: `statement` and `branch`, or `toggle`." },
};
