/** Starts a workflow's `agent` for one attempt at a task. */
import { join } from "node:path";
import { formatDuration } from "../../plan/duration.js";
import type { RunEvent, WorkResult } from "../../plan/journal.js";
import { WorkProblem } from "../problem.js";
import { quoteWord } from "../process/command.js";
import { labelOfChecks } from "../process/kill.js";
import { Log } from "../process/log.js";
import { piped, spawn } from "../process/spawn.js";
import { withTimeout } from "../process/timeout.js";
import { PATHS, writeAtomically } from "../store/layout.js";
import { resultOfProblem } from "../work/execute.js";
import type { Workspace } from "../work/workspace.js";
import { briefOf } from "./brief.js";
import type { CallLog } from "./call-log.js";
import { turnLog } from "./turn.js";
import { UsageReader } from "./usage.js";

const TIMEOUT_MS = 4 * 3_600_000;
const POLL_MS = 250;
/** How many calls an agent that is told to stop may still try. */
const CALLS_OF_GRACE = 3;
const SHOWN_LINES = 20;
/** The shell's exit codes for that. */
const NOT_STARTED: readonly (number | null)[] = [126, 127];

/** The brief is its standard input, the file that `TRELLIS_BRIEF` names, and any argument that reads `{brief}`. */
export async function runAgent(
  id: string,
  command: readonly string[],
  record: (event: RunEvent) => void,
  workspace: Workspace,
): Promise<WorkResult> {
  const { root, run, surroundings } = workspace;
  record({ type: "agent.started", id, command: command.map(quoteWord).join(" ") });
  const place = PATHS.work(run.id, id, run.records.length);
  const { text } = briefOf(root, run, (await surroundings.treeRules()).policies, { isStarted: true });
  const briefFile = join(root, `${place}.brief.md`);
  writeAtomically(briefFile, text);
  const [program = "", ...args] = command.map((word) => (word === "{brief}" ? text : word));
  const env = {
    TRELLIS_TASK: id,
    TRELLIS_ATTEMPT: String(run.state.attemptOf(id)),
    TRELLIS_BRIEF: briefFile,
  };
  const [log, calls, usage] = [
    new Log(root, `${place}.log`, surroundings.secrets),
    turnLog(root, run),
    new UsageReader(),
  ];
  const onOutput = (lines: string, stream: string): void => {
    log.write(lines);
    if (stream === "stdout") usage.read(lines);
  };
  const started = performance.now();
  const outcome = await supervised(calls, surroundings.signal, async (signal): Promise<WorkResult> => {
    const exit = await spawn(piped({ program, args, cwd: root, env, stdin: text }), {
      signal,
      onOutput,
      label: labelOfChecks(root),
    });
    if (NOT_STARTED.includes(exit.exitCode))
      throw new WorkProblem("error", `\`${program}\` was not found, or could not be started`);
    if (exit.exitCode === 0)
      return { verdict: "pass", summary: "", findings: [], outputs: {}, durationMs: 0 };
    throw new WorkProblem(
      "fail",
      exit.exitCode === null
        ? `the agent was ended by ${exit.signal}`
        : `the agent exited with code ${exit.exitCode}`,
    );
  }).catch(resultOfProblem);
  calls.catchUp();
  const reported = usage.total();
  // An agent whose hooks have told of its model would be counted twice.
  if (reported && !calls.entries.some(({ kind }) => kind === "model"))
    calls.append({ kind: "model", ...reported }, id);
  return {
    ...outcome,
    durationMs: Math.round(performance.now() - started),
    output: log.lastLines(SHOWN_LINES) || undefined,
    log: log.close(),
  };
}

/** Ends the work when its time is up, or when it goes on calling tools after it was handed over. */
async function supervised<T>(
  calls: CallLog,
  cancelled: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const overrun = new AbortController();
  const watch = setInterval(() => {
    calls.catchUp();
    if (calls.handOvers.length > CALLS_OF_GRACE)
      overrun.abort(new WorkProblem("fail", "the agent did not stop"));
  }, POLL_MS);
  const timeUp = new WorkProblem("fail", `the agent timed out after ${formatDuration(TIMEOUT_MS)}`);
  try {
    return await withTimeout(TIMEOUT_MS, AbortSignal.any([cancelled, overrun.signal]), timeUp, work);
  } finally {
    clearInterval(watch);
  }
}
