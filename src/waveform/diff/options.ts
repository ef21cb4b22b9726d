import { type Edge, quoted } from "../scenario.js";
import type { SignalFilter } from "../vcd/select.js";
import { WaveError } from "../vcd/source.js";

/** A time has a unit, as in `100ns`. A bare number counts ticks of the expected file. */
export interface WaveOptions extends SignalFilter {
  /** Compares only what a flip-flop on this clock saw, cycle by cycle. */
  readonly clock?: string;
  /** The clock's edge: `rising` if left out. */
  readonly clockEdge?: Edge;
  /** Nothing before this time is compared. */
  readonly start?: string;
  /** Nothing after this time is compared, and the actual run need not last longer. */
  readonly end?: string;
  /** How early or late each edge may come. */
  readonly edges?: string;
  /** How far a real may be off. */
  readonly analog?: number;
  /** The scope of the expected file to compare. What lies outside it is left out. */
  readonly expectedScope?: string;
  /** The scope of the actual file that holds the expected signals. */
  readonly actualScope?: string;
  /** `false` leaves out what the expected file declares as a `parameter`, which not every simulator dumps. */
  readonly parameters?: boolean;
  /** `false` saves the second reading that `excerpt` costs. */
  readonly excerpt?: boolean;
}

export interface WaveMismatch {
  /** As the expected file names it. */
  readonly signal: string;
  /** In ticks of the expected file. It has a fraction where the actual file changes between two of them. */
  readonly time: string;
  readonly expected: string;
  readonly actual: string;
  /** The time with a unit, and the cycle if there is a clock. */
  readonly when: string;
  /** With a clock: counts its edges from 0, from the start of the comparison. */
  readonly cycle?: number;
}

/** One signal around a mismatch, at each time or cycle that is shown. */
export interface WaveExcerpt {
  readonly signal: string;
  readonly axis: "time" | "cycle";
  readonly isBits: boolean;
  readonly columns: readonly { at: string; expected: string; actual: string; isMismatch: boolean }[];
}

export interface WaveComparison {
  readonly match: boolean;
  /** How many expected values were checked. */
  readonly compared: number;
  /** How many expected signals were found in the actual file. A clock is not one of them. */
  readonly signals: number;
  /** Earliest first. The comparison stops at 100. */
  readonly mismatches: readonly WaveMismatch[];
  /** Other reasons why this is no match, as sentences. */
  readonly problems: readonly string[];
  /** What was assumed or left unchecked, as sentences. Show them with a match too. */
  readonly notes: readonly string[];
  /** Around the first mismatch. */
  readonly excerpt?: WaveExcerpt;
}

export function checkOptions({ clock, clockEdge, edges, analog = 0 }: WaveOptions): void {
  if (!Number.isFinite(analog) || analog < 0)
    throw new WaveError("The tolerance for reals must be a number from 0.");
  if (clock !== undefined && edges !== undefined)
    throw new WaveError(
      "A tolerance for edges means nothing when sampling on a clock. Give only one of them.",
    );
  if (clockEdge === undefined) return;
  if (clock === undefined) throw new WaveError("A clock edge needs a clock.");
  if (!["rising", "falling"].includes(clockEdge))
    throw new WaveError(`A clock edge is rising or falling, not ${quoted(clockEdge)}.`);
}
