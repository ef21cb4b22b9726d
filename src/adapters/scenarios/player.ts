import { createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { Finding } from "../../plan/adapter.js";
import {
  type BoundScenario,
  compareTrace,
  type Difference,
  drawDifference,
  STEPS_AFTER,
  type Trace,
} from "../../waveform/index.js";
import { signalsOfTrace } from "../../waveform/record-trace.js";
import type { Recording } from "../../waveform/recording.js";
import { recordScenario } from "../cases.js";
import { isError, toolBroke } from "../outcome.js";
import type { Stage } from "../rtl/stage.js";
import { mismatchFinding, requirementOf } from "../scenario-files.js";
import { type Limits, runSimulation } from "../simulation/run.js";
import { DUMP_FILE, type PowerUp, type RunOptions, type Simulation } from "../simulation/simulation.js";
import { FROM_ONES_NOTE, fromOnes } from "../simulation/simulators.js";
import { FILES, type Harness, MAX_DUMP_BYTES, STEPS_IN_FULL } from "./harness.js";

export interface NamedScenario extends BoundScenario {
  readonly file: string;
}

export interface Played {
  readonly compared: number;
  readonly findings: Finding[];
  readonly recording: Recording;
}

const STEPS_DUMPED_BEFORE = 200;
/** Enough to show an edge that came late. */
const STEPS_DUMPED_AFTER = 40;
const LEAST_PATIENCE_MS = 1000;

/** Runs scenarios on a compiled bench, each in a process of its own and so from a fresh state. */
export class Player {
  private dumps = 0;
  private readonly stage: Stage;

  constructor(
    private readonly harness: Harness,
    private readonly simulation: Simulation,
    private readonly alsoFromOnes: boolean,
  ) {
    this.stage = simulation.stage;
  }

  async verify(scenario: NamedScenario): Promise<Played> {
    await pipeline(this.harness.stimulus(scenario), createWriteStream(this.pathOf(FILES.stimulus)));
    const first = await this.verifyFrom("zeros", scenario);
    const runsAgain = this.alsoFromOnes && !first.findings.some(isError);
    const second = runsAgain ? await this.verifyFrom("ones", scenario) : undefined;
    rmSync(this.pathOf(FILES.stimulus));
    if (!second?.findings.some(isError)) return first;
    const findings = [...first.findings, ...second.findings.filter(isError).map(fromOnes)];
    return { compared: first.compared, findings, recording: second.recording };
  }

  private async verifyFrom(powerUp: PowerUp, scenario: NamedScenario): Promise<Played> {
    const options = { powerUp, settings: this.harness.settings(scenario) };
    const started = performance.now();
    const { trace, findings } = await this.simulate(scenario, options);
    const patienceMs = LEAST_PATIENCE_MS + 5 * (performance.now() - started);
    const comparison = trace && compareTrace(scenario, trace);
    const difference = comparison?.differences[0];
    const closeUp = difference && (await this.runAround(difference.step, scenario, options, patienceMs));
    if (difference) findings.unshift(this.explain(scenario, difference, closeUp?.trace));
    if (!comparison?.matches && !findings.some(isError)) {
      findings.push({
        severity: "error",
        rule: "ended-early",
        message: "The simulation ended before the scenario did. Does the design call $finish or $stop?",
        file: scenario.file,
        requirement: requirementOf(scenario),
      });
    }
    const { pace } = this.harness.clocking;
    const shown = closeUp?.trace ? closeUp : { trace, from: Infinity };
    const recording = recordScenario(scenario, {
      axis: {
        noun: "cycle",
        stepSeconds: scenario.timeOf && typeof pace === "number" ? pace / 1e9 : undefined,
      },
      reached: shown.trace?.steps ?? 0,
      findings,
      signals: signalsOfTrace(scenario, shown.trace, { from: STEPS_IN_FULL, to: shown.from }),
      notes: powerUp === "ones" ? [FROM_ONES_NOTE] : [],
    });
    return { compared: comparison?.compared ?? 0, findings, recording };
  }

  private pathOf(name: string): string {
    return this.stage.pathOf(this.stage.own(name));
  }

  private async simulate(
    scenario: NamedScenario,
    options: RunOptions & Limits,
  ): Promise<{ trace?: Trace; findings: Finding[] }> {
    const file = this.pathOf(FILES.trace);
    rmSync(file, { force: true });
    const run = await runSimulation(
      this.simulation,
      { ...options, dumpBytes: 2 * MAX_DUMP_BYTES },
      () => undefined,
    );
    const findings: Finding[] = [
      ...[...run.findings, ...(run.failure ? [run.failure] : [])].map((finding) =>
        isError(finding)
          ? { ...finding, message: `While running ${scenario.file}: ${finding.message}` }
          : finding,
      ),
      ...run.missing.map((name): Finding => ({
        severity: "warning",
        message: `The design cannot open ${this.stage.restore(name)}.`,
      })),
    ];
    if (run.exceeded) return { findings };
    // `$stop` and `$fatal` exit with 1; anything else but 0 is the simulator's own failure.
    if (run.exitCode !== 0 && run.exitCode !== 1 && !findings.some(isError)) {
      throw toolBroke(this.simulation.command(options).program, run.exitCode, run.output);
    }
    if (!existsSync(file)) {
      if (run.exitCode === 0 || findings.some(isError)) return { findings };
      // Nothing ran at all, as when the design calls a system task that Icarus does not have.
      const detail = this.stage.restore(run.output.trim());
      return {
        findings: [...findings, { severity: "error", message: "The simulation did not start.", detail }],
      };
    }
    const handle = await open(file);
    const trace = await this.harness.readTrace(handle.readLines()).finally(() => handle.close());
    rmSync(file);
    return { trace: run.exitCode === 0 || run.marks.has("done") ? trace : undefined, findings };
  }

  /** A second run records the steps around the difference, so that a run that passes dumps nothing. */
  private async runAround(
    step: number,
    scenario: NamedScenario,
    options: RunOptions,
    patienceMs: number,
  ): Promise<{ trace?: Trace; from: number }> {
    const from = Math.max(step - STEPS_DUMPED_BEFORE, 0);
    const runTo = async (to: number, timeoutMs?: number): Promise<Trace | undefined> =>
      (
        await this.simulate(scenario, {
          ...options,
          settings: { ...options.settings, from, to },
          dump: true,
          timeoutMs,
        })
      ).trace;
    // A design that has gone wrong may soon stop itself or hang, which leaves no trace.
    return {
      from,
      trace: (await runTo(step + STEPS_DUMPED_AFTER, patienceMs)) ?? (await runTo(step + STEPS_AFTER)),
    };
  }

  private explain(scenario: NamedScenario, difference: Difference, trace: Trace | undefined): Finding {
    const { signal } = difference;
    const name = `${++this.dumps}-${path.parse(scenario.file).name.replace(/\W/g, "_").slice(0, 80)}.vcd`;
    const kept = path.join(this.stage.host.workDir, name);
    const wasDumped = existsSync(this.pathOf(DUMP_FILE));
    if (wasDumped) renameSync(this.pathOf(DUMP_FILE), kept);

    const side = this.harness.ports.find(({ drives }) => drives?.name === signal);
    const hint =
      side &&
      difference.actual === "z" &&
      `${signal} is what the pin shows. A scenario drives it as ${side.name}.`;
    return {
      ...mismatchFinding(scenario, difference, "cycle"),
      detail:
        [trace && drawDifference(scenario, trace, difference), hint].filter(Boolean).join("\n") || undefined,
      attachments: wasDumped ? [this.stage.files.relative(kept)] : [],
    };
  }
}
