/** One run that compares nothing, and shows every scan. */
import type { AdapterHost, Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { ScanFault, Signals, type Trace } from "../../softplc/index.js";
import { Halt, invalidCall } from "../outcome.js";
import { loadScenarios } from "../scenario-files.js";
import { bindColumns, isCompared, stimulusOf } from "./bind.js";
import { remarkFinding, start, warnOfTarget, type Trial } from "./embedded.js";
import { follow } from "./pacing.js";
import { loadProgram, toFinding, type Program } from "./program.js";
import { distinct, MAX_OUTPUTS } from "./suite.js";
import { writeValue } from "./values.js";

export interface TraceListener {
  /** Called once, before any values. */
  readonly onColumns?: (names: readonly string[]) => void;
  /** The values after each scan from `from` to just before `to`. */
  readonly onValues?: (values: readonly string[], from: number, to: number) => void;
}

/** `invalid` blames the sources or the stimulus, `failed` a program that stopped, and `error` a tool. */
export interface TraceResult {
  readonly status: "done" | "failed" | "invalid" | "error";
  readonly findings: readonly Finding[];
}

export interface TraceRequest extends TraceListener {
  readonly args: ValueRecord;
  readonly stimulus: string;
  /** Given to run on OpenPLC. */
  readonly host?: AdapterHost;
}

export async function traceProgram(
  request: TraceRequest,
  root: string,
  signal: AbortSignal,
): Promise<TraceResult> {
  const findings: Finding[] = [];
  try {
    const program = await loadProgram(request.args, root);
    findings.push(...[...(request.host ? [] : program.rejections), ...program.warnings].map(toFinding));
    const trial = await loadTrial(program, request.stimulus, root, findings);
    const embedded = start(program.design, trial, request.host && "target");
    try {
      const trace = request.host ? await runNative(program, trial, request.host) : embedded.trace;
      request.onColumns?.(trial.watched.map(({ name }) => name));
      await follow(trace, signal, ({ from, to, values }) =>
        request.onValues?.(
          trial.watched.map((each, index) => writeValue(values[index] ?? 0, each)),
          from,
          to,
        ),
      );
      if (request.host) await follow(embedded.trace, signal, () => false);
    } catch (error) {
      if (!(error instanceof ScanFault)) throw error;
      return {
        status: "failed",
        findings: [...findings, remarkFinding(error.remark, "error", trial.scenario)],
      };
    }
    const { warnings, meetsDefects } = embedded.simulation;
    const onTarget = meetsDefects && !request.host ? await warnOfTarget(program.design, trial, signal) : [];
    return {
      status: "done",
      findings: [
        ...findings,
        ...warnings.map((each) => remarkFinding(each, "warning", trial.scenario)),
        ...onTarget,
      ],
    };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    return {
      status: error.judgement.verdict === "error" ? "error" : "invalid",
      findings: error.judgement.findings,
    };
  }
}

async function loadTrial(
  { design }: Program,
  file: string,
  root: string,
  findings: Finding[],
): Promise<Trial> {
  const signals = new Signals(design);
  const [scenario] = await loadScenarios(root, [file], Number(design.controller.period), (read) =>
    bindColumns(read, signals, 0),
  );
  const outputs = signals.outputs(MAX_OUTPUTS + 1);
  if (!scenario || outputs.length > MAX_OUTPUTS)
    throw invalidCall(`At most ${MAX_OUTPUTS.toLocaleString("en-US")} values of outputs can be printed.`);
  const valued = scenario.checked.filter(isCompared).map(({ signal }) => signal.name);
  if (valued.length > 0) {
    const message = `The values under ${valued.join(", ")} are not used: these are not inputs, and nothing is compared here. To drive one, name its column "${valued[0]} :=".`;
    findings.push({ severity: "warning", rule: "unused-values", message, file, line: scenario.start.line });
  }
  const watched = distinct([...outputs, ...scenario.checked.map(({ signal }) => signal)]);
  return {
    scenario,
    driven: scenario.driven.map(({ signal }) => signal),
    watched,
    stimulus: stimulusOf(scenario, scenario.lastStep + 1),
  };
}

async function runNative(program: Program, trial: Trial, host: AdapterHost): Promise<Trace> {
  const [{ findInstallation }, { buildNative }] = await Promise.all([
    import("../openplc/installation.js"),
    import("../openplc/native.js"),
  ]);
  const run = await buildNative(program, [trial], await findInstallation(host), host);
  return run(trial);
}
