import { posix } from "node:path";
import { matcher } from "../../arguments.js";
import { isSource, type Change } from "../change.js";
import { isCode, isDeclaration } from "../kinds.js";
import type { Packages } from "../packages.js";

/** A module whose exports are public. */
export interface Entry {
  readonly oldPath: string;
  /** Left out if users can no longer import it. */
  readonly path: string | undefined;
  /** The manifest and subpath that publish it. */
  readonly published?: { readonly manifest: string; readonly subpath: string };
}

export function entriesOf(
  change: Change,
  globs: readonly string[],
  before: Packages,
  after: Packages,
): Entry[] {
  const samePlace = (oldPath: string): Entry => ({
    oldPath,
    path: closest(oldPath, after.filesNamed(oldPath)),
  });
  const oldPaths = [...change.before.keys()].filter(isCode);
  if (globs.length > 0) return oldPaths.filter(matcher(globs)).map(samePlace);
  const sources = oldPaths.filter((path) => isSource(change, path));
  const folders = [...new Set(sources.map((path) => before.ownerOf(path)))];
  // Beside a package with entry points, a private one with none is an example, a site or a tool.
  const hasLibrary = folders.some((folder) => before.entriesOf(folder));
  return folders
    .filter((folder) => !hasLibrary || !before.isUnpublished(folder))
    .flatMap((folder) => {
      const [old, now] = [before.entriesOf(folder), after.entriesOf(folder)];
      const own = sources.filter((path) => before.ownerOf(path) === folder);
      const published = [...(old ?? [])].flatMap(([subpath, files]) =>
        files
          .filter((file) => isSource(change, file))
          .map((oldPath): Entry => ({
            oldPath,
            path: now ? closest(oldPath, now.get(subpath) ?? []) : samePlace(oldPath).path,
            published: { manifest: posix.join(folder, "package.json"), subpath },
          })),
      );
      return published.length > 0 ? published : own.map(samePlace);
    });
}

function closest(oldPath: string, paths: readonly string[]): string | undefined {
  return (
    paths.find((path) => path === oldPath) ??
    paths.find((path) => isDeclaration(path) === isDeclaration(oldPath)) ??
    paths[0]
  );
}
