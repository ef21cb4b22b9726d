import { posix } from "node:path";
import type { CheckResult, Evidence, Manifest } from "../../plan/journal.js";
import type { AdapterWork, Check, CommandWork } from "../../plan/plan.js";
import { secretsRead, workExprs } from "../../plan/uses.js";
import { describeChanges } from "../files/digest.js";
import { absolute, statOf } from "../files/walk.js";
import { succeeded } from "../interpreter/verdicts.js";
import { WorkProblem } from "../problem.js";
import { belongsToWholeTree, bindCheck, type Binding } from "./binding.js";
import { resolveCall } from "./call.js";
import { execute, resultOfProblem, type Execution } from "./execute.js";
import { collectAdapterOutputs, watchOutputs } from "./outputs.js";
import { Values } from "./values.js";
import type { Product, Workspace } from "./workspace.js";

const DEFAULT_TIMEOUT_MS = 3_600_000;

export interface CheckOptions {
  readonly force: boolean;
  /** Called when the cache has no answer, and the check is about to run. */
  readonly onStart: () => void;
}

/** Gives a check's result for today's files, from the cache or by running it. */
export async function runCheck(
  check: Check,
  work: CommandWork | AdapterWork,
  options: CheckOptions,
  workspace: Workspace,
): Promise<CheckResult> {
  const { cache, state } = workspace;
  try {
    const before = await bindCheck(check.id, work, workspace);
    // A secret is no part of the key, so nothing shows that it is the same one next time.
    const usesSecrets = secretsRead(workExprs(work)).length > 0;
    const reusable = !belongsToWholeTree(work) && !usesSecrets;
    const remembered = reusable && !options.force ? cache.result(before.key) : undefined;
    if (remembered?.evidence && !filesChanged(remembered.evidence, workspace))
      return { ...remembered, cached: true };

    if (reusable) cache.forgetResult(before.key);
    const call = usesSecrets ? resolveCall(work, new Values(workspace, "real"), workspace) : before.call;
    options.onStart();
    const startedAt = call.kind === "adapter" ? workspace.run.lastWrittenAt() : 0;
    const collectFiles = work.kind === "command" ? watchOutputs(work, workspace) : undefined;
    const timeoutMs =
      check.timeoutMs ??
      (call.kind === "adapter" ? call.adapter.signature.timeoutMs : undefined) ??
      DEFAULT_TIMEOUT_MS;
    const execution = await execute(
      check.id,
      call,
      { timeoutMs, isAction: false, keepsStdout: state.index.keepsStdout(check.id) },
      workspace,
    );
    const { read: _read, workDir: _workDir, ...ran } = execution;
    if (!succeeded(ran.verdict)) return { ...ran, outputs: {}, cached: false };
    try {
      const product = collectFiles?.() ?? adapterProduct(execution, before, workspace);
      await requireUnchanged(check.id, work, before, workspace);
      const evidence: Evidence = {
        key: before.key,
        inputs: cache.storeManifest(before.inputs, before.inputsDigest),
        tools: before.tools,
        discovered: discoveredInputs(execution, before, startedAt, workspace),
        written: product.files,
      };
      const result = { ...ran, outputs: { ...ran.outputs, ...product.outputs }, evidence, cached: false };
      if (reusable) cache.storeResult(before.key, result);
      return result;
    } catch (error) {
      return { ...resultOfProblem(error), durationMs: ran.durationMs, log: ran.log, cached: false };
    }
  } catch (error) {
    return { ...resultOfProblem(error), cached: false };
  }
}

/** Names what differs among the files that a check came across or wrote. */
export function filesChanged({ discovered, written }: Evidence, { tree }: Workspace): string | undefined {
  const recorded = { ...discovered, ...written };
  const paths = Object.keys(recorded);
  return paths.length === 0 ? undefined : describeChanges(recorded, tree.manifest(paths));
}

function adapterProduct(execution: Execution, { call }: Binding, workspace: Workspace): Product {
  return call.kind === "adapter"
    ? collectAdapterOutputs(execution, call.adapter.signature, workspace)
    : { outputs: {}, files: {} };
}

async function requireUnchanged(
  id: string,
  work: CommandWork | AdapterWork,
  before: Binding,
  workspace: Workspace,
): Promise<void> {
  const after = await bindCheck(id, work, workspace);
  if (after.key === before.key) return;
  const advice = belongsToWholeTree(work)
    ? ". With no `inputs` it belongs to the whole work tree: declare its `inputs`, or its `outputs`"
    : "";
  throw new WorkProblem(
    "fail",
    `its result is void: ${describeChanges(before.inputs, after.inputs) ?? "its tools changed"} while it ran${advice}`,
  );
}

/** These could not be hashed beforehand, so their change times must show that they stood still. */
function discoveredInputs(
  { read, workDir }: Execution,
  before: Binding,
  startedAt: number,
  { root, tree }: Workspace,
): Manifest {
  const paths = read
    .map((path) => posix.normalize(absolute(root, path)))
    .filter((path) => !path.startsWith(`${workDir}/`))
    .map((path) => (path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path))
    .filter((path) => !Object.hasOwn(before.inputs, path));
  const manifest = tree.manifest(paths);
  const moved = paths.find(
    (path) => manifest[path] !== null && (statOf(absolute(root, path))?.ctimeMs ?? Infinity) > startedAt,
  );
  if (moved !== undefined) throw new WorkProblem("fail", `its result is void: ${moved} changed while it ran`);
  return manifest;
}
