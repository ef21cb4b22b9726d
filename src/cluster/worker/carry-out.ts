/** Does one job in its copy of the project, with the code that a local run uses. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Digest } from "../../plan/journal.js";
import type { Action, AdapterWork, Check, CommandWork } from "../../plan/plan.js";
import { toWords } from "../../plan/value.js";
import type { Tools } from "../../runtime/engine.js";
import { describeChanges } from "../../runtime/files/digest.js";
import { expandGlobs, isAmong } from "../../runtime/files/globs.js";
import { statOf } from "../../runtime/files/walk.js";
import { succeeded } from "../../runtime/interpreter/verdicts.js";
import { asProblem, WorkProblem } from "../../runtime/problem.js";
import { Log } from "../../runtime/process/log.js";
import { isProjectFile, readText } from "../../runtime/store/layout.js";
import { realCall } from "../../runtime/work/action.js";
import { attempt, masked, outcomeOfProblem, type Attempt } from "../../runtime/work/attempt.js";
import { toolsOf } from "../../runtime/work/binding.js";
import { resolveCall, type Call } from "../../runtime/work/call.js";
import { OutputWatch } from "../../runtime/work/outputs.js";
import { Values } from "../../runtime/work/values.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import { holderOf } from "../home/placement.js";
import type { Job, Reply } from "../job.js";
import type { Store } from "../store/store.js";
import type { Copy } from "./copy.js";
import { cacheKey, recall } from "./shared-cache.js";

export interface Assignment {
  readonly job: Job;
  readonly worker: string;
  readonly copy: Copy;
  readonly workspace: Workspace;
  readonly store: Store;
  readonly isNamed: (path: string) => boolean;
  /** Called last before the work starts. It may refuse with a problem. */
  readonly beforeStart: () => void;
}

interface Ready {
  readonly holder: Check | Action;
  readonly work: CommandWork | AdapterWork;
  readonly call: Call;
  readonly tools: Tools;
}

const LOG = "job.log";
const LARGEST_LOGIN = 1024 * 1024;

export async function carryOut(assignment: Assignment): Promise<Reply> {
  const { job, worker, workspace, store } = assignment;
  let ready: Ready;
  try {
    ready = await getReady(job, workspace);
    assignment.beforeStart();
  } catch (error) {
    return refusal(error, job, worker);
  }
  const { tools } = ready;
  if (job.purpose === "survey") return { ...emptyReply(job, worker), tools };
  const key = cacheKey(job, tools);
  const oldOutputs = outputGlobs(ready.work).flatMap((globs) =>
    expandGlobs(workspace.root, globs, { mayBeEmpty: true }),
  );
  const remembered = key && !job.force ? await recall(key, oldOutputs, workspace.tree, store) : undefined;
  if (remembered && !remembered.left.some(assignment.isNamed)) return { ...remembered, worker, cached: true };
  // A check that runs again must earn its pass again.
  if (key && job.force) await store.forget(key);
  return runAfresh(ready, key, assignment);
}

/** The reply for work that was not started. */
export function refusal(error: unknown, job: Job, worker: string): Reply {
  const problem = asProblem(error);
  if (!problem) throw error;
  const outcome = outcomeOfProblem(new WorkProblem(problem.verdict, `on ${worker}, ${problem.message}`));
  return { ...emptyReply(job, worker), outcome };
}

function emptyReply({ root, place }: Job, worker: string): Reply {
  const outcome = { verdict: "pass", summary: "", findings: [], compared: 0, read: [], outputs: {} } as const;
  return { root, place, worker, tools: {}, outcome, durationMs: 0, log: "", seen: {}, changes: [], left: [] };
}

