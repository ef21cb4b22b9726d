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
import { isError, toolBroke } from "../outcome.js";
import { runTool } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { mismatchFinding, requirementOf } from "../scenario-files.js";
import { type Bench, FILES } from "./bench.js";

export interface NamedScenario extends BoundScenario {
  readonly file: string;
}

const STEPS_DUMPED_BEFORE = 200;
/** Not anchored, since a `$write` of the design's may have left the line open. */
const REPORT = /(?:ERROR|FATAL|WARNING): (?:([^:]+):(\d+): ?)?(.*)$/;
/** Icarus only warns of most reasons for which it leaves a memory unloaded. */
const ERROR =
  /(?:ERROR|FATAL): \S+:\d+:|^(?:ERROR|FATAL): \$|WARNING: \S+ \$readmem[hb](?!.*(?:Not enough words|1364-2005))/;

/** Runs scenarios on a compiled bench, each in a process of its own and so from a fresh state. */
export class Simulator {
  private dumps = 0;

  constructor(
    private readonly stage: Stage,
    private readonly bench: Bench,
    private readonly program: string,
  ) {}

  async verify(scenario: NamedScenario): Promise<{ compared: number; findings: Finding[] }> {
    await pipeline(this.bench.stimulus(scenario), createWriteStream(this.pathOf(FILES.stimulus)));
    const { trace, findings } = await this.simulate(scenario, ["-none"]);
    const comparison = trace && compareTrace(scenario, trace);
    const difference = comparison?.differences[0];
    if (difference) findings.unshift(await this.explain(scenario, difference));
    if (!comparison?.matches && !findings.some(isError)) {
      findings.push({
        severity: "error",
        rule: "ended-early",
        message: "The simulation ended before the scenario did. Does the design call $finish or $stop?",
        file: scenario.file,
        requirement: requirementOf(scenario),
      });
    }
    rmSync(this.pathOf(FILES.stimulus));
    return { compared: comparison?.compared ?? 0, findings };
  }

  private pathOf(name: string): string {
    return this.stage.pathOf(this.stage.own(name));
  }

  private async simulate(
    scenario: NamedScenario,
    options: readonly string[],
  ): Promise<{ trace?: Trace; findings: Finding[] }> {
    const run = await runTool(this.stage, {
      program: "vvp",
      args: [
        "-N",
        this.program,
        ...options,
        ...(scenario.clockEdge === "falling" ? ["+trellis_falling"] : []),
      ],
      isError: ERROR,
      isWarning: /WARNING: \S+:\d+:(?!.*1364-2005)/,
      missingFile: /\$readmem[hb]: Unable to open (.*) for reading/,
    });
    const findings = [
      ...run.errors.map((line) => this.toFinding(line, "error", scenario)),
      ...run.warnings.map((line) => this.toFinding(line, "warning", scenario)),
    ];
    // `$stop` and `$fatal` exit with 1; anything else but 0 is the simulator's own failure.
    if (run.exitCode !== 0 && run.exitCode !== 1) throw toolBroke("vvp", run.exitCode, run.output);
    const file = this.pathOf(FILES.trace);
    if (!existsSync(file)) {
      if (run.exitCode === 0) return { findings };
      // Nothing ran at all, as when the design calls a system task that Icarus does not have.
      const detail = this.stage.restore(run.output.trim());
      return {
        findings: [...findings, { severity: "error", message: "The simulation did not start.", detail }],
      };
    }
    const handle = await open(file);
    const trace = await this.bench.readTrace(handle.readLines()).finally(() => handle.close());
    rmSync(file);
    return { trace: run.exitCode === 0 ? trace : undefined, findings };
  }

  private toFinding(report: string, severity: Finding["severity"], scenario: NamedScenario): Finding {
    const [, file, line, text = report] = REPORT.exec(report) ?? [];
    const what = this.stage.restore(text).trim() || "an assertion failed";
    const message = severity === "error" ? `While running ${scenario.file}: ${what}` : what;
    return { severity, message, ...this.stage.locate(file, line) };
  }

  /** A second run records the steps around the difference, so that a run that passes dumps nothing. */
  private async explain(scenario: NamedScenario, difference: Difference): Promise<Finding> {
    const { step } = difference;
    const { trace } = await this.simulate(scenario, [
      "-vcd",
      `+trellis_from=${Math.max(step - STEPS_DUMPED_BEFORE, 0)}`,
      `+trellis_to=${step + STEPS_AFTER}`,
    ]);
    const name = `${++this.dumps}-${path.parse(scenario.file).name.replace(/\W/g, "_").slice(0, 80)}.vcd`;
    const kept = path.join(this.stage.host.workDir, name);
    const wasDumped = existsSync(this.pathOf(FILES.dump));
    if (wasDumped) renameSync(this.pathOf(FILES.dump), kept);

    return {
      ...mismatchFinding(scenario, difference, "cycle"),
      detail: trace && drawDifference(scenario, trace, difference),
      attachments: wasDumped ? [this.stage.relative(kept)] : [],
    };
  }
}
