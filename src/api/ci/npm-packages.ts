/** The npm packages of a project whose dependencies a job must install. */
import { dirname, join, relative, resolve } from "node:path";
import type { Plan, Work } from "../../plan/plan.js";
import { worksOf } from "../../plan/uses.js";
import { isRecord, own, toRecord, type Value } from "../../plan/value.js";
import type { PackageManager, Pipeline } from "../../report/ci/pipeline.js";
import { statOf } from "../../runtime/files/walk.js";
import { git } from "../../runtime/process/utility.js";
import { parseJson, readText } from "../../runtime/store/layout.js";

const LOCK_FILES: Readonly<Record<string, PackageManager>> = {
  "package-lock.json": "npm ci",
  "npm-shrinkwrap.json": "npm ci",
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
};

export interface NpmPackages extends Pick<Pipeline, "dependencies"> {
  /** The folder of the package that depends on Trellis, from the project's root. */
  readonly trellisIn?: string;
}

export async function findNpmPackages(
  plans: readonly Plan[],
  usesNode: boolean,
  { root, top }: { readonly root: string; readonly top: string },
): Promise<NpmPackages> {
  const manifestsAbove = (folder: string): string[] => {
    if (folder !== top && !folder.startsWith(`${top}/`)) return [];
    const above = folder === top ? [] : manifestsAbove(dirname(folder));
    return statOf(join(folder, "package.json")) ? [folder, ...above] : above;
  };
  const owner = manifestsAbove(root).find(dependsOnTrellis);
  const works = plans.flatMap(({ steps }) => steps.flatMap(worksOf));
  const used = usesNode ? works.map(({ work }) => resolve(root, folderOf(work))) : [];
  const managers = new Map<string, PackageManager>();
  let trellisIn: string | undefined;
  for (const folder of new Set([...(owner === undefined ? [] : [owner]), ...used])) {
    const [home, manager] = (await installedAt(manifestsAbove(folder))) ?? [];
    if (home === undefined || manager === undefined) continue;
    managers.set(relative(root, home) || ".", manager);
    // pnpm links a dependency into its own package; the others move it to the top of the workspace.
    if (folder === owner) trellisIn = relative(root, manager === "pnpm" ? owner : home) || ".";
  }
  const dependencies = [...managers]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([folder, manager]) => ({ folder, manager }));
  return { dependencies, trellisIn };
}

/** The nearest package with a lock file, which may be the top of a workspace; or else the nearest. */
async function installedAt(folders: readonly string[]): Promise<[string, PackageManager] | undefined> {
  for (const folder of folders) {
    for (const [name, manager] of Object.entries(LOCK_FILES)) {
      if (!statOf(join(folder, name))) continue;
      // One that git ignores is on this machine only.
      if ((await git(["check-ignore", "--", name], { cwd: folder })).stdout === "") return [folder, manager];
    }
  }
  return folders[0] === undefined ? undefined : [folders[0], "npm install"];
}

function dependsOnTrellis(folder: string): boolean {
  const manifest = parseJson<Value>(readText(join(folder, "package.json")));
  return (
    isRecord(manifest) &&
    ["dependencies", "devDependencies"].some((kind) =>
      Object.hasOwn(toRecord(manifest[kind]), "trellis-gates"),
    )
  );
}

function folderOf(work: Work): string {
  if (work.kind !== "adapter") return (work.kind === "command" && work.dir) || ".";
  const folder = own(work.args, "folder");
  return folder?.op === "const" && typeof folder.value === "string" ? folder.value : ".";
}
