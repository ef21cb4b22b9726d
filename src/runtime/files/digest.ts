import { createHash, hash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import type { Digest, Manifest } from "../../plan/journal.js";

const buffer = Buffer.allocUnsafe(1 << 20);

export function digestOf(data: unknown): Digest {
  return hash("sha256", JSON.stringify(data));
}

/** Reads in blocks, so a file of any size takes the same memory. */
export function digestOfFile(path: string, size: number): Digest {
  const descriptor = openSync(path, "r");
  try {
    let length = readSync(descriptor, buffer);
    if (length === size && length < buffer.length) return hash("sha256", buffer.subarray(0, length));
    const running = createHash("sha256");
    for (; length > 0; length = readSync(descriptor, buffer)) running.update(buffer.subarray(0, length));
    return running.digest("hex");
  } finally {
    closeSync(descriptor);
  }
}

/** Names the first few differences, or gives `undefined` if there are none. */
export function describeChanges(before: Manifest, after: Manifest): string | undefined {
  const [old, current] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const changes = [...new Set([...old.keys(), ...current.keys()])].flatMap((path) => {
    const [was, is] = [old.get(path) ?? null, current.get(path) ?? null];
    return was === is ? [] : `${path} ${was === null ? "appeared" : is === null ? "is gone" : "changed"}`;
  });
  if (changes.length === 0) return undefined;
  return changes.slice(0, 3).join(", ") + (changes.length > 3 ? `, and ${changes.length - 3} more` : "");
}
