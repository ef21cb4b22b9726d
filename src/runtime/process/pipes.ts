import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";

export interface Pipe {
  readonly reader: Readable;
  /** For the child. The caller closes it once the child has it. */
  readonly writer: number;
}

const BATCH = 32;
const spare: (readonly [reader: number, writer: number])[] = [];

/**
 * Node gives a child sockets for its output, and Linux cannot open `/dev/stderr` on a socket, so
 * `echo > /dev/stderr` would fail. Node cannot make a real pipe, so these begin as named ones.
 */
export function openPipe(): Pipe {
  for (;;) {
    const [fd, writer] = spare.pop() ?? [];
    if (writer !== undefined) return { reader: new Socket({ fd, readable: true, writable: false }), writer };
    makeBatch();
  }
}

function makeBatch(): void {
  const folder = mkdtempSync(join(tmpdir(), "trellis-"));
  try {
    const paths = Array.from({ length: BATCH }, (_, index) => join(folder, String(index)));
    execFileSync("/bin/sh", ["-c", 'command -p mkfifo "$@"', "sh", ...paths], { stdio: "ignore" });
    for (const path of paths) {
      spare.push([
        openSync(path, constants.O_RDONLY | constants.O_NONBLOCK),
        openSync(path, constants.O_WRONLY),
      ]);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
