import { lstatSync, readlinkSync } from "node:fs";
import type { Disk } from "../../guard/rails.js";
import { isSystemError } from "../problem.js";
import { namesIn } from "../store/layout.js";

export const realDisk: Disk = {
  kindOf(path) {
    const stats = unlessUnreadable(() => lstatSync(path, { throwIfNoEntry: false }));
    return stats && (stats.isSymbolicLink() ? "link" : stats.isDirectory() ? "folder" : "file");
  },
  targetOf: (link) => readlinkSync(link),
  namesIn: (folder) => unlessUnreadable(() => namesIn(folder)) ?? [],
};

/** What the user may not look into, the agent's command cannot reach either. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}
