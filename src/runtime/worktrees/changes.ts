import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "../store/layout.js";
import { gitOutput } from "./repository.js";

export interface Change {
  /** `hidden` is a file that git was told not to look at. `ignored` and `untracked` may be whole folders. */
  readonly kind: "staged" | "modified" | "hidden" | "untracked" | "ignored";
  readonly path: string;
}

export interface Submodule {
  readonly path: string;
  readonly commit: string;
}

export interface Contents {
  readonly changes: readonly Change[];
  /** Those that are checked out, each before the ones inside it. */
  readonly submodules: readonly string[];
}

const SUBMODULE_MODE = "160000";
/** Each option is stated, since the user's configuration may hide what it shows. */
const STATUS =
  "status --porcelain -z --no-renames --untracked-files=all --ignored=matching --ignore-submodules=dirty";

/** How a work tree and its submodules differ from their commits. Paths start at `top`. */
export async function contentsOf(top: string, folder = ""): Promise<Contents> {
  const cwd = join(top, folder);
  const [status, index] = await Promise.all([gitOutput(cwd, STATUS.split(" ")), indexOf(cwd)]);
  const changes = entriesOf(status).map((entry): Change => ({
    kind: kindOf(entry),
    path: join(folder, entry.slice(3).replace(/\/$/, "")),
  }));
  const submodules: string[] = [];
  for (const entry of index) {
    const path = join(folder, entry.path);
    if (entry.mode !== SUBMODULE_MODE) {
      if (/[Sa-z]/.test(entry.tag) && lstatSync(join(top, path), { throwIfNoEntry: false }))
        changes.push({ kind: "hidden", path });
    } else if (isCheckedOut(join(top, path))) {
      const inner = await contentsOf(top, path);
      for (const change of inner.changes) changes.push(change);
      submodules.push(path, ...inner.submodules);
    } else if (namesIn(join(top, path)).length > 0) changes.push({ kind: "untracked", path });
  }
  return { changes, submodules };
}

export async function submodulesOf(repository: string): Promise<Submodule[]> {
  return (await indexOf(repository)).filter(({ mode }) => mode === SUBMODULE_MODE);
}

export function isCheckedOut(submodule: string): boolean {
  return existsSync(join(submodule, ".git"));
}

async function indexOf(cwd: string): Promise<(Submodule & { tag: string; mode: string })[]> {
  return entriesOf(await gitOutput(cwd, ["ls-files", "-z", "-v", "--stage"])).map((entry) => {
    const [tag = "", mode = "", commit = ""] = entry.split(" ", 3);
    return { tag, mode, commit, path: entry.slice(entry.indexOf("\t") + 1) };
  });
}

function entriesOf(listing: string): string[] {
  return listing.split("\0").filter((entry) => entry !== "");
}

function kindOf([inIndex]: string): Change["kind"] {
  if (inIndex === "!") return "ignored";
  return inIndex === "?" ? "untracked" : inIndex === " " ? "modified" : "staged";
}
