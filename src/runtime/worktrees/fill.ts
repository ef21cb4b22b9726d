/** What goes into a new tree: its commit, its submodules, and what git does not carry. */
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { covers, isExclusion, matchGlob, normalise } from "../files/globs.js";
import { isProjectFile } from "../store/layout.js";
import { contentsOf, isCheckedOut, submodulesOf, type Change } from "./changes.js";
import { copyMissing, copyOver } from "./copy.js";
import { below, type Place } from "./place.js";
import { gitAnswer, gitOutput } from "./repository.js";

/** Paths and globs start at the repository's top. */
export interface Supplies {
  /** The files that hold an agent to its rules. The tree gets them as they are now, committed or not. */
  readonly rails: readonly string[];
  /** What git does not track and the tree needs. If left out, each `node_modules` folder. */
  readonly copy?: readonly string[];
}

/** Paths start at the repository's top. */
export interface Filling {
  /** The workflow's files and hook settings that differ from the commit. */
  readonly carried: readonly string[];
  readonly copied: readonly string[];
  /** The main tree's other uncommitted changes, which the tree lacks. */
  readonly notCarried: readonly string[];
  readonly warnings: readonly string[];
}

export async function fill(place: Place, { rails, copy }: Supplies): Promise<Filling> {
  await gitOutput(place.unfinished, ["reset", "--hard", "--quiet", "--no-recurse-submodules"]);
  const warnings = await cloneSubmodules(place, "");
  const changes = (await contentsOf(place.top)).changes.filter(({ path }) => isOutsideState(path));
  const carried = [...new Set(rails.flatMap((path) => withTarget(place.top, path)))].filter((path) =>
    copyOver(place, path),
  );
  const matches = copy
    ?.filter((glob) => !isExclusion(glob))
    .flatMap((glob) => {
      const paths = matching(place.top, glob, changes);
      if (paths.length === 0) warnings.push(`\`${glob}\` matches nothing to copy`);
      return paths;
    });
  const copied = [...new Set(matches ?? packageFolders(place, changes))];
  const excluded = copy?.filter(isExclusion).map((glob) => glob.slice(1)) ?? [];
  for (const path of copied)
    copyMissing(place, path, (inner) => excluded.some((glob) => covers(glob, inner)));
  const isLeft = ({ kind, path }: Change): boolean =>
    !["ignored", "hidden"].includes(kind) &&
    !carried.includes(path) &&
    !(kind === "untracked" && copied.some((each) => covers(each, path)));
  return {
    carried,
    copied,
    notCarried: [...new Set(changes.filter(isLeft).map(({ path }) => path))],
    warnings,
  };
}

/** Each is cloned from the main tree's checkout, which needs no network and changes no shared configuration. */
async function cloneSubmodules(place: Place, folder: string): Promise<string[]> {
  const warnings: string[] = [];
  for (const submodule of await submodulesOf(join(place.unfinished, folder))) {
    const path = join(folder, submodule.path);
    const [source, target] = [join(place.top, path), join(place.unfinished, path)];
    if (!isCheckedOut(source)) {
      warnings.push(`the submodule ${path} is empty, as it is in the main tree`);
      continue;
    }
    await gitOutput(source, ["clone", "--quiet", "--no-checkout", "--origin=origin", "--", source, target]);
    await gitOutput(target, ["checkout", "--quiet", "--no-recurse-submodules", "--detach", submodule.commit]);
    const url = await gitAnswer(source, ["config", "remote.origin.url"]);
    if (url) await gitOutput(target, ["config", "--", "remote.origin.url", url]);
    warnings.push(...(await cloneSubmodules(place, path)));
  }
  return warnings;
}

function isOutsideState(path: string): boolean {
  return path.split("/").every((part) => isProjectFile(`${part}/`));
}

/** The file behind a link comes first, so that the link can stay one. */
function withTarget(top: string, path: string): string[] {
  const target = existsSync(join(top, path)) ? below(top, realpathSync(join(top, path))) : undefined;
  return target === undefined ? [path] : [target, path];
}

function packageFolders({ unfinished }: Place, changes: readonly Change[]): string[] {
  return changes
    .filter(({ kind }) => kind === "ignored" || kind === "untracked")
    .flatMap(({ path }) => /^(?:.*?\/)??node_modules(?=\/|$)/s.exec(path)?.[0] ?? [])
    .filter((folder) => existsSync(join(unfinished, dirname(folder))));
}

/** A glob may name a folder, as `**\/node_modules` does. */
function matching(top: string, glob: string, changes: readonly Change[]): string[] {
  if (existsSync(join(top, glob))) return [normalise(glob)];
  const whole = changes.flatMap(({ kind, path }) => (kind === "ignored" && covers(glob, path) ? path : []));
  const files = matchGlob(top, glob).filter((file) => !whole.some((each) => below(each, file) !== undefined));
  return [...whole, ...files];
}
