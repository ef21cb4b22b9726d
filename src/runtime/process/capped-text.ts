const HEAD = 250_000;
const TAIL = 750_000;

/** Keeps the start and the end of a text that may be endless. */
export class CappedText {
  private head = "";
  private tail = "";
  private dropped = 0;

  /** Gives the part of `text` that went into the head. */
  append(text: string): string {
    const taken = text.slice(0, HEAD - this.head.length);
    this.head += taken;
    this.tail += text.slice(taken.length);
    if (this.tail.length > 2 * TAIL) this.trim();
    return taken;
  }

  get isWhole(): boolean {
    return this.dropped === 0 && this.tail.length <= TAIL;
  }

  /** All that follows the head. */
  rest(): string {
    this.trim();
    return (this.dropped > 0 ? `\n[${this.dropped} characters left out]\n` : "") + this.tail;
  }

  toString(): string {
    return this.head + this.rest();
  }

  private trim(): void {
    const excess = Math.max(0, this.tail.length - TAIL);
    this.dropped += excess;
    this.tail = this.tail.slice(excess);
  }
}
