import { NEWLINE, rawText, refuseAt, type Source, SPACE } from "./source.js";

const FIRST_SIZE = 1 << 18;
const MAX_SIZE = 1 << 25;
/** The scanner reads four bytes at a time, and so a little past a word's end. */
const MARGIN = 16;

/** A moving view of a file. Every word that starts before `limit` ends before it too. */
export class Window {
  bytes = new Uint8Array(FIRST_SIZE + MARGIN);
  view = new DataView(this.bytes.buffer);
  at = 0;
  limit = 0;
  /** Where the file ends, once it is known to end in a word with no line end after it. */
  openEnd: number | undefined;
  private filled = 0;
  private isLast = false;

  constructor(
    private readonly source: Source,
    /** Where `bytes` starts in the file. */
    public offset: number,
  ) {}

  /** Drops what is before `at` and reads on. False at the end of the file. */
  refill(): boolean {
    if (this.isLast) return false;
    this.bytes.copyWithin(0, this.at, this.filled);
    this.offset += this.at;
    this.filled -= this.at;
    this.at = 0;
    if (this.filled === this.bytes.length - MARGIN) this.grow();
    const count = this.source.read(this.bytes.subarray(this.filled, -MARGIN), this.offset + this.filled);
    this.filled += count;
    this.isLast = count === 0;
    if (this.isLast && (this.bytes[this.filled - 1] ?? 0) > SPACE) {
      this.openEnd = this.offset + this.filled;
      this.bytes[this.filled++] = NEWLINE;
    }
    this.limit = this.filled;
    while ((this.bytes[this.limit - 1] ?? 0) > SPACE) this.limit--;
    return true;
  }

  /** The next word, or nothing at the end of the file. */
  word(): string | undefined {
    do {
      const from = this.startOfWord(this.at);
      this.at = from;
      if (from < this.limit) return rawText(this.bytes, from, (this.at = this.endOfWord(from)));
    } while (this.refill());
    return undefined;
  }

  startOfWord(from: number): number {
    let at = from;
    while (at < this.limit && (this.bytes[at] ?? 0) <= SPACE) {
      if (this.bytes[at] === 0) this.refuse("A VCD is text, but here is a zero byte.", at);
      at++;
    }
    return at;
  }

  endOfWord(from: number): number {
    let at = from;
    while ((this.bytes[at] ?? 0) > SPACE) at++;
    return at;
  }

  refuse(reason: string, at = this.at): never {
    return refuseAt(this.source, this.offset + at, reason);
  }

  private grow(): void {
    if (this.filled >= MAX_SIZE) this.refuse("A word may be at most 32 MiB long.");
    const bytes = new Uint8Array(this.filled * 2 + MARGIN);
    bytes.set(this.bytes);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}
