import { appendFileSync, closeSync, openSync, truncateSync } from "node:fs";
import type { Digest, JournalRecord, RunEvent } from "../../plan/journal.js";
import { seal } from "./chain.js";

/** Appends to one journal. Its owner holds the project's lock. */
export class JournalFile {
  private descriptor: number | undefined;

  constructor(
    readonly path: string,
    private head: Digest = "",
    /** The size of the journal without a last line that was cut short. */
    private wholeBytes = 0,
  ) {}

  append(event: RunEvent): JournalRecord {
    const record = { at: new Date().toISOString(), ...event };
    const { line, hash } = seal(record, this.head);
    if (this.descriptor === undefined) {
      this.descriptor = openSync(this.path, "a");
      truncateSync(this.path, this.wholeBytes);
    }
    try {
      appendFileSync(this.descriptor, line);
    } catch (error) {
      // A full disk may have taken a part of the line. Opening the file again drops it.
      this.close();
      throw error;
    }
    this.wholeBytes += Buffer.byteLength(line);
    this.head = hash;
    return { ...record, hash };
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
