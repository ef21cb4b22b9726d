import { type Plan, topMask, wordsFor } from "./records.js";
import type { Value } from "./value.js";

/** The slot is listed in `touched`. */
const TOUCHED = 1;
/** The value is not in `bits` but in `others`. Any variable may be given a real or a string. */
const OTHER = 2;
export const NO_TWIN = -1;

/** The present value of each watched slot of one file, and which have been set since the last look. */
export class Store {
  readonly widths: Int32Array;
  /** Laid out as in a record. A narrow slot starts at twice its number, and the wide ones follow. */
  readonly bits: Int32Array;
  readonly touched: Int32Array;
  touchedCount = 0;
  private readonly flags: Uint8Array;
  private readonly starts: Int32Array;
  private readonly sizes: Int32Array;
  private readonly others: Value[];
  private readonly events: ReadonlySet<number>;

  constructor({ codes, watched }: Plan) {
    this.widths = Int32Array.from(watched, (code) => codes[code]?.width ?? 0);
    this.sizes = this.widths.map(wordsFor);
    let size = watched.length * 2;
    this.starts = this.sizes.map((words, slot) => (words === 2 ? slot * 2 : (size += words) - words));
    this.bits = new Int32Array(size);
    this.flags = new Uint8Array(watched.length);
    this.touched = new Int32Array(watched.length);
    this.others = watched.map(() => "x");
    this.events = new Set(watched.flatMap((code, slot) => (codes[code]?.isEvent ? slot : [])));
    this.blank();
    for (const slot of this.events) this.setOther(slot, 0);
  }

  startOf(slot: number): number {
    return this.starts[slot] ?? 0;
  }

  sizeOf(slot: number): number {
    return this.sizes[slot] ?? 0;
  }

  isOther(slot: number): boolean {
    return (this.flags[slot] ?? 0) >= OTHER;
  }

  clearTouched(): void {
    const { touched, flags, touchedCount } = this;
    for (let index = 0; index < touchedCount; index++) {
      const slot = touched[index] ?? 0;
      flags[slot] = (flags[slot] ?? 0) & OTHER;
    }
    this.touchedCount = 0;
  }

  /** Gives the number of words that it took. */
  setBits(slot: number, words: Int32Array, from: number): number {
    const { bits } = this;
    const start = this.startOf(slot);
    const size = this.sizeOf(slot);
    for (let index = 0; index < size; index++) bits[start + index] = words[from + index] ?? 0;
    this.touch(slot, TOUCHED);
    return size;
  }

  /** `setBits` for a run of narrow records, spelled out for speed. Gives where they end. */
  setNarrow(words: Int32Array, from: number, length: number): number {
    const { bits, flags, touched } = this;
    let count = this.touchedCount;
    let at = from;
    for (let slot; at < length && (slot = words[at] ?? 0) >= 0; at = (at + 3) | 0) {
      bits[slot << 1] = words[(at + 1) | 0] ?? 0;
      bits[(slot << 1) | 1] = words[(at + 2) | 0] ?? 0;
      if (((flags[slot] ?? 0) & TOUCHED) === 0) touched[count++] = slot;
      flags[slot] = TOUCHED;
    }
    this.touchedCount = count;
    return at;
  }

  /** Forgets, in both stores, that twins were set to the same 0s and 1s. Gives how many pairs were. */
  untouchEqual(other: Store, twins: Int32Array): number {
    const { touched, touchedCount, flags, bits, sizes } = this;
    const { flags: otherFlags, bits: otherBits, touched: otherTouched } = other;
    let kept = 0;
    for (let index = 0; index < touchedCount; index++) {
      const slot = touched[index] ?? 0;
      const twin = twins[slot] ?? NO_TWIN;
      const isEqual =
        twin !== NO_TWIN &&
        flags[slot] === TOUCHED &&
        otherFlags[twin] === TOUCHED &&
        (sizes[slot] === 2
          ? bits[slot << 1] === otherBits[twin << 1] &&
            ((bits[(slot << 1) | 1] ?? 0) | (otherBits[(twin << 1) | 1] ?? 0)) === 0
          : this.hasPlainBitsOf(slot, other, twin));
      if (isEqual) flags[slot] = otherFlags[twin] = 0;
      else touched[kept++] = slot;
    }
    const dropped = touchedCount - kept;
    this.touchedCount = kept;
    const remaining = (other.touchedCount -= dropped);
    for (let index = 0, found = 0; found < remaining; index++) {
      const slot = otherTouched[index] ?? 0;
      if (otherFlags[slot] !== 0) otherTouched[found++] = slot;
    }
    return dropped;
  }

