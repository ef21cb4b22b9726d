import { join, resolve } from "node:path";
import { errorsFirst, type Finding } from "../../plan/adapter.js";
import type { WorkResult } from "../../plan/journal.js";
import type { Errand, RemoteAttempt } from "../engine.js";
import { succeeded } from "../interpreter/verdicts.js";
import { asProblem } from "../problem.js";
import { Log } from "../process/log.js";
import { PATHS } from "../store/layout.js";
import { attempt, masked, type AttemptOptions } from "./attempt.js";
import type { Call } from "./call.js";
import type { Workspace } from "./workspace.js";

export interface Execution {
  readonly result: WorkResult;
  /** Files that an adapter found it depends on. */
  readonly read: readonly string[];
  /** The folder that an adapter worked in, absolute. */
  readonly workDir: string;
  readonly remote?: Pick<RemoteAttempt, "tools" | "cached">;
}

export interface ExecutionOptions extends Pick<AttemptOptions, "timeoutMs" | "isAction"> {
  /** Takes the place of running the call here. */
  readonly errand?: Errand;
}

const SHOWN_LINES = 20;
const MAX_FINDINGS = 1000;

/** Carries out a call and judges it. Only a cancelled run, a full disk or an action's lost worker makes it reject. */
export async function execute(
  id: string,
  call: Call,
  options: ExecutionOptions,
  workspace: Workspace,
): Promise<Execution> {
  const { root, secrets } = workspace.surroundings;
  const place = PATHS.work(workspace.run.id, id, workspace.run.records.length);
  const log = new Log(root, `${place}.log`, secrets);
  const workDir = join(root, place);
  const remote = options.errand && (await options.errand(place, log));
  const { outcome, durationMs } =
    remote ?? (await attempt(id, call, { ...options, workDir, log }, workspace));

  let { verdict, summary } = outcome;
  const passed = succeeded(verdict);
  if (passed && outcome.findings.some(({ severity }) => severity === "error")) verdict = "fail";
  if (passed && outcome.cases?.some((each) => !each.passed)) verdict = "fail";
  if (passed && !(outcome.compared > 0))
    [verdict, summary] = ["fail", "nothing was examined, which is no pass"];
  const showsOutput = options.isAction || (!passed && outcome.findings.length === 0);
  const cases = outcome.cases?.map((each) => ({
    ...each,
    waves: each.waves && workspace.archive.keepFile(resolve(workDir, each.waves), secrets),
  }));
  const shown = { summary, findings: capped(outcome.findings), cases, requirements: outcome.requirements };
  const result: WorkResult = {
    verdict,
    ...masked(shown, secrets),
    outputs: outcome.outputs,
    durationMs,
    output: (showsOutput && log.lastLines(SHOWN_LINES)) || undefined,
    log: log.close(),
    workers: remote?.workers,
  };
  return { result, read: outcome.read, workDir, remote };
}

/** The result of work that a problem ended. Any other error is thrown on. */
export function resultOfProblem(error: unknown): WorkResult {
  const problem = asProblem(error);
  if (!problem) throw error;
  return { verdict: problem.verdict, summary: problem.message, findings: [], outputs: {}, durationMs: 0 };
}

function capped(findings: readonly Finding[]): readonly Finding[] {
  if (findings.length <= MAX_FINDINGS) return findings;
  return [
    ...errorsFirst(findings).slice(0, MAX_FINDINGS),
    { severity: "warning", message: `${findings.length - MAX_FINDINGS} more findings are left out` },
  ];
}
