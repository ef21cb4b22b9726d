import { posix } from "node:path";
import type { CheckResult, Evidence, Manifest } from "../../plan/journal.js";
import { belongsToWholeTree, type AdapterWork, type Check, type CommandWork } from "../../plan/plan.js";
import { secretsRead, workExprs } from "../../plan/uses.js";
import type { Errand, Workers } from "../engine.js";
import { changedPaths, describeChanges, digestOf } from "../files/digest.js";
import { absolute, statOf } from "../files/walk.js";
import { succeeded } from "../interpreter/verdicts.js";
import { WorkProblem } from "../problem.js";
import { commandOf, keepBasis } from "./basis.js";
import { bindCheck, type Binding } from "./binding.js";
import { resolveCall } from "./call.js";
import { execute, resultOfProblem, type Execution } from "./execute.js";
import { collectAdapterOutputs, OutputWatch } from "./outputs.js";
import { Values } from "./values.js";
import type { Product, Workspace } from "./workspace.js";

export interface CheckOptions {
  readonly force: boolean;
  /** Called when the cache has no answer, and the check is about to run. */
  readonly onStart: (command: string) => void;
}

export type RunnableCheck = Check & { readonly work: CommandWork | AdapterWork };

/** Gives a check's result for today's files, from the cache or by running it. */
export async function runCheck(
  check: RunnableCheck,
  options: CheckOptions,
  workspace: Workspace,
): Promise<CheckResult> {
  const { cache } = workspace;
  try {
    if (workspace.surroundings.elsewhere?.checks.has(check.id))
      throw new WorkProblem(
        "fail",
        "its files have changed since the verify job, and a release job checks and builds nothing again",
      );
    const workers = workspace.workersFor(check.id);
    if (workers) return await runOn(workers, check, options, workspace);
    const before = await bindCheck(check.id, check.work, workspace);
    const reusable = isReusable(check, workspace);
    const remembered = reusable && !options.force ? recall(before, workspace) : undefined;
    if (remembered) return remembered;
    if (reusable) cache.forgetResult(before.key);
    const { result, steady } = await runAfresh(check, before, options, workspace);
    if (reusable && steady && result.evidence) cache.storeResult(result.evidence.key, result);
    return result;
  } catch (error) {
    return { ...resultOfProblem(error), cached: false };
  }
}

/** Only the worker that takes it knows its tools, so that worker looks in the store's cache, and fills it. */
async function runOn(
  workers: Workers,
  check: RunnableCheck,
  { force, onStart }: CheckOptions,
  workspace: Workspace,
): Promise<CheckResult> {
  const { id, work } = check;
  const before = await bindCheck(id, work, workspace, {});
  // A pass from the store brings its outputs along, and must not bring them over an input that was edited.
  const shared = workspace.tree.manifest(before.shared);
  const key = isReusable(check, workspace) ? digestOf([before.key, shared]) : undefined;
  const errand = await workers.prepare({ id, files: { ...before.inputs, ...shared }, key, force }, workspace);
  return (await runAfresh(check, before, { onStart, errand }, workspace)).result;
}

/** The cached pass that holds for today's files. */
export function recall(binding: Binding, workspace: Workspace): CheckResult | undefined {
  const result = workspace.cache.result(binding.key);
  return result?.evidence && !filesChanged(result.evidence, binding, workspace)
    ? { ...result, cached: true }
    : undefined;
}

/** Names what differs among the files that a check came across or wrote. */
export function filesChanged(
  { discovered, written }: Evidence,
  { shared }: Binding,
  { tree }: Workspace,
): string | undefined {
  const recorded = { ...discovered, ...written };
  const paths = [...Object.keys(recorded), ...shared];
  return paths.length === 0 ? undefined : describeChanges(recorded, tree.manifest(paths));
}

/** Whether a later run can tell that all it stands on is the same. No key shows that of a secret, or of a board. */
export function isReusable({ id, work }: RunnableCheck, { state: { index } }: Workspace): boolean {
  const effects = index.effectsBefore(id);
  return (
    !belongsToWholeTree(work) &&
    secretsRead(workExprs(work)).length === 0 &&
    effects.every((action) => action.risk === "L1" && action.work.inputs)
  );
}

