/** The work tree as a task's diff sees it. It needs no git, and no commit can hide a change from it. */
import { judgeChange } from "../../guard/judge.js";
import { HOOK_SETTINGS } from "../../plan/hook-settings.js";
import type { Digest, Manifest } from "../../plan/journal.js";
import { digestOf } from "../files/digest.js";
import { expandGlobs, normalise } from "../files/globs.js";
import { absolute, statOf, walk } from "../files/walk.js";
import { parseJson, readText } from "../store/layout.js";
import type { Workspace } from "../work/workspace.js";
import { realDisk } from "./disk.js";
import { railsOf } from "./rails.js";

/** Claude Code itself writes there whenever its user allows something for good. */
const LOCAL_SETTINGS = ".claude/settings.local.json";

/** `known` are paths to look at even if git ignores them. A glob or a folder among them is no file, and drops out. */
export async function takeStock(workspace: Workspace, known: readonly string[] = []): Promise<Manifest> {
  const ignored = await guardedAmong(await workspace.tree.ignoredNow(), workspace);
  const settings = expandGlobs(workspace.root, HOOK_SETTINGS, { mayBeEmpty: true });
  const paths = new Set([...(await workspace.wholeTree()), ...ignored, ...settings, ...known]);
  const stock = Object.create(null) as Record<string, Digest>;
  for (const path of [...paths].sort()) {
    const digest = contentOf(path, workspace);
    if (digest !== null) stock[path] = digest;
  }
  return stock;
}

export async function keepStock(workspace: Workspace, writes: readonly string[] = []): Promise<Digest> {
  return workspace.archive.keepManifest(await takeStock(workspace, writes.map(normalise)));
}

/** Tools write what git ignores all the time, so of that only what a `deny` or an `ask` names is watched. */
async function guardedAmong(ignored: readonly string[], workspace: Workspace): Promise<string[]> {
  const { root, plan, surroundings } = workspace;
  const ofPhases = plan.steps.flatMap((step) => (step.kind === "phase" ? step.policies : []));
  const policies = [...plan.policies, ...ofPhases, ...(await surroundings.treeRules()).policies].map(
    (policy) => ({
      ...policy,
      rules: policy.rules.filter(({ effect }) => effect === "deny" || effect === "ask"),
    }),
  );
  const rails = railsOf(root, policies, plan);
  const isGuarded = (path: string): boolean => judgeChange("delete", path, rails).decision !== "allow";
  return ignored
    .filter((path) => path !== "" && !/(?:^|\/)(?:node_modules|\.trellis)(?:\/|$)/.test(path))
    .flatMap((path) => {
      if (!statOf(absolute(root, path))?.isDirectory()) return isGuarded(path) ? path : [];
      return isGuarded(`${path}/file`) ? walk(root, path) : [];
    })
    .filter((path) => !workspace.isDeclaredOutput(path));
}

/** A link counts by its text: what it leads to answers for itself. */
function contentOf(path: string, { root, tree }: Workspace): Digest | null {
  const file = absolute(root, path);
  const kind = realDisk.kindOf(file);
  if (kind === "link") return digestOf(["link", realDisk.targetOf(file)]);
  if (kind !== "file") return null;
  const settings = path === LOCAL_SETTINGS && parseJson<Record<string, unknown>>(readText(file));
  if (!settings) return tree.digest(path);
  const { hooks, disableAllHooks, env } = settings;
  return (hooks ?? disableAllHooks ?? env) === undefined ? null : digestOf([hooks, disableAllHooks, env]);
}
