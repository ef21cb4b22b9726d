import { IdTable } from "./ids.js";
import {
  type Batch,
  BATCH_WORDS,
  batchCapacity,
  type Ending,
  LONG_TIME,
  type Plan,
  TIME,
  TIME_BASE,
} from "./records.js";
import type { Time } from "./time.js";

const MAX_TEXT_LENGTH = 1 << 18;

/** The batch that is being filled, and what both ways of scanning must know to fill it. */
export class Recorder {
  readonly ids: IdTable;
  readonly words: Int32Array;
  length = 0;
  /** Past this the batch is full. One more record still fits. */
  room = 0;
  time: Time = 0;
  private texts: string[] = [];
  private textLength = 0;

  constructor(plan: Plan) {
    this.ids = new IdTable(plan);
    this.words = new Int32Array(batchCapacity(plan));
  }

  begin(): void {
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
