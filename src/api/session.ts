/** What an agent's session tells Trellis beside its tool calls. */
import { hasTasks } from "../plan/plan.js";
import { TrellisError } from "../runtime/problem.js";
import { Secrets } from "../runtime/process/secrets.js";
import { isLocked } from "../runtime/store/lock.js";
import { formatAdvice } from "../runtime/tasks/advice.js";
import type { Usage } from "../runtime/tasks/call-log.js";
import { MAX_STOPS } from "../runtime/tasks/limits.js";
import { saveMemory } from "../runtime/tasks/memory.js";
import { addNote, NOTE_KINDS, type Note } from "../runtime/tasks/notes.js";
import { keepMemory, recollect } from "../runtime/tasks/recollect.js";
import { currentTask, handOverOf, hasFailed, turnLog } from "../runtime/tasks/turn.js";
import { findStateRoot } from "./project.js";
import { claim, runOf, type TaskOptions } from "./tasks.js";

export { NOTE_KINDS };

const LONGEST_NOTE = 10_000;

/** Adds to the memory of the run at hand, or with none to that of the project. */
export async function note(
  { text, why, kind = why ? "decision" : "fact" }: Note,
  options: TaskOptions = {},
): Promise<void> {
  if (text.trim() === "") throw new TrellisError("invalid", "The note is empty.");
  if (!NOTE_KINDS.includes(kind))
    throw new TrellisError("invalid", `A note's kind is one of: ${NOTE_KINDS.join(", ")}.`);
  if (text.length + (why?.length ?? 0) > LONGEST_NOTE)
    throw new TrellisError(
      "invalid",
      `A note has at most ${LONGEST_NOTE} characters. Put the rest in a file, and name that.`,
    );
  const root = findStateRoot(options);
  const latest = runOf(options);
  const run = latest && (latest.state.isOpen || hasFailed(latest)) ? latest : undefined;
  if (run?.plan.settings?.memory?.enabled === false)
    throw new TrellisError(
      "invalid",
      `\`${run.plan.workflow}\` keeps no memory: its \`options\` turn that off.`,
    );
  const { topic, task } = run ? recollect(run) : {};
  const secrets = new Secrets();
  addNote(root, { kind, text: secrets.mask(text), why: why && secrets.mask(why), topic, task });
  if (run) keepMemory(root, run);
  else saveMemory(root);
}

/** Why an agent may not stop yet, or `undefined` if it may. After a few refusals a person takes over. */
export async function objectToStop(options: TaskOptions = {}): Promise<string | undefined> {
  const root = findStateRoot(options);
  const run = runOf(options);
  // The runner checks an agent that it started as soon as that has exited.
  if (!run || (await isLocked(root))) return undefined;
  const task = currentTask(run)?.id;
  const log = turnLog(root, run);
  const isAtWork = task === undefined ? hasFailed(run) && !hasTasks(run.plan) : !handOverOf(root, run, task);
  if (!isAtWork || log.stops > MAX_STOPS) return undefined;
  const { accepted, objections } = await claim(run, task, { ...options, trial: true });
  if (accepted) return undefined;
  log.append({ kind: "stop" }, task);
  if (log.stops > MAX_STOPS) return undefined;
  const then = task === undefined ? "" : ", then run `trellis done`";
  return `${task === undefined ? run.plan.workflow : `The task ${task}`} is not done.\n${formatAdvice(objections)}\nMend that${then}.`;
}

/** Puts what an agent reports of its model into the trace of the open run. */
export async function recordUsage(usage: Usage, options: TaskOptions = {}): Promise<void> {
  const run = runOf(options);
  if (run?.state.isOpen)
    turnLog(findStateRoot(options), run).append({ kind: "model", ...usage }, currentTask(run)?.id);
}
