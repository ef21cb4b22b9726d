import {
  type Batch,
  BLANK,
  type Ending,
  EVENT,
  LETTERS,
  LONG_TIME,
  type Plan,
  readReal,
  REAL,
  TEXT,
  TIME,
  TIME_BASE,
  WIDE,
} from "./records.js";
import { Store } from "./store.js";
import { type Time, times } from "./time.js";

const NO_BATCH: Batch = { words: new Int32Array(0), length: 0, texts: [] };

/** Plays one file's records into a store, a timestamp at a time. Its times are the file's, times `scale`. */
export class Player {
  readonly store: Store;
  /** The time of the changes that `play` applies next. Infinity once all are played. */
  next: Time = 0;
  /** Events before this time are not counted. */
  countsEventsFrom: Time = 0;
  private batch = NO_BATCH;
  private at = 0;
  private readonly firedAt = new Map<number, Time>();

  constructor(
    plan: Plan,
    readonly scale: Time = 1,
  ) {
    this.store = new Store(plan);
  }

  /** Known once the last batch is loaded. */
  get ending(): Ending | undefined {
    return this.batch.ending;
  }

  load(batch: Batch): void {
    this.batch = batch;
    this.at = 0;
  }

  /** Applies the changes of the time `next`. False if it needs another batch first, and must be called again. */
  play(): boolean {
    const { words, length } = this.batch;
    const { store } = this;
    let { at } = this;
    while ((at = store.setNarrow(words, at, length)) < length) {
      const tag = words[at++] ?? 0;
      if (tag === TIME) {
        const ticks = (words[at] ?? 0) * TIME_BASE + (words[at + 1] ?? 0);
        const scaled = ticks * Number(this.scale);
        this.next = scaled <= Number.MAX_SAFE_INTEGER ? scaled : times(ticks, this.scale);
        this.at = at + 2;
        return true;
      }
      if (tag === LONG_TIME) {
        this.next = times(BigInt(this.textAt(at)), this.scale);
        this.at = at + 1;
        return true;
      }
      at += tag === WIDE ? 1 + store.setBits(words[at] ?? 0, words, at + 1) : this.playRare(tag, at);
    }
    this.at = length;
    if (this.ending) this.next = Infinity;
    return this.ending !== undefined;
  }

  /** Gives the number of words that follow the tag. */
  private playRare(tag: number, at: number): number {
    const { store } = this;
    const { words } = this.batch;
    const slot = words[at] ?? 0;
    switch (tag) {
      case REAL:
        store.setOther(slot, readReal(words, at + 1));
        return 3;
      case TEXT:
      case LETTERS:
        store.setOther(slot, tag === TEXT ? { text: this.textAt(at + 1) } : this.textAt(at + 1));
        return 2;
      case EVENT:
        if (this.next >= this.countsEventsFrom && this.firedAt.get(slot) !== this.next) store.fire(slot);
        this.firedAt.set(slot, this.next);
        return 1;
      case BLANK:
        store.blank();
        return 0;
      default:
        throw new Error(`No record starts with ${tag}`);
    }
  }

  private textAt(at: number): string {
    return this.batch.texts[this.batch.words[at] ?? 0] ?? "";
  }
}
