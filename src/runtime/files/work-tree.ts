import { existsSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Digest, Manifest } from "../../plan/journal.js";
import { unlessMissing } from "../problem.js";
import { digestOf, digestOfFile, digestOfSmallFile } from "./digest.js";
import { absolute, statOf, walk } from "./walk.js";

/** File times are coarse. A digest is reused only for a file that had been still for this long. */
const SETTLED_MS = 2500;

/** The project's files as they are now. Nothing that it remembers outlives the process. */
export class WorkTree {
  private readonly digests = new Map<string, { readonly stamp: string; readonly digest: Digest }>();
  private readonly seen = new Set<string>();
  private ignored = new Set<string>();
  private unignored: Set<string> | undefined;
  private asking: Promise<void> | undefined;

  constructor(
    readonly root: string,
    /** Where an empty repository may be made, to read `.gitignore` files in a project that has none. */
    private readonly spareGitDir: string,
  ) {}

  /** `null` for a file that is not there. */
  digest(path: string): Digest | null {
    const file = absolute(this.root, path);
    // Most files are hashed only once, and for those there is nothing to remember.
    const first = this.seen.has(path) ? undefined : digestOfSmallFile(file);
    this.seen.add(path);
    if (first !== undefined) return first;
    const stats = statOf(file);
    if (!stats) return null;
    if (!stats.isFile()) return stats.isDirectory() ? this.digestOfLink(file) : null;
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const remembered = this.digests.get(path);
    if (remembered?.stamp === stamp) return remembered.digest;
    const settled = Date.now() - stats.ctimeMs > SETTLED_MS;
    const digest = unlessMissing(() => digestOfFile(file)) ?? null;
    if (settled && digest !== null) this.digests.set(path, { stamp, digest });
    return digest;
  }

  manifest(paths: Iterable<string>): Manifest {
    // With no prototype it is a plain table, which is quicker to fill with keys that never repeat.
    const manifest = Object.create(null) as Record<string, Digest | null>;
    for (const path of [...new Set(paths)].sort()) manifest[path] = this.digest(path);
    return manifest;
  }

  /** The tracked and the unignored files. Git is asked again only when a new file has turned up. */
  async allFiles(): Promise<string[]> {
    const list = (): string[] => walk(this.root, "", { skips: (path) => this.ignored.has(path) });
    for (let asked = 0; ; asked++) {
      const files = this.unignored && list();
      if (files && (asked > 2 || files.every((path) => this.unignored?.has(path)))) return files;
      await (this.asking ??= this.classify(list).finally(() => (this.asking = undefined)));
    }
  }

  private async classify(list: () => string[]): Promise<void> {
    // Only what was there before git looked counts as classified.
    const before = this.unignored && new Set(list());
    this.ignored = new Set(await this.ignoredPaths(list));
    this.unignored = before ?? new Set(list());
  }

  /** Where git cannot tell, nothing is ignored: more files can only void more results. */
  private async ignoredPaths(list: () => string[]): Promise<string[]> {
    const git = async (...args: string[]): Promise<string | undefined> => {
      const { execa } = await import("execa");
      const { failed, stdout } = await execa("git", args, { cwd: this.root, reject: false, stdin: "ignore" });
      return failed ? undefined : stdout;
    };
    const ask = async (...location: string[]): Promise<string[] | undefined> => {
      const listing = await git(
        ...location,
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
      );
      return listing?.split("\0").map((path) => path.replace(/\/$/, ""));
    };
    const inRepository = isInRepository(this.root) ? await ask() : undefined;
    // An outer repository that ignores the whole project says nothing about its files.
    if (inRepository && !inRepository.some((path) => /^\.\.?(?:\/|$)/.test(path))) return inRepository;
    if (!existsSync(join(this.root, ".gitignore")) && !list().some((path) => path.endsWith("/.gitignore")))
      return [];
    if (!existsSync(this.spareGitDir))
      await git("init", "--quiet", "--bare", "--template=", this.spareGitDir);
    return (await ask("--git-dir", this.spareGitDir, "--work-tree", this.root)) ?? [];
  }

  private digestOfLink(file: string): Digest | null {
    try {
      return digestOf(readlinkSync(file));
    } catch {
      return null;
    }
  }
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
