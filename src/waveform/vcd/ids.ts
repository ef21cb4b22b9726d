import { type Plan, UNWATCHED } from "./records.js";
import { SPACE } from "./source.js";

/** An entry has four words: an id's first four bytes, its next four, its slot and its width. */
export const SLOT = 2;
export const WIDTH = 3;
const ENTRY = 4;
const MAX_PACKED = 8;
/** In place of a width. Like the 0 of an empty entry it holds no digit, which keeps it off the fast path. */
export const EVENT_WIDTH = -1;

export interface Entry {
  readonly slot: number;
  readonly width: number;
}

/** Finds an id code. `entries` is a hash table in which the fast path finds one from its bytes, with no string. */
export class IdTable {
  readonly entries: Int32Array;
  readonly shift: number;
  private readonly byId = new Map<string, Entry>();

  constructor({ codes, watched }: Plan) {
    this.shift = Math.clz32(codes.length * 3 + 1);
    this.entries = new Int32Array(ENTRY << (32 - this.shift));
    const slots = new Int32Array(codes.length).fill(UNWATCHED);
    watched.forEach((code, slot) => (slots[code] = slot));
    codes.forEach(({ id, width, isEvent }, code) => {
      const entry = { slot: slots[code] ?? UNWATCHED, width: isEvent ? EVENT_WIDTH : width };
      this.byId.set(id, entry);
      if (id.length > MAX_PACKED) return;
      const place = placeOf(this.entries, this.shift, packed(id, 0), packed(id, 4));
      this.entries[place] = packed(id, 0);
      this.entries[place + 1] = packed(id, 4);
      this.entries[place + SLOT] = entry.slot;
      this.entries[place + WIDTH] = entry.width;
    });
  }

  find(id: string): Entry | undefined {
    return this.byId.get(id);
  }
}

/** Where an id's entry is, or would be. `low` and `high` hold its bytes, first byte lowest, filled up with zeros. */
export function placeOf(entries: Int32Array, shift: number, low: number, high: number): number {
  let place = (Math.imul(low ^ Math.imul(high, 0x45d9f3b), 0x61c88647) >>> shift) << 2;
  for (let held; ((held = entries[place]) !== low || entries[place + 1] !== high) && held !== 0;)
    place = (place + ENTRY) & (entries.length - 1);
  return place;
}

function packed(id: string, from: number): number {
  let word = 0;
  for (let at = Math.min(from + 4, id.length) - 1; at >= from; at--) word = (word << 8) | id.charCodeAt(at);
  return word;
}

/** How many of a word's four bytes, lowest first, come before a blank. */
export function lengthBeforeBlank(word: number): number {
  return zeroBytesBelow((word - (SPACE + 1) * 0x01010101) & ~word & 0x80808080);
}

/** How many of a word's lowest bytes are zero. It has no branch, since lengths cannot be predicted. */
export function zeroBytesBelow(word: number): number {
  return (32 - Math.clz32(~word & (word - 1))) >> 3;
}