async function getReady({ id, text, fixed, share }: Job, workspace: Workspace): Promise<Ready> {
  const holder = holderOf(id, workspace.state.index);
  const { work } = holder;
  if (work.kind === "confirm") throw new Error(`${id} is for a person`);
  const others = describeChanges(fixed, workspace.tree.manifest(Object.keys(fixed)));
  if (others !== undefined)
    throw new WorkProblem("error", `a file with an absolute path is not the project's: ${others}`);
  const shown = resolveCall(work, new Values(workspace, "masked"), workspace);
  if (shown.text !== text)
    throw new WorkProblem("error", `its globs match other files, so it would be: ${shown.text}`);
  const tools = await toolsOf(work, shown, workspace);
  const call =
    "risk" in holder
      ? realCall(holder, workspace)
      : resolveCall(work, new Values(workspace, "real"), workspace);
  return {
    holder,
    work,
    tools,
    call: share && call.kind === "adapter" ? { ...call, args: { ...call.args, share } } : call,
  };
}

async function runAfresh(
  { holder, work, call, tools }: Ready,
  key: Digest | undefined,
  assignment: Assignment,
): Promise<Reply> {
  const { job, worker, copy, workspace, store } = assignment;
  const { root, tree, surroundings } = workspace;
  const log = new Log(join(root, ".trellis"), LOG, surroundings.secrets);
  const options = {
    timeoutMs: holder.timeoutMs,
    isAction: "risk" in holder,
    workDir: join(root, job.place),
    log,
  };
  const watch = new OutputWatch(work.kind === "command" ? work.outputs : {}, workspace);
  const tried = await attempt(job.id, call, options, workspace).finally(() => watch.end());
  const written = writtenOutputs(watch);
  const given = new Set(copy.paths);
  const isProduct = (path: string): boolean =>
    path.startsWith(`${job.place}/`) ||
    outputGlobs(work).some((globs) => isAmong(globs, path)) ||
    // What an action wrote, such as a read-back of the board, may never be had again.
    (isProjectFile(path) &&
      !given.has(path) &&
      (options.isAction || assignment.isNamed(path)) &&
      !holdsSecret(path, workspace));
  const { changes, left } = await copy.changes(new Set(written), isProduct, tree);
  await copy.keep(changes, store);
  const outcome = atHome(tried, assignment);
  const reply: Reply = {
    ...emptyReply(job, worker),
    tools,
    outcome,
    durationMs: tried.durationMs,
    log: copy.asAtHome((log.close() && readText(join(root, ".trellis", LOG))) ?? ""),
    seen: tree.manifest(outcome.read),
    changes,
    left,
  };
  const isSteady = changes.every(([path]) => isProduct(path) || !given.has(path));
  if (key && written && isSteady && succeeded(outcome.verdict))
    await store.remember(
      key,
      await store.keepData({
        ...reply,
        key,
        changes: changes.filter(([path, entry]) => entry && isProduct(path)),
        left: [...left, ...changes.flatMap(([path]) => (isProduct(path) ? [] : path))],
      }),
    );
  return reply;
}

/** Gives `undefined` if one is missing, which the project's machine will find and say. */
function writtenOutputs(watch: OutputWatch): string[] | undefined {
  try {
    return Object.keys(watch.product().files);
  } catch (error) {
    if (error instanceof WorkProblem) return undefined;
    throw error;
  }
}

/** A file that a command logs in with is small. */
function holdsSecret(path: string, { root, surroundings }: Workspace): boolean {
  const stats = statOf(join(root, path));
  return (
    stats?.isFile() === true &&
    stats.size < LARGEST_LOGIN &&
    surroundings.secrets.areIn(readFileSync(join(root, path)))
  );
}

function outputGlobs(work: CommandWork | AdapterWork): string[][] {
  return work.kind === "command" ? Object.values(work.outputs).map(toWords) : [];
}

function atHome({ outcome }: Attempt, { job, copy, workspace }: Assignment): Attempt["outcome"] {
  const { summary, findings, cases, requirements } = outcome;
  const shown = masked({ summary, findings, cases, requirements }, workspace.surroundings.secrets);
  const read = outcome.read
    .map((path) => copy.nameOf(path))
    .filter((path) => !path.startsWith(`${job.place}/`));
  return JSON.parse(JSON.stringify({ ...outcome, ...shown, read }), (_key, value: unknown) =>
    typeof value === "string" ? copy.asAtHome(value) : value,
  ) as Attempt["outcome"];
}
