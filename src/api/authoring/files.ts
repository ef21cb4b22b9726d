/** What an editor asks of the disk. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { matchGlob } from "../../runtime/files/globs.js";
import { statOf } from "../../runtime/files/walk.js";
import { unlessUnreadable } from "../../runtime/problem.js";

export { TrellisError, unlessUnreadable } from "../../runtime/problem.js";

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
}

export function entriesOf(folder: string): FolderEntry[] {
  const names = folder.includes("\0") ? [] : (unlessUnreadable(() => readdirSync(folder)) ?? []);
  return names
    .filter((name) => name !== ".git" && name !== ".trellis")
    .map((name) => ({
      name,
      isFolder: unlessUnreadable(() => statOf(join(folder, name)))?.isDirectory() ?? false,
    }));
}

export function filesMatching(root: string, glob: string): string[] {
  return unlessUnreadable(() => matchGlob(root, glob)) ?? [];
}
