/** Plants faults in RTL, and runs the scenarios and benches against each. */
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { isList, type ValueRecord } from "../../plan/value.js";
import { maxFaultsOf, minScoreOf, noBaseline, sampleOf, score } from "../faults/score.js";
import { compareWithSound } from "../formal/equivalence.js";
import { modelOf } from "../formal/model.js";
import { Halt, invalidCall } from "../outcome.js";
import { Stage, withStage } from "../rtl/stage.js";
import { loadRig, type RtlRig } from "../scenarios/rig.js";
import { seedOf } from "../search/settings.js";
import { buildLogic } from "../yosys/logic.js";
import { runBenchesOn } from "./benches.js";
import { listCommand, readMutations } from "./list.js";
import { Names } from "./names.js";
import { plant, SELECTOR } from "./plant.js";
import { Selector } from "./selector.js";
import { Suggestions } from "./suggest.js";
import { Toggles } from "./toggles.js";

const WAY_OUT = `To go without fault injection, set min_score = none.`;

export function injectFaults(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const [minScore, seed] = [minScoreOf(args), seedOf(args)];
    const [hasScenarios, hasBenches] = [args["scenarios"], args["benches"]].map(
      (list) => isList(list) && list.length > 0,
    );
    if (!hasScenarios && !hasBenches)
      throw invalidCall("There are no scenarios and no benches, so nothing could catch a fault.");
    const stageFor = (name: string): Stage => new Stage(host, stage.files, name);

    const list = stage.own("mutations.ys");
    const { design, netlist } = await buildLogic(args, stage, [
      listCommand(maxFaultsOf(args), seed, list),
    ]).catch(withWayOut);
    const mutations = sampleOf(
      readMutations(readFileSync(stage.pathOf(list), "latin1"), netlist.module),
      args,
    );
    if (mutations.length === 0)
      return score({ caught: 0, survivors: [], inert: 0, coverage: {}, warnings: [] }, minScore);
    const names = new Names(netlist.module, stage);
    const toggles = new Toggles(netlist.module, names);
    const shown = hasScenarios ? toggles.signals.map(({ bits }) => bits) : [];
    const planted = await plant(netlist, mutations, shown, stage);

    let uncaught = mutations.map((_, index) => index + 1);
    const rig = hasScenarios ? await loadRig(args, stageFor("source")) : undefined;
    const selector =
      rig &&
      (await Selector.build(
        planted,
        shown.map(({ length }) => length),
        rig.harness,
        design,
        stageFor("faults"),
      ));
    if (rig && selector) uncaught = await playAll(rig, selector, uncaught, toggles);
    const benches =
      hasBenches && uncaught.length > 0
        ? await runBenchesOn(uncaught, { design, sound: netlist.module, planted }, args, stage)
        : undefined;
    if (!rig && benches?.used === 0)
      throw noBaseline(
        [...benches.warnings.map(({ message }) => message), `Add scenarios. ${WAY_OUT}`].join(" "),
      );
    uncaught = uncaught.filter((fault) => !benches?.caught.has(fault));

    const model = modelOf(planted.module);
    const reset = rig?.reset && {
      name: rig.inputs[rig.reset.input]?.probe.name ?? "",
      level: BigInt(rig.reset.level),
    };
    const answers = await compareWithSound(model, SELECTOR.name, uncaught, reset, stage);
    const survivors = new Map(
      mutations.flatMap((mutation, index) =>
        uncaught.includes(index + 1) && answers.get(index + 1) !== "same"
          ? [[index + 1, names.describe(mutation)] as const]
          : [],
      ),
    );
    const suggestions = rig && selector && new Suggestions(rig, selector, survivors, host);
    await suggestions?.search(model.hasOneClock && model.cut === undefined ? answers : new Map(), seed);
    // The planted netlists are large, and no one reads them.
    for (const folder of ["stage", "faults"])
      rmSync(path.join(host.workDir, folder), { recursive: true, force: true });

    const { coverage = {}, warnings = [] } = rig ? toggles.result : {};
    return score(
      {
        caught: mutations.length - uncaught.length,
        survivors: [...survivors].map(([fault, survivor]) => ({
          ...survivor,
          exposedBy: suggestions?.exposedBy.get(fault),
        })),
        inert: uncaught.length - survivors.size,
        coverage,
        warnings: [...(benches?.warnings ?? []), ...warnings],
      },
      minScore,
    );
  });
}

/** Gives the faults that no scenario catches. The shortest go first, as they are the cheapest to fail. */
async function playAll(
  { bound }: RtlRig,
  selector: Selector,
  faults: readonly number[],
  toggles: Toggles,
): Promise<number[]> {
  let uncaught = [...faults];
  for (const scenario of bound.toSorted((a, b) => a.lastStep - b.lastStep)) {
    const played = await selector.play(scenario, [0, ...uncaught]);
    const step = played.caught.get(0);
    if (step !== undefined)
      throw noBaseline(
        `With no fault planted, the logic that Yosys builds fails this scenario in cycle ${step}.`,
        { file: scenario.file },
      );
    toggles.add(played);
    uncaught = uncaught.filter((fault) => !played.caught.has(fault));
  }
  return uncaught;
}

function withWayOut(error: unknown): never {
  if (!(error instanceof Halt) || error.judgement.verdict !== "fail") throw error;
  const advice = { severity: "error", message: `Faults are planted by Yosys. ${WAY_OUT}` } as const;
  throw new Halt("fail", error.message, [...error.judgement.findings, advice]);
}
