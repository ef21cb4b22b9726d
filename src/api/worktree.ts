import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { suggest } from "../compiler/diagnostics/suggest.js";
import { HOOK_SETTINGS } from "../plan/hook-settings.js";
import { isExclusion, matchGlob } from "../runtime/files/globs.js";
import { TrellisError } from "../runtime/problem.js";
import { PATHS } from "../runtime/store/layout.js";
import type { Filling, Supplies } from "../runtime/worktrees/fill.js";
import { openTree } from "../runtime/worktrees/open.js";
import { below, Place, placesOf, requireName } from "../runtime/worktrees/place.js";
import { removeTree, type Removal } from "../runtime/worktrees/remove.js";
import { locate } from "../runtime/worktrees/repository.js";
import { survey, worktreeAt, type Worktree, type WorktreeStatus } from "../runtime/worktrees/survey.js";
import type { Compiled } from "./compile.js";
import type { LoadOptions } from "./load.js";
import { adaptersOf, findEntry, startFolder, type ProjectOptions } from "./project.js";

export type { Removal as WorktreeRemoval, Worktree, WorktreeStatus };

export interface WorktreeOptions extends Omit<LoadOptions, "cache"> {
  /** One is made up if left out. A tree that has this name already is opened. */
  readonly name?: string;
  /** A YAML or JSON rule file, from `cwd`. The default is the project's `.trellis/worktree.yaml`, if it has one. */
  readonly rules?: string;
}

export interface OpenedWorktree extends Worktree, Filling {
  readonly created: boolean;
  /** The workflow's file in the tree, absolute. Pass it to `load`. */
  readonly file: string;
}

interface RuleText {
  readonly text: string;
  readonly warnings: readonly string[];
}

const NOTHING_NEW: Filling = { carried: [], copied: [], notCarried: [], warnings: [] };

/** Gives a project a git work tree of its own, in which the selected workflow can run. */
export async function openWorktree(options: WorktreeOptions = {}): Promise<OpenedWorktree> {
  const entry = findEntry(options);
  const name = requireName(options.name ?? `run-${randomBytes(3).toString("hex")}`);
  const { top, project, inside } = await locate(entry.root);
  if (inside && inside.name !== name) {
    throw new TrellisError(
      "invalid",
      `This is the work tree ${inside.name} already. Run here without --worktree, or start another from ${join(top, project)}.`,
    );
  }
  const place = new Place(top, name);
  const origin = join(top, project);
  const given =
    options.rules === undefined ? undefined : await readRules(startFolder(options), options.rules);
  let rules = given;
  const supplies = async (): Promise<Supplies & { rules?: string }> => {
    const { compileProject } = await import("./compile.js");
    const signatures = adaptersOf(options).map(({ signature }) => signature);
    const compiled = compileProject({ root: origin, name: entry.name }, signatures, options);
    if (existsSync(join(origin, PATHS.worktreeRules))) rules ??= await readRules(origin, PATHS.worktreeRules);
    return { ...suppliesFor(compiled, top, origin), rules: rules?.text };
  };
  const filling = await openTree(place, { project, rules: given?.text, supplies });
  const tree = worktreeAt(place, project);
  return {
    ...tree,
    file: join(tree.root, entry.name),
    created: filling !== undefined,
    ...(filling ?? NOTHING_NEW),
    warnings: [...(filling?.warnings ?? []), ...(rules?.warnings ?? [])],
  };
}

/** The work trees that Trellis made of the repository that `cwd` is in. */
export async function listWorktrees(
  options: Pick<ProjectOptions, "cwd" | "file"> = {},
): Promise<WorktreeStatus[]> {
  const trees: WorktreeStatus[] = [];
  for (const place of await placesFor(options)) {
    const { isSquashed: _forRemoval, ...status } = await survey(place);
    trees.push(status);
  }
  return trees;
}

/** Removes a work tree unless that would lose work. Its journals and releases move to the main project. */
export async function removeWorktree(
  name: string,
  options: Pick<ProjectOptions, "cwd" | "file"> = {},
): Promise<Removal> {
  const places = await placesFor(options);
  const place = places.find((each) => each.name === name);
  if (place) return removeTree(place);
  const known = places.map((each) => each.name);
  throw new TrellisError(
    "invalid",
    `There is no work tree \`${name}\`. ${suggest(name, known) ?? "There are none."}`,
  );
}

async function placesFor(options: ProjectOptions): Promise<Place[]> {
  const { top } = await locate(options.file === undefined ? startFolder(options) : findEntry(options).root);
  return placesOf(top);
}

async function readRules(folder: string, path: string): Promise<RuleText> {
  const { openSettings, readRuleFile } = await import("./import/rule-file.js");
  return { warnings: readRuleFile(folder, path).warnings, text: openSettings(folder, path).text };
}

function suppliesFor({ plan: { settings }, sources }: Compiled, top: string, origin: string): Supplies {
  const fromTop = (path: string): string | undefined => below(top, resolve(origin, path));
  const isNamedAbsolutely = (path: string): boolean =>
    [...sources.values()].some((text) => text.includes(`"${resolve(origin, path)}"`));
  const stray = [...sources.keys()].find((path) => fromTop(path) === undefined && !isNamedAbsolutely(path));
  if (stray !== undefined) {
    throw new TrellisError(
      "invalid",
      `${stray} lies outside the repository, so a work tree would not find it. Move it inside, or name it by its absolute path.`,
    );
  }
  const hooks = [origin, top].flatMap((folder) =>
    HOOK_SETTINGS.flatMap((glob) => matchGlob(folder, glob)).map((path) => join(folder, path)),
  );
  const rails = [...sources.keys(), ...hooks, ...(settings?.signers === undefined ? [] : [settings.signers])];
  const copy = settings?.worktree?.copy?.map((glob) => {
    const sign = isExclusion(glob) ? "!" : "";
    const path = resolve(origin, glob.slice(sign.length));
    if (below(top, path) !== undefined) return sign + (relative(top, path) || ".");
    throw new TrellisError(
      "invalid",
      `\`${glob}\` lies outside the repository, so it cannot be copied to a work tree.`,
    );
  });
  return { rails: rails.flatMap((path) => fromTop(path) ?? []), copy };
}
