import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";

export async function lint(_args: ValueRecord, _host: AdapterHost): Promise<AdapterOutcome> {
  return { verdict: "error", summary: "not available", findings: [], compared: 0, read: [], outputs: {} };
}
