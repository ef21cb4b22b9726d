import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { BoundedSearch } from "../formal/bounded.js";
import { Hunt } from "../properties/hunt.js";
import { checkOnScenarios } from "../properties/on-scenarios.js";
import { loadProperties } from "../properties/read.js";
import { Stage, withStage } from "../rtl/stage.js";
import { runsOf, seedOf, wholeArgument } from "../search/settings.js";
import { loadRigs } from "./rig.js";

const MAX_DEPTH = 1000;

export function checkProperties(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => checkOnScenarios((await loadRigs(args, stage))[0], args));
}

export function searchForViolations(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const [depth, seed, runs] = [
      wholeArgument(args, "search_depth", 0, MAX_DEPTH),
      seedOf(args),
      runsOf(args),
    ];
    const rigs = await loadRigs(args, stage);
    const hunt = new Hunt(loadProperties(args, rigs[0]), host);
    const shown: (string | undefined)[] = [];
    for (const rig of rigs) {
      const own = new Stage(host, stage.files, `formal-${rig.edge}`);
      const bounded = depth > 0 ? await BoundedSearch.open(hunt, rig, depth, args, own) : undefined;
      shown.push(await bounded?.findViolations());
      await hunt.tryRandomRuns(rig, seed, runs);
      await bounded?.fireTriggers();
    }
    return hunt.conclude(rigs[0].noun, shown.includes(undefined) ? undefined : shown[0]);
  });
}
