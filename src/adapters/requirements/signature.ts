import type { AdapterSignature } from "../../plan/adapter.js";
import { types } from "../../plan/type.js";
import { bench } from "../rtl/signatures.js";
import { MINUTE_MS } from "../signatures.js";

export const requirementsCovered: AdapterSignature = {
  name: "requirements.covered",
  kind: "check",
  doc: "Fails on each requirement of a table that no scenario, bench, property or `covers` names.",
  args: {
    table: { type: types.optional(types.glob), doc: "The requirements: one CSV or `.xlsx` file." },
    scenarios: {
      type: types.list(types.glob),
      default: [],
      doc: "The scenarios that the workflow runs. Only their titles count here.",
    },
    benches: {
      type: types.list(bench),
      default: [],
      doc: "The benches that the workflow runs. Only their `covers` count here.",
    },
    properties: {
      type: types.list(types.string),
      default: [],
      omittedIfEmpty: true,
      doc: "The safety properties that the workflow checks. Only their ids count here.",
    },
  },
  outputs: {},
  timeoutMs: 5 * MINUTE_MS,
  takesCovers: true,
};
