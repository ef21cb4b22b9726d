import type { Span } from "../diagnostic.js";
import type { Scalar } from "../model/types.js";

/** One value of a driven variable, which holds from its scan on. */
export interface Change {
  readonly scan: number;
  /** Indexes the wiring's driven variables. */
  readonly input: number;
  readonly value: Scalar;
}

export interface Stimulus {
  /** In rising order of scan. */
  readonly changes: readonly Change[];
  readonly scans: number;
}

/** The watched values after each scan from `from` to just before `to`. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly values: readonly Scalar[];
}

/** Stretches with no gap from scan 0. Reading it runs the program, and throws `ScanFault` if that stops. */
export type Trace = Iterable<Stretch>;

export interface Remark {
  readonly rule: string;
  /** With no full stop, since the scan follows. */
  readonly message: string;
  readonly scan: number;
  readonly span?: Span;
}

export class ScanFault extends Error {
  constructor(readonly remark: Remark) {
    super(remark.message);
  }
}
