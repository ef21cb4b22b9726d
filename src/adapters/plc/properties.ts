import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { outcomeOf } from "../outcome.js";
import { Hunt } from "../properties/hunt.js";
import { checkOnScenarios } from "../properties/on-scenarios.js";
import { loadProperties } from "../properties/read.js";
import { runsOf, seedOf } from "../search/settings.js";
import { loadRig } from "./rig.js";

export function checkProperties(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => checkOnScenarios(await loadRig(args, host), args));
}

export function searchForViolations(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const rig = await loadRig(args, host);
    const hunt = new Hunt(rig, loadProperties(args, rig), host);
    return hunt.conclude(await hunt.tryRandomRuns(seedOf(args), runsOf(args)));
  });
}
