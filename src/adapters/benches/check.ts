import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toText, type ValueRecord } from "../../plan/value.js";
import { CaseList } from "../cases.js";
import { Halt, isError, judge, type Judgement, outcomeOf } from "../outcome.js";
import { FileSearch } from "../rtl/file-search.js";
import { readBenches } from "./bench.js";
import { type Build, Builds } from "./build.js";
import { BenchRunner } from "./runner.js";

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
