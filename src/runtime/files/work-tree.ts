import { readlinkSync } from "node:fs";
import type { Digest, Manifest } from "../../plan/journal.js";
import { unlessMissing } from "../problem.js";
import { digestOf, digestOfFile, digestOfSmallFile } from "./digest.js";
import { ignoredPaths } from "./ignored.js";
import { absolute, stampOf, statOf, walk, type WalkOptions } from "./walk.js";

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
    const stamp = stampOf(stats);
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
    const list = (): string[] => this.walk();
    for (let asked = 0; ; asked++) {
      const files = this.unignored && list();
      if (files && (asked > 2 || files.every((path) => this.unignored?.has(path)))) return files;
      await (this.asking ??= this.classify(list).finally(() => (this.asking = undefined)));
    }
  }

  /** Those that `allFiles` last went through, empty ones too. */
  allFolders(): string[] {
    const folders: string[] = [];
    this.walk((folder) => folders.push(folder));
    return folders;
  }

  /** Asks git anew, since a `.gitignore` may have changed. A folder stands for all that is in it. */
  async ignoredNow(): Promise<string[]> {
    this.unignored = undefined;
    await this.allFiles();
    return [...this.ignored];
  }

  private walk(onFolder?: WalkOptions["onFolder"]): string[] {
    return walk(this.root, "", { skips: (path) => this.ignored.has(path), onFolder });
  }

  private async classify(list: () => string[]): Promise<void> {
    // Only what was there before git looked counts as classified.
    const before = this.unignored && new Set(list());
    this.ignored = new Set(await ignoredPaths(this.root, this.spareGitDir));
    this.unignored = before ?? new Set(list());
  }

  private digestOfLink(file: string): Digest | null {
    try {
      return digestOf(readlinkSync(file));
    } catch {
      return null;
    }
  }
}
