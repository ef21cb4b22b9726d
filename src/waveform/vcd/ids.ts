import type { Code } from "./header.js";
import { rawText, SPACE } from "./source.js";

/** An entry is an id's first four bytes, its next four, and its code. */
const ENTRY = 3;
const MAX_PACKED = 8;
export const NO_CODE = -1;

/** Finds an id code from its bytes, with no string unless it is very long. */
export class IdTable {
  private readonly entries: Int32Array;
  private readonly shift: number;
  private readonly long = new Map<string, number>();

  constructor(codes: readonly Code[]) {
    this.shift = Math.clz32(codes.length * 4 + 1);
    this.entries = new Int32Array(ENTRY << (32 - this.shift));
    for (const [code, { id }] of codes.entries()) {
      if (id.length > MAX_PACKED) this.long.set(id, code);
      else {
        const [low, high] = [packed(id, 0), packed(id, 4)];
        this.entries.set([low, high, code], this.placeOf(low, high));
      }
    }
  }

  /** `low` and `high` hold the id's bytes, first byte lowest, filled up with zeros. */
  find(low: number, high: number): number {
    const place = this.placeOf(low, high);
    return this.entries[place] === 0 ? NO_CODE : (this.entries[place + 2] ?? NO_CODE);
  }

  findBytes(bytes: Uint8Array, from: number, to: number): number {
    const id = rawText(bytes, from, to);
    return id.length > MAX_PACKED ? (this.long.get(id) ?? NO_CODE) : this.find(packed(id, 0), packed(id, 4));
  }

  private placeOf(low: number, high: number): number {
    const { entries } = this;
    let place = (Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> this.shift) * ENTRY;
    while ((entries[place] !== low || entries[place + 1] !== high) && entries[place] !== 0) {
      place += ENTRY;
      if (place === entries.length) place = 0;
    }
    return place;
  }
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
