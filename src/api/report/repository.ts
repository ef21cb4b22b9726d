import { posix } from "node:path";
import { execaSync } from "execa";
import { TrellisError } from "../../runtime/problem.js";
import { OUTSIDE_GIT_HOOKS } from "../../runtime/process/utility.js";
import { MAX_READ_BYTES } from "./run-files.js";

const MAX_LISTING_BYTES = 500e6;

/** Reads the git repository around a project. Paths are relative to the project's root. */
export class Repository {
  private constructor(
    private readonly root: string,
    /** The root, from the repository's top. */
    readonly folder: string,
  ) {}

  /** An outer repository that ignores the whole project says nothing about its files. */
  static around(root: string): Repository | undefined {
    const [isInside, ...prefix] =
      git(root, ["rev-parse", "--is-inside-work-tree", "--show-prefix"])?.toString().split("\n") ?? [];
    const folder = prefix.join("\n").replace(/\/?\n$/, "");
    if (
      isInside !== "true" ||
      (folder !== "" && git(root, ["check-ignore", "--quiet", "../" + posix.basename(folder)]))
    )
      return undefined;
    return new Repository(root, folder);
  }

  commitOf(revision: string): string | undefined {
    if (revision.startsWith("-") || revision.includes("\0")) return undefined;
    const resolve = (name: string): string | undefined =>
      git(this.root, ["rev-parse", "--verify", "--quiet", "--end-of-options", name])?.toString().trim();
    const object = resolve(revision);
    return object !== undefined && /^[\da-f]+$/.test(object) ? resolve(`${object}^{commit}`) : undefined;
  }

  /** The object of each file of a commit. */
  filesOf(commit: string): Map<string, string> {
    const entries = this.list(["ls-tree", "-r", "-z", "--full-tree", commit]).map((entry) => {
      const [, object = "", path = ""] = /^\d+ \w+ (\w+)\t(.*)$/s.exec(entry) ?? [];
      return [this.fromRoot(path), object] as const;
    });
    return new Map(entries);
  }

  /** What differs between a commit and the work tree, untracked files included. */
  changedFrom(commit: string): string[] {
    return [
      ...this.list([
        "diff",
        "--name-only",
        "-z",
        "--no-renames",
        "--no-relative",
        "--no-ext-diff",
        commit,
        "--",
      ]),
      ...this.list(["ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--", ":/"]),
    ].map((path) => this.fromRoot(path));
  }

  content(object: string): Buffer | undefined {
    return git(this.root, ["cat-file", "blob", object], MAX_READ_BYTES);
  }

  private fromRoot(path: string): string {
    return posix.relative(`/${this.folder}`, `/${path}`);
  }

  private list(args: readonly string[]): string[] {
    const listing = git(this.root, args);
    if (!listing) throw new TrellisError("broken", `\`git ${args[0]}\` failed`);
    return listing.toString().split("\0").filter(Boolean);
  }
}

function git(cwd: string, args: readonly string[], maxBuffer = MAX_LISTING_BYTES): Buffer | undefined {
  const env = { ...OUTSIDE_GIT_HOOKS, GIT_OPTIONAL_LOCKS: "0" };
  const options = {
    cwd,
    env,
    maxBuffer,
    encoding: "buffer",
    stripFinalNewline: false,
    stdin: "ignore",
    reject: false,
  } as const;
  const { failed, stdout } = execaSync("git", args, options);
  return failed ? undefined : Buffer.from(stdout);
}
