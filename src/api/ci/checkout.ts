/** The git checkout that a project lies in. */
import { resolve } from "node:path";
import { git } from "../../runtime/process/utility.js";
import { readText, STATE_FOLDER } from "../../runtime/store/layout.js";
import { Repository } from "../report/repository.js";

export interface Checkout {
  /** Absolute. With no repository, it is the project's root. */
  readonly top: string;
  /** The project's root from there, or empty. */
  readonly folder: string;
}

export function checkoutOf(root: string): Checkout {
  const folder = Repository.around(root)?.folder ?? "";
  return { folder, top: resolve(root, folder.replace(/[^/]+/g, "..")) };
}

export async function usesLargeFiles(root: string, top: string): Promise<boolean> {
  const nested = await listed(top, "--cached", "--others", "--exclude-standard", "--", "*/.gitattributes");
  const files = [
    resolve(root, ".gitattributes"),
    ...[".gitattributes", ...nested].map((path) => resolve(top, path)),
  ];
  return files.some((file) => readText(file)?.includes("filter=lfs"));
}

/** Absolute, and with those of submodules. */
export async function trackedFiles(top: string): Promise<string[]> {
  return (await listed(top, "--recurse-submodules")).map((path) => resolve(top, path));
}

async function listed(top: string, ...args: string[]): Promise<string[]> {
  return (await git(["ls-files", "-z", ...args], { cwd: top })).stdout.split("\0").filter(Boolean);
}

/** Why results for this work tree are not results for the commit, as a clause. */
export async function whyNotCommit(root: string, commit: string): Promise<string | undefined> {
  const named = (revision: string): ReturnType<typeof git> =>
    git(["rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`], { cwd: root });
  const [head, wanted] = await Promise.all([named("HEAD"), named(commit)]);
  if (head.problem !== undefined) return `git cannot tell what is checked out: ${head.problem}`;
  return head.stdout === wanted.stdout
    ? whyStateIsForeign(root)
    : `commit ${head.stdout} is checked out, and the pipeline is for ${commit}`;
}

export async function whyStateIsForeign(root: string): Promise<string | undefined> {
  const { stdout } = await git(["ls-files", "--", STATE_FOLDER], { cwd: root });
  return stdout === ""
    ? undefined
    : `${STATE_FOLDER}/ is checked in, and no result or approval from elsewhere counts. Remove it with \`git rm -r --cached ${STATE_FOLDER}\``;
}

/** Tracked files that an action may read without declaring them. */
export async function whyEdited(root: string): Promise<string | undefined> {
  const { stdout, problem } = await git(["diff", "--name-only", "--no-relative", "-z", "HEAD", "--"], {
    cwd: root,
  });
  if (problem !== undefined) return `git cannot compare the checkout with its commit: ${problem}`;
  return stdout === "" ? undefined : `${stdout.split("\0")[0]} differs from the commit`;
}
