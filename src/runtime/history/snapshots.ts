/** Copies of the work tree, in a git repository of Trellis's own: the user's is never opened for writing. */
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunEvent } from "../../plan/journal.js";
import { TrellisError } from "../problem.js";
import { git } from "../process/utility.js";
import { PATHS, scratchFolder } from "../store/layout.js";
import type { Workspace } from "../work/workspace.js";

/** Whatever `.gitattributes` says, a file comes back with the bytes that it had. */
const VERBATIM = "* -text -eol -crlf -filter -ident -working-tree-encoding\n";

const ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_PARAMETERS: undefined,
  GIT_CONFIG_COUNT: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_AUTHOR_NAME: "Trellis",
  GIT_AUTHOR_EMAIL: "",
  GIT_COMMITTER_NAME: "Trellis",
  GIT_COMMITTER_EMAIL: "",
};

/** A run goes on without its snapshot, as where git is not installed. */
export async function saveTask(
  id: string,
  moment: "before" | "after",
  { root, run, tree }: Workspace,
): Promise<RunEvent> {
  try {
    const commit = await new Snapshots(root).take(await tree.allFiles(), run.id, `${moment} ${id}`);
    return { type: "files.saved", id, moment, commit };
  } catch (error) {
    if (!(error instanceof TrellisError)) throw error;
    return { type: "run.warned", message: `there is no snapshot to roll ${id} back to. ${error.message}` };
  }
}

/** The caller holds the project's lock. */
export class Snapshots {
  private readonly repository: string;

  constructor(private readonly root: string) {
    this.repository = join(root, PATHS.snapshots);
  }

  /** Gives the commit, which lives for as long as `run` does. */
  take(paths: readonly string[], run: string, message: string): Promise<string> {
    return this.withIndex(async (index) => {
      await this.create();
      await this.git(["update-index", "--add", "--remove", "-z", "--stdin"], index, paths);
      const tree = await this.git(["write-tree"], index);
      const commit = await this.git(["commit-tree", "-m", `${run}: ${message}`, tree]);
      await this.git(["update-ref", `refs/runs/${run}/${commit}`, commit]);
      return commit;
    });
  }

  async paths(commit: string): Promise<string[]> {
    return this.list(["ls-tree", "-r", "-z", "--name-only", commit]);
  }

  /** The paths that `to` has and `from` has not, or has otherwise. */
  differing(from: string, to: string): Promise<string[]> {
    return this.list(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=AMT", from, to]);
  }

  checkOut(commit: string, paths: readonly string[]): Promise<void> {
    return this.withIndex(async (index) => {
      await this.git(["read-tree", commit], index);
      await this.git(["checkout-index", "--force", "-z", "--stdin"], index, paths);
    });
  }

  async drop(runs: readonly string[]): Promise<void> {
    const folders = runs.map((run) => `refs/runs/${run}`);
    if (!existsSync(this.repository) || !folders.some((folder) => existsSync(join(this.repository, folder))))
      return;
    // Its refs are never packed, so each run's are one folder.
    for (const folder of folders) rmSync(join(this.repository, folder), { recursive: true, force: true });
    await this.git(["prune", "--expire=now"]);
  }

  /** It appears whole, so that a kill leaves none that is half made. */
  private async create(): Promise<void> {
    if (existsSync(this.repository)) return;
    const made = scratchFolder(this.root);
    const { problem } = await git(["init", "--quiet", "--bare", "--template=", made], {
      cwd: this.root,
      env: ENVIRONMENT,
    });
    if (problem !== undefined) throw new TrellisError("broken", `${problem}.`);
    mkdirSync(join(made, "info"));
    writeFileSync(join(made, "info/attributes"), VERBATIM);
    if (!existsSync(this.repository)) renameSync(made, this.repository);
  }

  /** An index for one use leaves no lock behind for the next. */
  private async withIndex<T>(work: (index: string) => Promise<T>): Promise<T> {
    const scratch = scratchFolder(this.root);
    try {
      return await work(join(scratch, "index"));
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  private async list(args: readonly string[]): Promise<string[]> {
    return (await this.git(args)).split("\0").filter((path) => path !== "");
  }

  private async git(args: readonly string[], index?: string, paths: readonly string[] = []): Promise<string> {
    const { root: cwd, repository } = this;
    const env = { ...ENVIRONMENT, GIT_DIR: repository, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: index };
    const { stdout, problem } = await git(args, {
      cwd,
      env,
      input: paths.map((path) => `${path}\0`).join(""),
    });
    if (problem !== undefined) throw new TrellisError("broken", `Git failed on the snapshots: ${problem}`);
    return stdout;
  }
}
