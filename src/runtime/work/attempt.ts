/** Runs a call on this machine, within its time. */
import { mkdirSync } from "node:fs";
import type { AdapterOutcome, Finding } from "../../plan/adapter.js";
import { formatDuration } from "../../plan/duration.js";
import { requireRoom } from "../files/room.js";
import { asProblem, isDiskFull, unlessMissing, WorkProblem } from "../problem.js";
import { adapterHost } from "../process/adapter-host.js";
import { CappedText } from "../process/capped-text.js";
import { SHELL_NAME } from "../process/command.js";
import { labelOfAction, labelOfChecks } from "../process/kill.js";
import type { Log } from "../process/log.js";
import type { Secrets } from "../process/secrets.js";
import { spawn, type Supervision } from "../process/spawn.js";
import { withTimeout } from "../process/timeout.js";
import type { Call, CommandCall } from "./call.js";
import type { Workspace } from "./workspace.js";

export interface Attempt {
  readonly outcome: AdapterOutcome;
  readonly durationMs: number;
}

export interface AttemptOptions {
  /** As the workflow states it. */
  readonly timeoutMs: number | undefined;
  readonly isAction: boolean;
  /** The folder for an adapter to work in, absolute. */
  readonly workDir: string;
  readonly log: Log;
}

const CHECK_TIMEOUT_MS = 3_600_000;
const NOT_FOUND = new RegExp(
  `^${SHELL_NAME}: (?:(?:line )?\\d+: )?(?:exec: )?(.+): (?:command )?not found$`,
  "m",
);

/** Only a cancelled run or a full disk makes it reject. */
export async function attempt(
  id: string,
  call: Call,
  { workDir, log, ...options }: AttemptOptions,
  workspace: Workspace,
): Promise<Attempt> {
  const { root, secrets, signal: cancelled } = workspace.surroundings;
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
    return { ...outcomeOfProblem(problem), findings: leftBehind };
  });
  return { outcome, durationMs: Math.round(performance.now() - started) };
}

export function outcomeOfProblem({ verdict, message }: WorkProblem): AdapterOutcome {
  return { verdict, summary: message, findings: [], compared: 0, read: [], outputs: {} };
}

/** The same with no secret in any text that is shown. */
export function masked<Shown extends Pick<AdapterOutcome, "summary" | "findings">>(
  shown: Shown,
  secrets: Secrets,
): Shown {
  return JSON.parse(JSON.stringify(shown), (key, value: unknown) =>
    typeof value === "string" && key !== "severity" && key !== "waves" ? secrets.mask(value) : value,
  ) as Shown;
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
