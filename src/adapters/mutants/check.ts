/** Plants faults in RTL, and runs the scenarios and then the benches against each. */
import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { isList, type ValueRecord } from "../../plan/value.js";
import { minScoreOf, noBaseline, score, type Trials } from "../faults/score.js";
import { modelOf } from "../formal/model.js";
import { invalidCall } from "../outcome.js";
import { Stage, withStage } from "../rtl/stage.js";
import { loadRig } from "../scenarios/rig.js";
import { seedOf } from "../search/settings.js";
import { runBenchesOn } from "./benches.js";
import { compareWithSound } from "./equivalence.js";
import { type Faults, listFaults, WAY_OUT } from "./list.js";
import { Names } from "./names.js";
import { Selector } from "./selector.js";
import { Suggestions } from "./suggest.js";
import { Toggles } from "./toggles.js";

export function injectFaults(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const minScore = minScoreOf(args);
    return score(await runTrials(args, stage), minScore);
  });
}

async function runTrials(args: ValueRecord, stage: Stage): Promise<Trials> {
  const { host, files } = stage;
  const [hasScenarios, hasBenches] = [args["scenarios"], args["benches"]].map(
    (list) => isList(list) && list.length > 0,
  );
  if (!hasScenarios && !hasBenches)
    throw invalidCall("There are no scenarios and no benches, so nothing could catch a fault.");
  const { faults, ...logic } = await listFaults(args, stage);
  if (faults.size === 0) return { caught: 0, survivors: [], inert: 0, coverage: {}, warnings: [] };
  const { module } = logic.netlist;
  const names = new Names(module, stage);
  const toggles = new Toggles(module, names);
  let uncaught = faults;

  const rig = hasScenarios ? await loadRig(args, new Stage(host, files, "source")) : undefined;
  const shown = toggles.signals.map(({ bits }) => bits);
  const selector =
    rig && (await Selector.build(logic, faults, shown, rig.harness, new Stage(host, files, "faults")));
  if (rig && selector) {
    const missed = new Set(
      await selector.playAll(rig.bound, [...faults.keys()], (played) => toggles.add(played)),
    );
    uncaught = only(uncaught, (fault) => missed.has(fault));
  }

  const benches =
    hasBenches && uncaught.size > 0 ? await runBenchesOn(logic, uncaught, args, stage) : undefined;
  if (!rig && benches?.used === 0)
    throw noBaseline(
      [...benches.warnings.map(({ message }) => message), `Add scenarios. ${WAY_OUT}`].join(" "),
    );
  uncaught = only(uncaught, (fault) => !benches?.caught.has(fault));

  const model = modelOf(module);
  const reset = rig?.reset && {
    name: rig.inputs[rig.reset.input]?.probe.name ?? "",
    level: BigInt(rig.reset.level),
  };
  const answers = await compareWithSound(model, uncaught, reset, stage);
  const harmful = only(uncaught, (fault) => answers.get(fault) !== "same");
  const survivors = new Map([...harmful].map(([fault, mutation]) => [fault, names.describe(mutation)]));
  const suggestions = rig && selector && new Suggestions(rig, selector, survivors, host);
  await suggestions?.search(model.hasOneClock && model.cut === undefined ? answers : new Map(), seedOf(args));

  const { coverage = {}, warnings = [] } = rig ? toggles.result : {};
  return {
    caught: faults.size - uncaught.size,
    survivors: [...survivors].map(([fault, survivor]) => ({
      ...survivor,
      exposedBy: suggestions?.exposedBy.get(fault),
    })),
    inert: uncaught.size - harmful.size,
    coverage,
    warnings: [...(benches?.warnings ?? []), ...warnings],
  };
}

function only(faults: Faults, isKept: (fault: number) => boolean): Faults {
  return new Map([...faults].filter(([fault]) => isKept(fault)));
}
