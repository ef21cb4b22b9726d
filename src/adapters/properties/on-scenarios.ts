/** Holds every scenario's run against the properties. */
import type { Case, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { requirementKey } from "../../plan/requirement.js";
import type { ValueRecord } from "../../plan/value.js";
import { isError, judge, type Judgement } from "../outcome.js";
import { requirementIdsOf } from "../scenario-files.js";
import type { Rig } from "../search/rig.js";
import { caseOf, explainViolation, untested } from "./findings.js";
import { Monitor, Tally } from "./monitor.js";
import type { Property } from "./property.js";
import { countedProperties, loadProperties } from "./read.js";

export async function checkOnScenarios(rig: Rig, args: ValueRecord): Promise<Judgement> {
  const set = loadProperties(args, rig);
  const runner = rig.watch(set.probes);
  const records = set.properties.map((property) => ({
    property,
    tally: new Tally(property),
    own: [] as Finding[],
  }));
  const findings: Finding[] = [];
  let steps = 0;
  for (const [index, { file }] of rig.scenarios.entries()) {
    const open = records.filter(({ own }) => own.length === 0);
    const monitors = open.map(({ property, tally }) => new Monitor(property, tally));
    const stop = await runner.playScenario(index, (stretch) => {
      steps += stretch.to - stretch.from;
      for (const monitor of monitors) monitor.take(stretch);
    });
    if (stop) findings.push({ file, ...stop, message: `${file} did not run to its end: ${stop.message}` });
    for (const { property, own } of open.filter((_, at) => monitors[at]?.violation)) {
      const finding = await explainViolation(rig, set, property, "of this scenario", (watched, visit) =>
        rig.watch(watched).playScenario(index, visit),
      );
      own.push({ ...finding, file });
    }
  }

  const cases: Case[] = [];
  for (const { property, tally, own } of records) {
    const doubt = own.length === 0 && untested(property, tally, "the scenarios");
    if (doubt) own.push(weigh(doubt, property, tally, args["traced"] === true ? rig : undefined));
    if (!doubt || own.some(isError)) cases.push(caseOf(property, own.length === 0));
    findings.push(...own);
  }
  const examined = `${countedProperties(records.length)} in ${counted(steps, rig.noun)} of ${counted(rig.scenarios.length, "scenario")}`;
  const compared = records.reduce((sum, { tally }) => sum + tally.steps, 0);
  return { ...judge(findings, compared, examined), cases };
}

/** `traced` is given where every requirement must be covered. */
function weigh(doubt: Finding, { written, ids }: Property, tally: Tally, traced: Rig | undefined): Finding {
  if (tally.steps === 0) {
    const message = `"${written}" was never checked: its signals are unknown in every scenario.`;
    return { ...doubt, severity: "error", message };
  }
  const named = new Set(traced?.scenarios.flatMap(requirementIdsOf).map(requirementKey));
  const bare = traced && ids.find((id) => !named.has(requirementKey(id)));
  if (bare === undefined) return doubt;
  return {
    ...doubt,
    severity: "error",
    message: `${doubt.message} So it does not cover ${bare}, and no scenario does.`,
  };
}