  setOther(slot: number, value: Value): void {
    this.others[slot] = value;
    this.touch(slot, TOUCHED | OTHER);
  }

  /** An event has no value, so it is given one: how often it has fired. */
  fire(slot: number): void {
    const count = this.others[slot];
    this.setOther(slot, typeof count === "number" ? count + 1 : 1);
  }

  isUnfired(slot: number): boolean {
    return this.others[slot] === 0 && this.events.has(slot);
  }

  blank(): void {
    this.bits.fill(-1);
    for (const [slot, width] of this.widths.entries()) {
      const end = this.startOf(slot) + this.sizeOf(slot);
      this.bits.fill(topMask(width), end - 2, end);
      this.touch(slot, TOUCHED);
    }
  }

  /** Takes over what has been set in a store of the same plan. */
  takeTouched(from: Store): void {
    for (let index = 0; index < from.touchedCount; index++) {
      const slot = from.touched[index] ?? 0;
      if (from.isOther(slot)) this.setOther(slot, from.valueAt(slot));
      else this.setBits(slot, from.bits, from.startOf(slot));
    }
    from.clearTouched();
  }

  /** The bit's level, plus 2 if it is in doubt: an index into `01zx`. */
  bitAt(slot: number, bit: number): number {
    if (this.isOther(slot)) return 3;
    const at = this.startOf(slot) + (bit >>> 5) * 2;
    return (((this.bits[at] ?? 0) >>> bit) & 1) | ((((this.bits[at + 1] ?? 0) >>> bit) & 1) << 1);
  }

  /** The value of a narrow slot that holds only 0s and 1s. */
  plainBits(slot: number): number | undefined {
    const isPlain =
      this.sizeOf(slot) === 2 &&
      this.widths[slot] !== 0 &&
      !this.isOther(slot) &&
      this.bits[slot * 2 + 1] === 0;
    return isPlain ? this.bits[slot * 2] : undefined;
  }

  valueAt(slot: number): Value {
    if (this.isOther(slot)) return this.others[slot] ?? "x";
    const width = this.widths[slot] ?? 0;
    let text = "";
    for (let lowest = 0, at = this.startOf(slot); lowest < width; lowest += 32, at += 2) {
      const count = Math.min(width - lowest, 32);
      let digits = "";
      if (this.bits[at + 1] === 0) digits = ((this.bits[at] ?? 0) >>> 0).toString(2).padStart(count, "0");
      else for (let bit = count - 1; bit >= 0; bit--) digits += "01zx".charAt(this.bitAt(slot, lowest + bit));
      text = digits + text;
    }
    return text || "x";
  }

  private hasPlainBitsOf(slot: number, other: Store, twin: number): boolean {
    const { bits } = this;
    const { bits: otherBits } = other;
    let there = other.startOf(twin);
    for (let at = this.startOf(slot), end = at + this.sizeOf(slot); at < end; at += 2, there += 2)
      if (bits[at] !== otherBits[there] || ((bits[at + 1] ?? 0) | (otherBits[there + 1] ?? 0)) !== 0)
        return false;
    return true;
  }

  private touch(slot: number, flags: number): void {
    if (((this.flags[slot] ?? 0) & TOUCHED) === 0) this.touched[this.touchedCount++] = slot;
    this.flags[slot] = flags;
  }
}
