import type { Finding } from "../../plan/adapter.js";
import { formatDuration } from "../../plan/duration.js";
import { isError, toolBroke } from "../outcome.js";
import type { RunReport } from "../simulation/run.js";
import type { Bench } from "./bench.js";
import type { Build } from "./build.js";
import type { BenchLog } from "./log.js";

/** All that is wrong with a run of a bench, but for its waveform. An exit code of 0 counts for nothing. */
export function judgeRun(bench: Bench, build: Build, run: RunReport<BenchLog>): Finding[] {
  const { simulation, processes } = build;
  const { heard: log, marks } = run;
  const findings = [...run.findings];
  const fail = (rule: string, message: string, more: Partial<Finding> = {}): void =>
    void findings.push({ severity: "error", rule, message, ...build.place, ...more });
  const detail = log.lastLines || undefined;

  if (run.failure && !log.failureIsEnding) {
    const advice = `If the bench ends this way when all is well, put this text in its "ends".`;
    findings.unshift({ ...run.failure, detail: advice });
  }
  if (log.fail?.isFound)
    fail("fail-text", `it printed ${JSON.stringify(bench.fail)}.`, { detail: log.fail.line });
  for (const name of run.missing.map((each) => simulation.stage.restore(each))) {
    if (!findings.some(({ message }) => message.includes(name)))
      fail("missing-file", `it cannot read ${name}, which is not in the project.`);
  }
  if (run.exceeded === "time") {
    const advice = `A bench that never ends by itself needs "until".`;
    fail("timeout", `it did not end within ${formatDuration(bench.timeoutMs)}. ${advice}`, { detail });
  }
  if (run.exceeded === "dump")
    fail("dump-limit", `its waveform outgrew its limit. If the bench does end, raise "dump_mb".`);
  if (findings.some(isError)) return findings;

  const hasStopped = marks.has("stop");
  if (hasStopped && bench.ends !== "$stop") {
    fail("stop", `it called $stop. If the bench ends this way when all is well, set ends = "$stop".`, {
      detail,
    });
  } else if (run.exitCode === null) {
    throw toolBroke(simulation.command({}).program, null, run.output);
  } else if (run.exitCode !== 0 && !hasStopped && !run.failure) {
    fail("exit-code", `it ended with status ${run.exitCode}.`, {
      detail: simulation.stage.restore(run.output.trim().split("\n").slice(-12).join("\n")),
    });
  } else if (marks.has("until")) {
    for (const { finishes, ...place } of processes.waiting(marks)) {
      fail("stall", "its simulated time ran out while this process still waits.", {
        ...place,
        detail,
        severity: finishes ? "error" : "warning",
      });
    }
  } else if (!hasStopped && !run.failure && !marks.has("finish")) {
    for (const { file, line } of processes.waiting(marks)) {
      fail("stall", "it stalled: nothing is left to happen, and this process still waits.", {
        file,
        line,
        detail,
      });
    }
  }
  if (log.pass && !log.pass.isFound && !findings.some(isError)) {
    const where = log.pass.line === undefined ? "" : ", except inside a longer word or number";
    fail("pass-text", `it never printed ${JSON.stringify(bench.pass)}${where}.`, { detail });
  }
  if (log.complaint !== undefined && bench.fail === undefined && !findings.some(isError)) {
    const message = `it printed a line that reads like a failure. Set "fail" to the text that means one.`;
    fail("suspect-text", message, { severity: "warning", detail: log.complaint });
  }
  return findings;
}
