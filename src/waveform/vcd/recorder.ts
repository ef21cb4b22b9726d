import { IdTable } from "./ids.js";
import {
  type Batch,
  type Ending,
  LONG_TIME,
  type Plan,
  TIME,
  TIME_BASE,
  UNWATCHED,
  wordsFor,
} from "./records.js";
import type { Time } from "./time.js";

const BATCH_WORDS = 1 << 17;
const MAX_TEXT_LENGTH = 1 << 20;

/** The batch that is being filled, and what both ways of scanning must know to fill it. */
export class Recorder {
  readonly ids: IdTable;
  /** For each code. */
  readonly slots: Int32Array;
  /** For each code. An event has -1, which keeps it off the fast path. */
  readonly widths: Int32Array;
  words = new Int32Array(0);
  length = 0;
  /** Past this the batch is full. One more record still fits. */
  room = 0;
  time: Time = 0;
  private texts: string[] = [];
  private textLength = 0;
  private readonly size: number;

  constructor({ codes, watched }: Plan) {
    this.ids = new IdTable(codes);
    this.slots = new Int32Array(codes.length).fill(UNWATCHED);
    for (const [slot, code] of watched.entries()) this.slots[code] = slot;
    this.widths = Int32Array.from(codes, ({ width, isEvent }) => (isEvent ? -1 : width));
    this.size = BATCH_WORDS + 4 + wordsFor(this.widths.reduce((a, b) => Math.max(a, b), 0));
  }

  begin(spare: Batch["words"] | undefined): void {
    this.words = spare ?? new Int32Array(this.size);
    this.length = this.textLength = 0;
    this.room = BATCH_WORDS;
    this.texts = [];
  }

  add(...words: number[]): void {
    for (const word of words) this.words[this.length++] = word;
  }

  /** Gives its index. */
  addText(text: string): number {
    if ((this.textLength += text.length) > MAX_TEXT_LENGTH) this.room = 0;
    return this.texts.push(text) - 1;
  }

  addTime(time: Time): void {
    if (time === this.time) return;
    this.time = time;
    if (typeof time === "bigint") this.add(LONG_TIME, this.addText(String(time)));
    else this.add(TIME, Math.floor(time / TIME_BASE), time % TIME_BASE);
  }

  finish(ending?: Ending): Batch {
    return { words: this.words, length: this.length, texts: this.texts, ending };
  }
}
