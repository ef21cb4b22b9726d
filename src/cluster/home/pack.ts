/** Describes the files that a worker gets, and puts them in the store. */
import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { posix } from "node:path";
import type { Digest, Manifest } from "../../plan/journal.js";
import type { Work } from "../../plan/plan.js";
import { own, toWords } from "../../plan/value.js";
import { expandGlobs, isExclusion, normalise } from "../../runtime/files/globs.js";
import { absolute, statOf, walk } from "../../runtime/files/walk.js";
import { unlessMissing, WorkProblem } from "../../runtime/problem.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import type { Entry } from "../job.js";
import type { Store } from "../store/store.js";

const MAX_FILES = 100_000;
const MAX_BYTES = 4 * 1024 ** 3;
const MAX_LINKS = 40;

export interface Packed {
  readonly entries: ReadonlyMap<string, Entry>;
  readonly digest: Digest;
}

export class Packer {
  private readonly kept = new Map<Digest, Promise<boolean>>();

  constructor(private readonly store: Store) {}

  /** The work tree goes too: a tool may read what nobody declared, and must not judge its absence. */
  async pack(work: Work, files: Manifest, more: readonly string[], workspace: Workspace): Promise<Packed> {
    const { root, tree, plan } = workspace;
    const present = (globs: readonly string[]): string[] => expandGlobs(root, globs, { mayBeEmpty: true });
    const outputs = work.kind === "command" ? Object.values(work.outputs).map(toWords) : [];
    const listing = new Listing(workspace);
    const unignored = await tree.allFiles();
    const paths = [
      ...Object.keys(files),
      ...more,
      ...unignored,
      ...tree.allFolders(),
      ...unignored.flatMap((path) => listing.behindOuterLink(path)),
      ...present(plan.settings?.worktree?.copy ?? []),
      ...outputs.flatMap(present),
    ];
    for (const path of new Set(paths)) {
      const digest = listing.add(path);
      const pinned = own(files, path);
      if (digest !== undefined && pinned !== undefined && digest !== pinned) throw changed(path);
    }
    // A command may count on the folders that it runs and writes in.
    const folders = outputs.flat().flatMap((glob) => (isExclusion(glob) ? [] : parentsOf(normalise(glob))));
    for (const path of [...folders, (work.kind === "command" && work.dir) || ""]) listing.add(path);
    const { entries } = listing;
    await Promise.all([...entries].map(([path, entry]) => this.keep(absolute(root, path), path, entry)));
    return { entries, digest: await this.store.keepData([...entries]) };
  }

  private async keep(file: string, path: string, entry: Entry): Promise<void> {
    if (entry.kind !== "file") return;
    const { digest } = entry;
    const keeping = this.kept.get(digest) ?? this.store.keepFile(file, digest);
    this.kept.set(digest, keeping);
    let isKept = false;
    try {
      isKept = await keeping;
    } finally {
      if (!isKept) this.kept.delete(digest);
    }
    if (!isKept) throw changed(path);
  }
}

/** A link that stays inside the project travels as a link. Any other is followed. */
class Listing {
  readonly entries = new Map<string, Entry>();
  private readonly targets = new Map<string, string | undefined>();
  private bytes = 0;

  constructor(private readonly workspace: Workspace) {}

  /** Gives the digest of a file, `null` where there is nothing, and `undefined` for all else. */
  add(written: string, links = 0): Digest | null | undefined {
    const path = normalise(written);
    if (path === "" || path.startsWith("/") || links > MAX_LINKS) return undefined;
    for (const part of [...parentsOf(path), path]) {
      const target = this.innerTarget(part);
      if (target === undefined) continue;
      this.entries.set(part, { kind: "link", target });
      return this.add(posix.join(posix.dirname(part), target, path.slice(part.length)), links + 1);
    }
    const stats = statOf(absolute(this.workspace.root, path));
    if (stats?.isDirectory()) return void this.entries.set(path, { kind: "folder" });
    return stats?.isFile() ? this.addFile(path, stats) : null;
  }

  behindOuterLink(path: string): string[] {
    const { root } = this.workspace;
    const isLinkedFolder = statOf(absolute(root, path))?.isDirectory() === true;
    return isLinkedFolder && this.innerTarget(path) === undefined
      ? walk(root, path, { followLinks: true })
      : [];
  }

  private addFile(path: string, { size, mode, mtimeMs }: Stats): Digest | null {
    const known = this.entries.get(path);
    if (known?.kind === "file") return known.digest;
    if ((this.bytes += size) > MAX_BYTES || this.entries.size >= MAX_FILES) {
      const advice =
        'Have git ignore what no check reads, or keep it here with `options = { worker = "local" }`';
      throw new WorkProblem("invalid", `a worker is sent at most ${MAX_FILES} files and 4 GiB. ${advice}`);
    }
    const digest = this.workspace.tree.digest(path);
    if (digest !== null)
      this.entries.set(path, { kind: "file", digest, mode: mode & 0o777, modifiedMs: mtimeMs });
    return digest;
  }

  private innerTarget(path: string): string | undefined {
    if (!this.targets.has(path)) {
      const file = absolute(this.workspace.root, path);
      const target = unlessMissing(() => (lstatSync(file).isSymbolicLink() ? readlinkSync(file) : undefined));
      const leaves = (each: string): boolean => /^(?:\/|\.\.(?:\/|$))/.test(each);
      const isInner =
        target !== undefined &&
        !target.startsWith("/") &&
        !leaves(path) &&
        !leaves(posix.join(posix.dirname(path), target));
      this.targets.set(path, isInner ? target : undefined);
    }
    return this.targets.get(path);
  }
}

/** Outermost first. */
function parentsOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

function changed(path: string): WorkProblem {
  return new WorkProblem("fail", `${path} changed while it was being sent to the store`);
}
