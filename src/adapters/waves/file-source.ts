import { readSync } from "node:fs";
import type { Source } from "../../waveform/vcd/index.js";

/** An open file. Threads share descriptors, so all of them read the same file even if its name is taken over. */
export class FileSource implements Source {
  constructor(
    readonly name: string,
    readonly descriptor: number,
    readonly size: number,
  ) {}

  read(into: Uint8Array, position: number): number {
    return readSync(this.descriptor, into, 0, into.length, position);
  }
}
