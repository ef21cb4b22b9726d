import { createHash, hash } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import type { Digest, Manifest } from "../../plan/journal.js";
import { own } from "../../plan/value.js";

const buffer = Buffer.allocUnsafeSlow(1 << 20);
const SMALL_FILE_BYTES = 1 << 16;

export function digestOf(data: unknown): Digest {
  return digestOfText(JSON.stringify(data));
}

export function digestOfText(text: string | Uint8Array): Digest {
  return hash("sha256", text);
}

/**
 * The digest of a small plain file, or `undefined` for anything else. It saves the `stat` that
 * costs as much as the reading.
 */
export function digestOfSmallFile(path: string): Digest | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    // A pipe or a terminal refuses a read at a position.
    const length = readSync(descriptor, buffer, 0, SMALL_FILE_BYTES, 0);
    const isWhole =
      length > 0 && length < SMALL_FILE_BYTES && readSync(descriptor, buffer, length, 1, length) === 0;
    return isWhole ? hash("sha256", new Uint8Array(buffer.buffer, 0, length)) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Reads in blocks, so a file of any size takes the same memory. */
export function digestOfFile(path: string): Digest {
  const descriptor = openSync(path, "r");
  try {
    const running = createHash("sha256");
    for (let length; (length = readSync(descriptor, buffer)) > 0;) running.update(buffer.subarray(0, length));
    return running.digest("hex");
  } finally {
    closeSync(descriptor);
  }
}

export function changedPaths(before: Manifest, after: Manifest): string[] {
  const paths = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...paths].filter((path) => (own(before, path) ?? null) !== (own(after, path) ?? null));
}

/** Names the first few differences, or gives `undefined` if there are none. */
export function describeChanges(before: Manifest, after: Manifest): string | undefined {
  const changes = changedPaths(before, after).map(
    (path) => `${path} ${!own(before, path) ? "appeared" : !own(after, path) ? "is gone" : "changed"}`,
  );
  if (changes.length === 0) return undefined;
  return changes.slice(0, 3).join(", ") + (changes.length > 3 ? `, and ${changes.length - 3} more` : "");
}
