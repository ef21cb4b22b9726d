import { rmSync } from "node:fs";
import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import type { Design, Trace } from "../../softplc/index.js";
import { outcomeOf, type Judgement } from "../outcome.js";
import { compare } from "../plc/compare.js";
import { findDivergence } from "../plc/divergence.js";
import { start, type Trial } from "../plc/embedded.js";
import { follow } from "../plc/pacing.js";
import { loadProgram } from "../plc/program.js";
import { loadSuite, runSuite, untilItsEnd } from "../plc/suite.js";
import { describeStep, requirementOf } from "../scenario-files.js";
import { findInstallation } from "./installation.js";
import { buildNative } from "./native.js";

export function runScenarios(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  const read: string[] = [];
  const work = async (): Promise<Judgement> => {
    const program = await loadProgram(args, host.root);
    const suite = await loadSuite(program.design, args, host.root);
    const installation = await findInstallation(host);
    read.push(...installation.files);
    const runNative = await buildNative(program, suite.cases, installation, host);
    const judgement = await runSuite(suite, host.workDir, async (trial, recorder) => {
      // Native code takes an index out of range or a real division by zero in silence, and names no line.
      await follow(start(program.design, untilItsEnd(trial), "target").trace, host.signal, () => false);
      const trace = await runNative(trial);
      const { compared, mismatch } = await compare(trial.scenario, trace, trial.slack, host.signal, recorder);
      const disagreement =
        args["agree"] === true
          ? await disagreementOf(program.design, untilItsEnd(trial), trace, host.signal)
          : [];
      return { compared, findings: [...(mismatch ? [mismatch] : []), ...disagreement] };
    });
    for (const name of ["stimulus.txt", "trace.txt", "scan-loop"])
      rmSync(path.join(host.workDir, name), { force: true });
    return judgement;
  };
  return outcomeOf(work, () => read);
}

async function disagreementOf(
  design: Design,
  trial: Trial,
  native: Trace,
  signal: AbortSignal,
): Promise<Finding[]> {
  const { scenario, watched } = trial;
  const found = await findDivergence(start(design, trial).trace, native, watched, signal);
  if (!found) return [];
  const when = describeStep(scenario, "scan", found.scan);
  const message = `The engines disagree ${when}: ${found.signal} is ${found.theirs} on OpenPLC v3, and ${found.ours} on the embedded simulator`;
  return [
    {
      severity: "error",
      rule: "engines-disagree",
      message,
      file: scenario.file,
      requirement: requirementOf(scenario),
    },
  ];
}
