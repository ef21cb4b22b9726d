import type { Code, Header } from "./header.js";
import type { Time } from "./time.js";
import type { Variable } from "./variable.js";

/*
 * Value changes travel as 32-bit words, so that they need no string each and can cross to another thread.
 *
 * Bits take two words for every 32, lowest first: a word of levels and a word of doubts. A bit is 0 (0, 0), 1 (1, 0),
 * z (0, 1) or x (1, 1). A record is a slot of up to 32 bits and its two words, or else starts with one of these tags.
 */

/** Then the time's upper and lower 30 bits. */
export const TIME = -1;
/** Then an index into `texts`. */
export const LONG_TIME = -2;
/** Then a slot and the two words of a double. */
export const REAL = -3;
/** Then a slot and an index into `texts`. */
export const TEXT = -4;
/** Then a slot and an index into `texts`: bits as written, where `Plan.keepsLetters` asks for them. */
export const LETTERS = -5;
/** Then a slot. */
export const EVENT = -6;
/** `$dumpoff`: every value becomes unknown. */
export const BLANK = -7;
/** Then a slot of more than 32 bits, and its words. */
export const WIDE = -8;

export const NARROW = 32;
export const BATCH_WORDS = 1 << 17;
export const TIME_BASE = 2 ** 30;
export const UNWATCHED = -1;

/** What a scanner needs to know. It is plain data, which can be sent to a thread. */
export interface Plan {
  readonly bodyStart: number;
  readonly codes: readonly Code[];
  /** The code of each slot. Changes of the others are checked, but not recorded. */
  readonly watched: readonly number[];
  /** Keeps U, W, L, H and `-`, which otherwise become the nearest of 0, 1 and x. */
  readonly keepsLetters: boolean;
}

export interface Ending {
  /** The last timestamp. */
  readonly time: Time;
  /** How it shows that the file is cut off, as the end of a sentence. */
  readonly cutOff?: string;
  /** The last word is whole as far as can be told, but no line end follows it. */
  readonly lacksNewline: boolean;
}

export interface Batch {
  readonly words: Int32Array;
  readonly length: number;
  readonly texts: readonly string[];
  /** Only the last batch has it. */
  readonly ending?: Ending;
}

/** Gives the codes that are needed a slot each. */
export class Slots {
  private readonly slots = new Map<number, number>();

  get codes(): number[] {
    return [...this.slots.keys()];
  }

  of({ code }: Variable): number {
    const slot = this.slots.get(code) ?? this.slots.size;
    this.slots.set(code, slot);
    return slot;
  }
}

export function planFor(
  { bodyStart, codes }: Header,
  watched: readonly number[],
  keepsLetters = false,
): Plan {
  return { bodyStart, codes, watched, keepsLetters };
}

/** A batch is full at `BATCH_WORDS`, but its last record may reach beyond. */
export function batchCapacity({ codes }: Plan): number {
  return BATCH_WORDS + 4 + wordsFor(codes.reduce((widest, { width }) => Math.max(widest, width), 0));
}

export function wordsFor(width: number): number {
  return width <= NARROW ? 2 : ((width + 31) >>> 5) * 2;
}

/** The bits that a value of this width uses in its highest word. */
export function topMask(width: number): number {
  return width === 0 ? 0 : (-1 >>> (-width & 31)) | 0;
}

/** A real on its way into a record or out of one. */
export const DOUBLE = new Float64Array(1);
const HALVES = new Int32Array(DOUBLE.buffer);

/** Records `DOUBLE`, and gives where the record ends. */
export function writeReal(words: Int32Array, at: number, slot: number): number {
  words[at] = REAL;
  words[at + 1] = slot;
  words[at + 2] = HALVES[0] ?? 0;
  words[at + 3] = HALVES[1] ?? 0;
  return at + 4;
}

export function readReal(words: Int32Array, at: number): number {
  HALVES[0] = words[at] ?? 0;
  HALVES[1] = words[at + 1] ?? 0;
  return DOUBLE[0] ?? NaN;
}