/** The result is not `steady` if a script changed meanwhile, which the command itself most likely did. */
async function runAfresh(
  { id, work, timeoutMs }: RunnableCheck,
  before: Binding,
  { onStart, errand }: Pick<CheckOptions, "onStart"> & { readonly errand?: Errand },
  workspace: Workspace,
): Promise<{ result: CheckResult; steady: boolean }> {
  const usesSecrets = !errand && secretsRead(workExprs(work)).length > 0;
  const call = usesSecrets ? resolveCall(work, new Values(workspace, "real"), workspace) : before.call;
  const signature = call.kind === "adapter" ? call.adapter.signature : undefined;
  onStart(workspace.surroundings.secrets.mask(commandOf(before.call)));
  const startedAt = signature ? workspace.run.lastWrittenAt() : 0;
  workspace.archive.keepFiles(before.inputs, workspace.surroundings.secrets);
  const watch = new OutputWatch(work.kind === "command" ? work.outputs : {}, workspace);
  const execution = await execute(id, call, { timeoutMs, isAction: false, errand }, workspace).finally(() =>
    watch.end(),
  );
  const read = readBesides(execution, before, workspace);
  const { remote } = execution;
  const ran = {
    ...execution.result,
    basis: keepBasis({ ...before, tools: remote?.tools ?? before.tools }, read, workspace),
  };
  if (!succeeded(ran.verdict)) return { result: { ...ran, outputs: {}, cached: false }, steady: false };
  try {
    const product: Product = signature
      ? collectAdapterOutputs(execution, signature, workspace)
      : watch.product();
    const after = await bindCheck(id, work, workspace, remote && before.tools);
    requireUnchanged(work, before, after);
    const tools = remote?.tools ?? after.tools;
    const unwritten = after.shared.filter((path) => !Object.hasOwn(product.files, path));
    const evidence: Evidence = {
      key: remote ? after.keyWith(tools) : after.key,
      inputs: workspace.archive.keepManifest(after.inputs, after.inputsDigest),
      tools,
      discovered: {
        ...discoveredInputs(read, startedAt, workspace),
        ...workspace.tree.manifest(unwritten),
      },
      written: product.files,
      leftOver: product.leftOver,
    };
    const steady = Object.entries(before.inputs).every(([path, digest]) => after.inputs[path] === digest);
    return {
      result: {
        ...ran,
        outputs: { ...ran.outputs, ...product.outputs },
        evidence,
        cached: remote?.cached ?? false,
      },
      steady,
    };
  } catch (error) {
    return {
      result: {
        ...resultOfProblem(error),
        durationMs: ran.durationMs,
        log: ran.log,
        workers: ran.workers,
        basis: ran.basis,
        cached: false,
      },
      steady: false,
    };
  }
}

function requireUnchanged(work: RunnableCheck["work"], before: Binding, after: Binding): void {
  if (after.key === before.key) return;
  const changed = changedPaths(before.inputs, after.inputs);
  const mayBeOwn = [...before.laterScripts, ...after.laterScripts];
  if (changed.length > 0 && changed.every((path) => mayBeOwn.includes(path))) return;
  const remedy =
    work.kind === "command"
      ? ". With no `inputs` it belongs to the whole work tree: declare its `inputs` or `outputs`, or have git ignore the file"
      : ". It belongs to the whole work tree: have git ignore what its tool writes";
  const advice = belongsToWholeTree(work) ? remedy : "";
  const what = describeChanges(before.inputs, after.inputs) ?? "its tools changed";
  throw new WorkProblem("fail", `its result is void: ${what} while it ran${advice}`);
}

/** The files that an adapter came across, beside those that it was given. */
function readBesides({ read, workDir }: Execution, before: Binding, { root }: Workspace): string[] {
  return read
    .map((path) => posix.normalize(absolute(root, path)))
    .filter((path) => !path.startsWith(`${workDir}/`))
    .map((path) => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path))
    .filter((path) => !Object.hasOwn(before.inputs, path));
}

/** These could not be hashed beforehand, so their change times must show that they stood still. */
function discoveredInputs(paths: readonly string[], startedAt: number, { root, tree }: Workspace): Manifest {
  const manifest = tree.manifest(paths);
  const moved = paths.find(
    (path) => manifest[path] !== null && (statOf(absolute(root, path))?.ctimeMs ?? Infinity) > startedAt,
  );
  if (moved !== undefined) throw new WorkProblem("fail", `its result is void: ${moved} changed while it ran`);
  return manifest;
}
