import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { outcomeOf } from "../outcome.js";
import { compare } from "./compare.js";
import { remarkFinding, start, warnOfTarget } from "./embedded.js";
import { loadProgram } from "./program.js";
import { loadSuite, runSuite, untilItsEnd } from "./suite.js";

export function runScenarios(
  args: ValueRecord,
  { root, workDir, signal }: AdapterHost,
): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const { design } = await loadProgram(args, root);
    return runSuite(await loadSuite(design, args, root), workDir, async (trial, recorder) => {
      const { simulation, trace } = start(design, trial);
      const { compared, mismatch } = await compare(trial.scenario, trace, trial.slack, signal, recorder);
      const doubts = simulation.warnings.map((remark) => remarkFinding(remark, "warning", trial.scenario));
      if (mismatch) return { compared, findings: [mismatch, ...doubts] };
      const onTarget = simulation.meetsDefects ? await warnOfTarget(design, untilItsEnd(trial), signal) : [];
      return { compared, findings: [...onTarget, ...doubts] };
    });
  });
}
