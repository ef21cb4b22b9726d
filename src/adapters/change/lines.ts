import { closeSync, lstatSync, openSync, readSync } from "node:fs";

/** Where no attribute decides, git calls a file binary if it finds a NUL among so many bytes. */
const SNIFFED_BYTES = 8000;

export function isBinaryFile(file: string): boolean {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const [start, descriptor] = [Buffer.alloc(SNIFFED_BYTES), openSync(file, "r")];
  try {
    return start.subarray(0, readSync(descriptor, start)).includes(0);
  } finally {
    closeSync(descriptor);
  }
}

/** The lines of one file's patch. Only the patch can tell whether a deleted file was binary. */
export function countAsText(patch: Buffer, isDeleted: boolean): { linesAdded: number; linesRemoved: number } {
  const start = patch.indexOf("\n@@ ");
  const hunks = start < 0 || (isDeleted && patch.includes(0)) ? "" : patch.toString("latin1", start);
  return { linesAdded: hunks.split("\n+").length - 1, linesRemoved: hunks.split("\n-").length - 1 };
}
