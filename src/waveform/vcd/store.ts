import { type Plan, topMask, wordsFor } from "./records.js";
import type { Value } from "./value.js";

/** The present value of each watched slot of one file, and which have been set since the last look. */
export class Store {
  readonly widths: Int32Array;
  /** Where each slot starts in `bits`, and lastly where they all end. */
  readonly starts: Int32Array;
  /** Laid out as in a record. */
  readonly bits: Int32Array;
  /** 1 where the value is not in `bits` but in `others`. Any variable may be given a real or a string. */
  readonly isOther: Uint8Array;
  readonly touched: Int32Array;
  touchedCount = 0;
  private readonly isTouched: Uint8Array;
  private readonly others: Value[];
  private readonly events: ReadonlySet<number>;

  constructor({ codes, watched }: Plan) {
    this.widths = Int32Array.from(watched, (code) => codes[code]?.width ?? 0);
    this.starts = new Int32Array(watched.length + 1);
    for (const [slot, width] of this.widths.entries())
      this.starts[slot + 1] = this.startOf(slot) + wordsFor(width);
    this.bits = new Int32Array(this.startOf(watched.length));
    this.isOther = new Uint8Array(watched.length);
    this.touched = new Int32Array(watched.length);
    this.isTouched = new Uint8Array(watched.length);
    this.others = watched.map(() => "x");
    this.events = new Set(watched.flatMap((code, slot) => (codes[code]?.isEvent ? slot : [])));
    this.blank();
    for (const slot of this.events) this.setOther(slot, 0);
  }

  startOf(slot: number): number {
    return this.starts[slot] ?? 0;
  }

  touch(slot: number): void {
    if (this.isTouched[slot] === 1) return;
    this.isTouched[slot] = 1;
    this.touched[this.touchedCount++] = slot;
  }

  clearTouched(): void {
    const { touched, isTouched, touchedCount } = this;
    for (let index = 0; index < touchedCount; index++) isTouched[touched[index] ?? 0] = 0;
    this.touchedCount = 0;
  }

  setOther(slot: number, value: Value): void {
    this.isOther[slot] = 1;
    this.others[slot] = value;
    this.touch(slot);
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
    this.isOther.fill(0);
    for (const [slot, width] of this.widths.entries()) {
      const end = this.startOf(slot + 1);
      this.bits.fill(topMask(width), end - 2, end);
      this.touch(slot);
    }
  }

  /** Takes over what has been set in a store of the same plan. */
  takeTouched(from: Store): void {
    for (let index = 0; index < from.touchedCount; index++) {
      const slot = from.touched[index] ?? 0;
      for (let at = this.startOf(slot), end = this.startOf(slot + 1); at < end; at++)
        this.bits[at] = from.bits[at] ?? 0;
      this.isOther[slot] = from.isOther[slot] ?? 0;
      if (from.isOther[slot] === 1) this.others[slot] = from.others[slot] ?? "x";
      this.touch(slot);
    }
    from.clearTouched();
  }

  /** The bit's level, plus 2 if it is in doubt: an index into `01zx`. */
  bitAt(slot: number, bit: number): number {
    if (this.isOther[slot] === 1) return 3;
    const at = this.startOf(slot) + (bit >>> 5) * 2;
    return (((this.bits[at] ?? 0) >>> bit) & 1) | ((((this.bits[at + 1] ?? 0) >>> bit) & 1) << 1);
  }

  valueAt(slot: number): Value {
    if (this.isOther[slot] === 1) return this.others[slot] ?? "x";
    let text = "";
    for (let bit = (this.widths[slot] ?? 0) - 1; bit >= 0; bit--)
      text += "01zx".charAt(this.bitAt(slot, bit));
    return text || "x";
  }
}
