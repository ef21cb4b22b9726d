import { closeSync, constants, openSync, statSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { isSystemError, TrellisError } from "../problem.js";
import { createStateFolder, STATE_FOLDER } from "./layout.js";

/** `O_EXLOCK` of macOS and the BSDs: the open file holds an exclusive lock. */
const EXCLUSIVE_LOCK = 0x20;

export class Locked extends TrellisError {
  constructor() {
    super(
      "broken",
      "The project is locked: another Trellis command is running here. Try again when it has ended.",
    );
  }
}

/** Runs `work` as the project's only writer. The kernel holds the lock, so it dies with the process. */
export async function withLock<T>(root: string, work: () => Promise<T> | T): Promise<T> {
  const release = await acquire(root).catch((error: unknown) => {
    if (!isSystemError(error) || !["EADDRINUSE", "EAGAIN"].includes(error.code ?? "")) throw error;
    throw new Locked();
  });
  try {
    createStateFolder(root);
    return await work();
  } finally {
    await release();
  }
}

/** On Linux it only looks. Elsewhere it must take the lock for an instant. */
export async function isLocked(root: string): Promise<boolean> {
  if (process.platform !== "linux")
    return withLock(root, () => false).catch((error: unknown) => error instanceof Locked);
  return new Promise((resolve) => {
    const probe = connect(socketName(root), () => resolve(Boolean(probe.destroy()))).once("error", () =>
      resolve(false),
    );
  });
}

/** Node has no `flock`. On Linux an abstract socket's name does the same, and leaves no file behind. */
function socketName(root: string): string {
  const { dev, ino } = statSync(root, { bigint: true });
  return `\0trellis-${dev}-${ino}`.padEnd(108, "-");
}

async function acquire(root: string): Promise<() => Promise<void>> {
  if (process.platform !== "linux") {
    createStateFolder(root);
    const flags = constants.O_RDWR | constants.O_CREAT | constants.O_NONBLOCK | EXCLUSIVE_LOCK;
    const descriptor = openSync(join(root, STATE_FOLDER, "lock"), flags);
    return async () => closeSync(descriptor);
  }
  const server = createServer((connection) => connection.destroy()).unref();
  await new Promise<void>((resolve, reject) => {
    server.once("error", reject).listen({ path: socketName(root), exclusive: true }, resolve);
  });
  return () => new Promise((resolve) => server.close(() => resolve()));
}
