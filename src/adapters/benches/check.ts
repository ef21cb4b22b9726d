import { existsSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toText, type ValueRecord } from "../../plan/value.js";
import type { Recording } from "../../waveform/recording.js";
import { CaseList } from "../cases.js";
import { Halt, isError, judge, type Judgement, outcomeOf } from "../outcome.js";
import { FileSearch } from "../rtl/file-search.js";
import { MAX_DUMP_BYTES } from "../scenarios/harness.js";
import { type Limits, type RunReport, runSimulation } from "../simulation/run.js";
import { DUMP_FILE, type PowerUp } from "../simulation/simulation.js";
import { alsoRunsFromOnes, FROM_ONES_NOTE, fromOnes } from "../simulation/simulators.js";
import { type Bench, readBenches } from "./bench.js";
import { type Build, Builds } from "./build.js";
import { dumpLimit, matchGolden, recordAgainstGolden } from "./golden.js";
import { BenchLog } from "./log.js";
import { judgeRun } from "./verdict.js";

interface Result {
  readonly findings: readonly Finding[];
  /** Values of the golden waveform. */
  readonly compared: number;
  readonly recording?: Recording;
}

const LONGEST_RERUN_MS = 20_000;

export function runBenches(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  const files = new FileSearch(host.root);
  const work = async (): Promise<Judgement> => {
    const benches = readBenches(args["benches"]);
    const builds = new Builds(args, host, files);
    const findings: Finding[] = [];
    const runsOfTop: Build[] = [];
    const list = new CaseList(host.workDir);
    let values = 0;
    for (const [index, bench] of benches.entries()) {
      const named = (finding: Finding): Finding => ({
        ...finding,
        message: `${bench.name}: ${finding.message}`,
      });
      const described = { name: bench.name, requirements: bench.covers };
      try {
        const build = await builds.of(bench);
        const result = await new BenchRunner(
          bench,
          build,
          path.join(host.workDir, `${index + 1}-${bench.top}.vcd`),
        ).run(args);
        findings.push(...result.findings.map(named), ...build.simulation.warnings);
        list.add(described, result.findings, result.recording);
        values += result.compared;
        if (build.reachesTop) runsOfTop.push(build);
      } catch (error) {
        if (!(error instanceof Halt) || error.judgement.verdict !== "fail") throw error;
        findings.push(...error.judgement.findings.map(named));
        list.cases.push({ ...described, passed: false });
      }
    }
    const unset =
      runsOfTop[0]?.unset.filter((name) => runsOfTop.every((build) => build.unset.includes(name))) ?? [];
    if (unset.length > 0) {
      const message = `No bench names ${unset.join(", ")}, so the design may be tested with other "parameters" than it is built with.`;
      findings.push({ severity: "warning", rule: "parameters", message });
    }
    const examined = [
      benches.length === 1 ? "1 bench" : `${benches.length} benches`,
      values > 0 ? `, ${counted(values, "value")} compared` : "",
      runsOfTop.length > 0 || findings.some(isError)
        ? ""
        : ` (none runs ${toText(args["top"] ?? "")} itself)`,
    ];
    const judgement = judge(
      findings,
      values + benches.filter(({ pass }) => pass !== undefined).length,
      examined.join(""),
    );
    return { ...judgement, cases: list.cases };
  };
  return outcomeOf(work, () => files.read);
}

class BenchRunner {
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
