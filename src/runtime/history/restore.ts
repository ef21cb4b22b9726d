/** Puts files back as a snapshot has them. */
import { chmodSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessMissing } from "../problem.js";

/** Git knows only whether a file is executable, and would make a private one readable by all. */
export async function keepingPrivacy(
  root: string,
  paths: readonly string[],
  replace: () => Promise<void>,
): Promise<void> {
  const modeOf = (path: string): number | undefined => {
    const stats = unlessMissing(() => lstatSync(join(root, path)));
    return stats?.isFile() ? stats.mode : undefined;
  };
  const before = new Map(paths.map((path) => [path, modeOf(path)]));
  await replace();
  for (const [path, old] of before) {
    const now = modeOf(path);
    const readers = (old ?? 0) & 0o444;
    if (old !== undefined && now !== undefined)
      chmodSync(join(root, path), (old & 0o666) | (now & (readers >> 2)));
  }
}

export function removeWithEmptyFolders(root: string, path: string): void {
  rmSync(join(root, path), { force: true });
  for (
    let folder = dirname(path);
    folder !== "." && readdirSync(join(root, folder)).length === 0;
    folder = dirname(folder)
  )
    rmdirSync(join(root, folder));
}
