import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { unwrittenIn } from "../../softplc/index.js";
import { outcomeOf } from "../outcome.js";
import { Hunt } from "../properties/hunt.js";
import { checkOnScenarios } from "../properties/on-scenarios.js";
import { loadProperties } from "../properties/read.js";
import { runsOf, seedOf } from "../search/settings.js";
import { placeOf } from "./program.js";
import { loadRigs, type PlcRig } from "./rig.js";

export function checkProperties(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => checkOnScenarios((await loadRigs(args, host))[0], args));
}

export function searchForViolations(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const [seed, runs] = [seedOf(args), runsOf(args)];
    const rigs = await loadRigs(args, host);
    const hunt = new Hunt(loadProperties(args, rigs[0]), host);
    for (const rig of rigs) await hunt.tryRandomRuns(rig, seed, Math.ceil(runs / rigs.length));
    if (hunt.open.length > 0) hunt.findings.push(...warnOfUndriven(rigs.at(-1) ?? rigs[0]));
    return hunt.conclude("scan");
  });
}

function warnOfUndriven({ design, reach, driven }: PlcRig): Finding[] {
  return unwrittenIn(
    design,
    reach,
    driven.map(({ place }) => place),
  ).map(({ name, span }) => ({
    severity: "warning",
    rule: "search-limited",
    message: `The search leaves ${name} as it starts. If anything outside sets it, drive it in a scenario's column that ends in ":=". If not, make it CONSTANT.`,
    ...placeOf(span),
  }));
}
