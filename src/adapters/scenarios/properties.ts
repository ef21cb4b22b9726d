import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { BoundedSearch } from "../formal/bounded.js";
import { Hunt } from "../properties/hunt.js";
import { checkOnScenarios } from "../properties/on-scenarios.js";
import { loadProperties } from "../properties/read.js";
import { Stage, withStage } from "../rtl/stage.js";
import { runsOf, seedOf, wholeArgument } from "../search/settings.js";
import { loadRig } from "./rig.js";

const MAX_DEPTH = 1000;

export function checkProperties(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => checkOnScenarios(await loadRig(args, stage), args));
}

export function searchForViolations(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const [depth, seed, runs] = [
      wholeArgument(args, "search_depth", 0, MAX_DEPTH),
      seedOf(args),
      runsOf(args),
    ];
    const rig = await loadRig(args, stage);
    const hunt = new Hunt(rig, loadProperties(args, rig), host);
    const bounded =
      depth > 0
        ? await BoundedSearch.open(hunt, rig, depth, args, new Stage(host, stage.files, "formal"))
        : undefined;
    const shown = await bounded?.findViolations();
    const random = hunt.open.length > 0 ? await hunt.tryRandomRuns(seed, runs) : "";
    await bounded?.fireTriggers();
    return hunt.conclude(shown === undefined ? random : `${shown}, nor in ${random}`);
  });
}
