import { statfsSync } from "node:fs";

const LEAST_FREE_BYTES = 64 * 1024;

/** Many tools exit with 0 when a full disk has cut their output short, so what they left there proves nothing. */
export function requireRoom(folder: string): void {
  const { blocks, bfree, bavail, bsize } = statfsSync(folder);
  const free = (process.getuid?.() === 0 ? bfree : bavail) * bsize;
  // Some file systems state no size at all.
  if (blocks > 0 && free < LEAST_FREE_BYTES)
    throw Object.assign(new Error(`no space left in ${folder}`), { code: "ENOSPC", syscall: "statfs" });
}
