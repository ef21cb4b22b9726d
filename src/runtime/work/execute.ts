import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { errorsFirst, type AdapterOutcome, type Finding } from "../../plan/adapter.js";
import { formatDuration } from "../../plan/duration.js";
import type { WorkResult } from "../../plan/journal.js";
import { requireRoom } from "../files/room.js";
import { succeeded } from "../interpreter/verdicts.js";
import { isDiskFull, isSystemError, unlessMissing, WorkProblem } from "../problem.js";
import { adapterHost } from "../process/adapter-host.js";
import { CappedText } from "../process/capped-text.js";
import { SHELL_NAME } from "../process/command.js";
import { labelOfAction, labelOfChecks } from "../process/kill.js";
import { Log } from "../process/log.js";
import type { Secrets } from "../process/secrets.js";
import { spawn, type Supervision } from "../process/spawn.js";
import { withTimeout } from "../process/timeout.js";
import { PATHS } from "../store/layout.js";
import type { Call, CommandCall } from "./call.js";
import type { Workspace } from "./workspace.js";

export interface Execution {
  readonly result: WorkResult;
  /** Files that an adapter found it depends on. */
  readonly read: readonly string[];
  /** The folder that an adapter worked in, absolute. */
  readonly workDir: string;
}

export interface ExecutionOptions {
  /** As the workflow states it. */
  readonly timeoutMs: number | undefined;
  readonly isAction: boolean;
}

const CHECK_TIMEOUT_MS = 3_600_000;
const SHOWN_LINES = 20;
const MAX_FINDINGS = 1000;
const NOT_FOUND = new RegExp(
  `^${SHELL_NAME}: (?:(?:line )?\\d+: )?(?:exec: )?(.+): (?:command )?not found$`,
  "m",
);

/** Carries out a call. Only a cancelled run or a full disk makes it reject. */
export async function execute(
  id: string,
  call: Call,
  options: ExecutionOptions,
  workspace: Workspace,
): Promise<Execution> {
  const { root, secrets, signal: cancelled } = workspace.surroundings;
  const place = PATHS.work(workspace.run.id, id, workspace.run.records.length);
  const log = new Log(root, `${place}.log`, secrets);
  const workDir = join(root, place);
  const started = performance.now();
  const timeoutMs =
    options.timeoutMs ??
    (call.kind === "adapter" ? call.adapter.signature.timeoutMs : undefined) ??
    (options.isAction ? undefined : CHECK_TIMEOUT_MS);
  const timeUp = new WorkProblem("fail", `it timed out after ${formatDuration(timeoutMs ?? 0)}`);
  let leftBehind: readonly Finding[] = [];
  const outcome = await withTimeout(timeoutMs, cancelled, timeUp, async (signal) => {
    const supervision: Supervision = {
      signal,
      isAction: options.isAction,
      label: options.isAction ? labelOfAction(root, workspace.run.id, id) : labelOfChecks(root),
      onOutput: (lines) => log.write(lines),
    };
    if (call.kind === "command")
      return runCommand(call, supervision, workspace.state.index.keepsStdout(id), secrets);
    mkdirSync(workDir, { recursive: true });
    const told = await call.adapter.run(call.args, adapterHost(root, workDir, supervision));
    if (options.isAction) leftBehind = told.findings;
    return told;
  }).catch((error: unknown): AdapterOutcome => {
    cancelled.throwIfAborted();
    if (isDiskFull(error)) throw error;
    const problem = asProblem(error) ?? new WorkProblem("error", `its adapter broke: ${String(error)}`);
    return {
      verdict: problem.verdict,
      summary: problem.message,
      findings: leftBehind,
      compared: 0,
      read: [],
      outputs: {},
    };
  });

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
    ...(JSON.parse(JSON.stringify(shown), (key, value: unknown) =>
      typeof value === "string" && key !== "severity" && key !== "waves" ? secrets.mask(value) : value,
    ) as typeof shown),
    outputs: outcome.outputs,
    durationMs: Math.round(performance.now() - started),
    output: (showsOutput && log.lastLines(SHOWN_LINES)) || undefined,
    log: log.close(),
  };
  return { result, read: outcome.read, workDir };
}

/** The problem behind an error that the user can mend. Any other error is a bug. */
function asProblem(error: unknown): WorkProblem | undefined {
  if (error instanceof WorkProblem) return error;
  return isSystemError(error) && !isDiskFull(error) ? new WorkProblem("error", error.message) : undefined;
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

async function runCommand(
  { invocation, expect }: CommandCall,
  supervision: Supervision,
  keepsStdout: boolean,
  secrets: Secrets,
): Promise<AdapterOutcome> {
  const stdout = new CappedText();
  const recent = { stdout: "", stderr: "" };
  let seen = expect === undefined;
  let missingProgram: string | undefined;
  const { exitCode, signal } = await spawn(invocation, {
    ...supervision,
    onOutput: (lines, stream) => {
      supervision.onOutput(lines, stream);
      if (keepsStdout && stream === "stdout") stdout.append(lines);
      // In `missing | tee log` the exit code is that of `tee`; only the shell's message tells.
      missingProgram ??= NOT_FOUND.exec(lines)?.[1];
      if (seen || !expect) return;
      const text = recent[stream] + lines;
      seen = text.includes(expect);
      recent[stream] = text.slice(-expect.length);
    },
  });
  if (!supervision.isAction && exitCode === 0) unlessMissing(() => requireRoom(invocation.cwd));
  if (missingProgram !== undefined)
    throw new WorkProblem("error", `\`${missingProgram}\` was not found. Install it, or put it on PATH`);
  if (exitCode === 126 || exitCode === 127)
    throw new WorkProblem("error", `a program is missing or cannot be run (exit code ${exitCode})`);
  if (exitCode !== 0)
    throw new WorkProblem(
      "fail",
      exitCode === null ? `it was ended by ${signal}` : `it exited with code ${exitCode}`,
    );
  if (!seen)
    throw new WorkProblem("fail", `it exited with code 0, but never printed ${JSON.stringify(expect)}`);
  if (!stdout.isWhole)
    throw new WorkProblem("fail", "its standard output is too long to be a value; write it to a file");
  if (secrets.mask(stdout.toString()) !== stdout.toString())
    throw new WorkProblem("fail", "its standard output holds a secret, so it cannot be kept as a value");
  const outputs = keepsStdout ? { stdout: stdout.toString().replace(/\n+$/, "") } : undefined;
  return { verdict: "pass", summary: "", findings: [], compared: 1, read: [], outputs: outputs ?? {} };
}
