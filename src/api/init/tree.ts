import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { escapeGlob } from "../../compiler/rule-files/patterns.js";
import { ignoredPaths } from "../../runtime/files/ignored.js";
import { statOf, walk } from "../../runtime/files/walk.js";
import { TrellisError } from "../../runtime/problem.js";

const MAX_ENTRIES = 200_000;
/** Larger files are generated, such as netlists. */
const MAX_SOURCE_BYTES = 2_000_000;
const NOT_SOURCES =
  /^(?:\..*|node_modules|dist|build|out|target|coverage|obj_dir|sim_build|__pycache__|site-packages|.*\.(?:egg-info|runs|cache|gen|ip_user_files))$/;

/** The files that people wrote. */
export class Tree {
  private readonly byFolder = new Map<string, string[]>();

  private constructor(
    readonly root: string,
    readonly files: readonly string[],
  ) {
    for (const file of files) {
      const siblings = this.byFolder.get(posix.dirname(file)) ?? [];
      siblings.push(file);
      this.byFolder.set(posix.dirname(file), siblings);
    }
  }

  static async of(root: string): Promise<Tree> {
    let entries = 0;
    const skips = (path: string): boolean => {
      if (++entries > MAX_ENTRIES)
        throw new TrellisError(
          "invalid",
          `${root} has more than ${MAX_ENTRIES.toLocaleString("en-US")} files. Start in one project's folder.`,
        );
      return NOT_SOURCES.test(posix.basename(path));
    };
    const all = walk(root, "", { skips });
    const environments = all.filter((file) => /\/(?:pyvenv\.cfg|conda-meta\/history)$/.test(file));
    const spare = mkdtempSync(join(tmpdir(), "trellis-"));
    const ignored = await ignoredPaths(root, join(spare, "git")).finally(() =>
      rmSync(spare, { recursive: true }),
    );
    const left = new Set([
      ...ignored,
      ...environments.map((file) => file.replace(/\/(?:conda-meta\/)?[^/]+$/, "")),
    ]);
    const isLeft = (path: string): boolean => path !== "." && (left.has(path) || isLeft(posix.dirname(path)));
    return new Tree(
      root,
      all.filter((file) => !isLeft(file)),
    );
  }

  named(pattern: RegExp): string[] {
    return this.files.filter((file) => pattern.test(file));
  }

  foldersWith(pattern: RegExp): string[] {
    return this.named(pattern).map((file) => posix.dirname(file));
  }

  /** Hidden files count too. */
  has(path: string): boolean {
    return statOf(join(this.root, path)) !== undefined;
  }

  /** Empty for what is missing or too large. */
  text(path: string): string {
    const stats = statOf(join(this.root, path));
    if (!stats?.isFile() || stats.size > MAX_SOURCE_BYTES) return "";
    return new TextDecoder().decode(readFileSync(join(this.root, path)));
  }

  /** Globs for just these files. A folder whose files of one kind are all among them gets a `*`. */
  globsFor(files: readonly string[]): string[] {
    const chosen = new Set(files);
    const globs = files.map((file) => {
      const [folder, extension] = [posix.dirname(file), posix.extname(file)];
      const alike = (this.byFolder.get(folder) ?? []).filter((each) => each.endsWith(extension));
      return alike.every((each) => chosen.has(each)) ? posix.join(escapeGlob(folder), `*${extension}`) : file;
    });
    return [...new Set(globs)];
  }
}

/** The candidate that shares the most folders with `file`. */
export function nearest<T extends { readonly file: string }>(
  candidates: readonly T[],
  file: string,
): T | undefined {
  const parts = posix.dirname(file).split("/");
  const shared = (other: T): number =>
    other.file === file
      ? Number.MAX_SAFE_INTEGER
      : other.file.split("/").findIndex((part, index) => part !== parts[index]);
  return candidates.toSorted((a, b) => shared(b) - shared(a))[0];
}

/** The folders that hold a product and lie in no other such folder. Samples and fixtures hold none. */
export function outermost(
  folders: readonly string[],
  holdsProduct: (folder: string) => boolean = () => true,
): string[] {
  const found: string[] = [];
  const byDepth = [...new Set(folders)].sort(
    (a, b) => Number(b === ".") - Number(a === ".") || a.length - b.length,
  );
  for (const folder of byDepth) {
    const isInside = found.some((outer) => outer === "." || folder.startsWith(`${outer}/`));
    if (
      !isInside &&
      !/(?:^|\/)(?:examples?|_*fixtures_*|tests?|vendor|third_party)(?:\/|$)/.test(folder) &&
      holdsProduct(folder)
    )
      found.push(folder);
  }
  return found.sort();
}
