/** Passes that any worker with the same tools may give again. The project's machine judges each anew. */
import type { Digest } from "../../plan/journal.js";
import type { Tools } from "../../runtime/engine.js";
import { changedPaths, digestOf } from "../../runtime/files/digest.js";
import type { WorkTree } from "../../runtime/files/work-tree.js";
import type { Job, Reply } from "../job.js";
import { NotInStore, type Store } from "../store/store.js";

export function cacheKey({ key, share }: Job, tools: Tools): Digest | undefined {
  return key && digestOf([key, share, tools, process.platform, process.arch]);
}

/** `oldOutputs` are there now, and a pass that did not write them cannot answer for them. Damage is a miss. */
export async function recall(
  key: Digest,
  oldOutputs: readonly string[],
  tree: WorkTree,
  store: Store,
): Promise<Reply | undefined> {
  const digest = await store.lookUp(key);
  if (digest === undefined) return undefined;
  const reply = await store.fetchData<Reply>(digest).catch((error: unknown) => {
    if (!(error instanceof NotInStore)) throw error;
  });
  if (reply?.key !== key || changedPaths(reply.seen, tree.manifest(Object.keys(reply.seen))).length > 0)
    return undefined;
  const written = new Set(reply.changes.map(([path]) => path));
  const present = await Promise.all(
    reply.changes.map(async ([, entry]) => entry?.kind !== "file" || store.has(entry.digest)),
  );
  return oldOutputs.every((path) => written.has(path)) && present.every(Boolean) ? reply : undefined;
}
