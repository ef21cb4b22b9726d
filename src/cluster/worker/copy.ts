/** One job's copy of the project. It lies at the project's own path under `top`, so that `..` leads where it does there. */
import { constants, lstatSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { chmod, copyFile, mkdir, symlink, utimes } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { absolute, stampOf } from "../../runtime/files/walk.js";
import type { WorkTree } from "../../runtime/files/work-tree.js";
import { WorkProblem } from "../../runtime/problem.js";
import { isProjectFile } from "../../runtime/store/layout.js";
import type { Changes, Entry, Reply, Tree } from "../job.js";
import type { Store } from "../store/store.js";
import type { Stock } from "./stock.js";

export class Copy {
  readonly root: string;
  private readonly given: ReadonlyMap<string, Entry>;
  private stamps = new Map<string, string>();

  constructor(
    private readonly top: string,
    private readonly home: string,
    tree: Tree,
  ) {
    this.root = join(top, resolve(home));
    this.given = new Map(tree);
  }

  get paths(): string[] {
    return [...this.given].flatMap(([path, { kind }]) => (kind === "folder" ? [] : path));
  }

  async fill(stock: Stock): Promise<void> {
    const placed = [...this.given].map(([path, entry]) => ({
      file: join(this.top, resolve(this.home, path)),
      entry,
    }));
    const folders = placed.map(({ file, entry }) => (entry.kind === "folder" ? file : dirname(file)));
    for (const folder of new Set([this.root, ...folders])) await mkdir(folder, { recursive: true });
    const writes = placed.map(async ({ file, entry }) => {
      if (entry.kind === "link") await symlink(entry.target, file);
      if (entry.kind !== "file") return;
      await copyFile(await stock.fileOf(entry.digest), file, constants.COPYFILE_FICLONE);
      await chmod(file, entry.mode);
      await utimes(file, entry.modifiedMs / 1000, entry.modifiedMs / 1000);
    });
    // The copy is removed after a failure, so nothing may still be writing to it.
    await Promise.allSettled(writes);
    await Promise.all(writes);
    this.stamps = this.survey();
  }

  /** The same text with this copy's paths as the project's machine has them. */
  asAtHome(text: string): string {
    return text.replaceAll(this.top, "");
  }

  /** A path in this copy from its root; any other stays absolute. */
  nameOf(path: string): string {
    const file = resolve(this.root, path);
    return file.startsWith(`${this.top}/`) ? relative(this.root, file) : file;
  }

  /** What was removed or rewritten of the given files, and the new files that are `wanted` or that git would not ignore. */
  async changes(
    written: ReadonlySet<string>,
    isWanted: (path: string) => boolean,
    tree: WorkTree,
  ): Promise<Pick<Reply, "changes" | "left">> {
    const now = this.survey();
    const touched = [...now].flatMap(([path, stamp]) =>
      stamp === this.stamps.get(path) && !written.has(path) ? [] : path,
    );
    const isKnown = (path: string): boolean => this.stamps.has(path) || isWanted(path);
    const unignored = new Set(touched.every(isKnown) ? [] : await tree.allFiles());
    const changed = touched
      .filter((path) => isKnown(path) || unignored.has(path))
      .map((path) => [path, this.entryOf(path, tree)] as const)
      .filter(([path, entry]) => written.has(path) || !isSame(entry, this.given.get(path)));
    const removed = [...this.stamps.keys()].filter((path) => !now.has(path));
    return {
      changes: [...removed.map((path) => [path, null] as const), ...changed],
      left: touched.filter((path) => !isKnown(path) && !unignored.has(path) && isProjectFile(path)),
    };
  }

  async keep(changes: Changes, store: Store): Promise<void> {
    await Promise.all(
      changes.map(async ([path, entry]) => {
        if (entry?.kind === "file" && !(await store.keepFile(absolute(this.root, path), entry.digest)))
          throw new WorkProblem("error", `${path} was still being written after its command had ended`);
      }),
    );
  }

  private entryOf(path: string, tree: WorkTree): Entry | null {
    const file = absolute(this.root, path);
    const target = lstatSync(file).isSymbolicLink() ? readlinkSync(file) : undefined;
    if (target !== undefined) return { kind: "link", target: this.asAtHome(target) };
    const { mode, mtimeMs } = statSync(file);
    const digest = tree.digest(path);
    return digest === null ? null : { kind: "file", digest, mode: mode & 0o777, modifiedMs: mtimeMs };
  }

  private survey(folder = this.top, found = new Map<string, string>()): Map<string, string> {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const file = join(folder, entry.name);
      if (entry.isDirectory()) this.survey(file, found);
      else if (entry.isFile() || entry.isSymbolicLink())
        found.set(relative(this.root, file), stampOf(lstatSync(file)));
    }
    return found;
  }
}

function isSame(a: Entry | null, b: Entry | undefined): boolean {
  if (a?.kind === "link") return b?.kind === "link" && a.target === b.target;
  return a?.kind === "file" && b?.kind === "file" && a.digest === b.digest && a.mode === b.mode;
}
