import { existsSync, renameSync, rmSync } from "node:fs";
import type { Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import type { Recording } from "../../waveform/recording.js";
import { isError } from "../outcome.js";
import { MAX_DUMP_BYTES } from "../scenarios/harness.js";
import { type Limits, type RunReport, runSimulation } from "../simulation/run.js";
import { DUMP_FILE, type PowerUp } from "../simulation/simulation.js";
import { alsoRunsFromOnes, FROM_ONES_NOTE, fromOnes } from "../simulation/simulators.js";
import type { Bench } from "./bench.js";
import type { Build } from "./build.js";
import { differenceInShared, dumpLimit, matchGolden, recordAgainstGolden } from "./golden.js";
import { BenchLog } from "./log.js";
import { judgeRun } from "./verdict.js";

interface Result {
  readonly findings: readonly Finding[];
  /** Values of the golden waveform. */
  readonly compared: number;
  readonly recording?: Recording;
}

const LONGEST_RERUN_MS = 20_000;

export class BenchRunner {
  constructor(
    private readonly bench: Bench,
    private readonly build: Build,
    /** Where its waveform stays if it fails. */
    private readonly kept: string,
  ) {}

  async run(args: ValueRecord): Promise<Result> {
    const result = await this.runFrom("zeros");
    if (result.findings.some(isError) || !alsoRunsFromOnes(this.build.simulation, args)) return result;
    const again = await this.runFrom("ones");
    const second = again.findings.filter((finding) => isError(finding) || finding.rule === "power-up");
    return {
      ...result,
      recording: second.some(isError)
        ? again.recording && { ...again.recording, notes: [...again.recording.notes, FROM_ONES_NOTE] }
        : result.recording,
      findings: [...result.findings, ...second.map((each) => (isError(each) ? fromOnes(each) : each))],
    };
  }

  /** Why it fails with a netlist in place of the top, if it does. */
  async failureOnNetlist(): Promise<string | undefined> {
    const { bench, build, kept } = this;
    const { files, host } = build.simulation.stage;
    const hasGolden = bench.golden !== undefined;
    const run = await this.simulate("zeros", hasGolden, {
      timeoutMs: bench.timeoutMs,
      dumpBytes: dumpLimit(bench, files),
    });
    const logged = judgeRun(bench, build, run).find(isError)?.message;
    const failure = logged ?? (hasGolden ? await differenceInShared(bench, kept, host, files) : undefined);
    rmSync(kept, { force: true });
    return failure;
  }

  private async runFrom(powerUp: PowerUp): Promise<Result> {
    const { bench, build, kept } = this;
    const { files, host } = build.simulation.stage;
    const hasGolden = bench.golden !== undefined;
    const run = await this.simulate(powerUp, hasGolden, {
      timeoutMs: bench.timeoutMs,
      dumpBytes: dumpLimit(bench, files),
    });
    const logged = judgeRun(bench, build, run);
    if (run.exceeded) {
      rmSync(kept, { force: true });
      return { findings: logged, compared: 0 };
    }
    if (logged.some(isError)) {
      // A bench that passes on its text alone dumps nothing, so the waveform takes a second run.
      if (!hasGolden)
        await this.simulate(powerUp, true, {
          timeoutMs: Math.min(bench.timeoutMs, LONGEST_RERUN_MS),
          dumpBytes: MAX_DUMP_BYTES,
        });
      const [first, attachments] = [logged.find(isError), existsSync(kept) ? [files.relative(kept)] : []];
      return {
        findings: logged.map((each) => (each === first ? { ...each, attachments } : each)),
        compared: 0,
        recording: await recordAgainstGolden(bench, kept, host, files),
      };
    }
    if (!hasGolden) return { findings: logged, compared: 0 };
    let recording: Recording | undefined;
    const { findings, compared } = await matchGolden(
      bench,
      kept,
      powerUp,
      host,
      files,
      (made) => (recording = made),
    );
    if (!findings.some(isError)) rmSync(kept, { force: true });
    return { findings: [...findings, ...logged], compared, recording };
  }

  private async simulate(powerUp: PowerUp, dump: boolean, limits: Limits): Promise<RunReport<BenchLog>> {
    const { bench } = this;
    const { simulation } = this.build;
    const options = { args: bench.args, untilNs: bench.untilNs, dump, powerUp, ...limits };
    const run = await runSimulation(simulation, options, () => new BenchLog(bench));
    const file = simulation.stage.pathOf(simulation.stage.own(DUMP_FILE));
    if (existsSync(file)) renameSync(file, this.kept);
    return run;
  }
}
