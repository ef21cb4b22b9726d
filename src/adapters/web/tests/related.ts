import { relative } from "node:path";
import type { ValueRecord } from "../../../plan/value.js";
import { changedFiles, findBase, type ChangedFile } from "../../change/base.js";
import { Halt } from "../../outcome.js";
import type { Site } from "../site.js";

const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
/** Files that act on tests which do not import them. */
const AMBIENT = /config|setup|teardown|workspace|global|fixture|__mocks__|\.d\.[cm]?ts$|(?:^|\/)\./i;
/** Git quotes any other name, and a runner then misses the file. */
const PLAIN = /^[ !#-[\]-~]+$/;

/** The commit to give a runner so that it selects the related tests; or why all must run. */
export type Selection = { readonly since: string } | { readonly whyAll: string };

export async function selectRelated(args: ValueRecord, site: Site): Promise<Selection> {
  try {
    const base = await findBase(args, site.host);
    if (base.head === undefined) return { whyAll: "there is no commit" };
    const whyAll = reasonForAll(await changedFiles(base, site.host), relative(site.root, site.folder));
    return whyAll === undefined ? { since: base.commit } : { whyAll };
  } catch (error) {
    if (error instanceof Halt) return { whyAll: error.message };
    throw error;
  }
}

/** Imports show what a change can break only where all of it is code in `folder` that is still there. */
export function reasonForAll(
  changes: readonly Pick<ChangedFile, "status" | "path">[],
  folder: string,
): string | undefined {
  if (changes.length === 0) return "nothing changed";
  const prefix = folder === "" ? "" : `${folder}/`;
  const blind = changes.find(
    ({ status, path }) =>
      status === "deleted" ||
      status === "renamed" ||
      !path.startsWith(prefix) ||
      !CODE.test(path) ||
      !PLAIN.test(path) ||
      AMBIENT.test(path.slice(prefix.length)),
  );
  return blind && `${blind.path} was ${blind.status}`;
}
