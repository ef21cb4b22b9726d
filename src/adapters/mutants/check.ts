/** Plants faults in RTL, and runs the scenarios and then the benches against each. */
import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { isList, type ValueRecord } from "../../plan/value.js";
import { minScoreOf, noBaseline, score, type Trials } from "../faults/score.js";
import { invalidCall } from "../outcome.js";
import { Stage, withStage } from "../rtl/stage.js";
import { loadRigs } from "../scenarios/rig.js";
import { seedOf } from "../search/settings.js";
import { runBenchesOn } from "./benches.js";
import { Prover } from "./equivalence.js";
import { listFaults, WAY_OUT } from "./list.js";
import { Names, untouchedTables } from "./names.js";
import { Packed } from "./packed.js";
import { Suggestions } from "./suggest.js";
import { Toggles } from "./toggles.js";
import { Trial } from "./trial.js";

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
  const names = new Names(logic.netlist.module, stage);
  const toggles = new Toggles(logic.netlist.module, names);
  const rig = hasScenarios ? (await loadRigs(args, new Stage(host, files, "source")))[0] : undefined;
  const trial = new Trial(logic, faults, rig, stage);
  const selector = rig && (await trial.playScenarios(rig, toggles));

  const benches =
    hasBenches && trial.open.size > 0 ? await runBenchesOn(logic, trial.open, args, stage) : undefined;
  if (!rig && benches?.used === 0)
    throw noBaseline(
      [...benches.warnings.map(({ message }) => message), `Add scenarios. ${WAY_OUT}`].join(" "),
    );
  trial.drop((fault) => benches?.caught.has(fault) ?? false);
  const { coverage = {}, warnings = [] } = rig ? toggles.result : {};
  const found = {
    caught: faults.size - trial.open.size,
    coverage,
    warnings: [...(benches?.warnings ?? []), ...untouchedTables(logic.netlist.module, names), ...warnings],
  };
  if (trial.open.size === 0) return { ...found, survivors: [], inert: 0 };

  const gates = await trial.gates();
  const shown = await new Packed(gates, host.signal).sample([...trial.open.keys()], seedOf(args));
  const prover = new Prover(gates, stage);
  const harmless = await prover.harmless([...trial.open.keys()].filter((fault) => !shown.has(fault)));
  trial.drop((fault) => harmless.has(fault));
  for (const [fault, rows] of prover.shown) shown.set(fault, rows.length - 1);

  const survivors = new Map([...trial.open].map(([fault, mutation]) => [fault, names.describe(mutation)]));
  const suggestions = rig && selector && new Suggestions(rig, selector, survivors, host);
  if (trial.isExact) await suggestions?.askSolver(prover, shown);
  // On the gates, random inputs have been tried already.
  await suggestions?.tryRandomRuns((fault) => !trial.isExact || shown.has(fault), seedOf(args));
  return {
    ...found,
    survivors: [...survivors].map(([fault, survivor]) => ({
      ...survivor,
      exposedBy: suggestions?.exposedBy.get(fault),
      isElusive: !shown.has(fault),
    })),
    inert: harmless.size,
  };
}
