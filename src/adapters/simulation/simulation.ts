/** What scenarios and benches need of a simulator. */
import type { Finding } from "../../plan/adapter.js";
import type { Port } from "../../waveform/index.js";
import type { Stage } from "../rtl/stage.js";

/** Code that Trellis adds to a simulation prints this before what it has to say. */
export const MARK = "@trellis ";
export const STANDARD_ERROR = "32'h8000_0002";
/** In the stage's own folder. */
export const DUMP_FILE = "dump.vcd";

/** What a two-state simulator puts in registers that have no initial value. */
export type PowerUp = "zeros" | "ones";

export interface RunOptions {
  /** The user's own. */
  readonly args?: readonly string[];
  /** For a generated bench: plusargs or generics, without their prefix `trellis_`. */
  readonly settings?: Readonly<Record<string, number>>;
  readonly dump?: boolean;
  readonly untilNs?: number;
  readonly powerUp?: PowerUp;
}

/** What a line of a simulator's output means. */
export type Event =
  /** The design or the bench printed it. */
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "finding"; readonly finding: Finding }
  /** A report of `severity failure`, with which a VHDL bench may also end well. */
  | {
      readonly kind: "failure";
      readonly finding: Finding;
      readonly text: string;
      readonly isConditional: boolean;
    }
  /** A `mode` starts with `r`, `w` or `a`, if it is known. */
  | { readonly kind: "open"; readonly name: string; readonly mode: string }
  /** `finish`, `stop`, `until`, the start of `final` blocks, or the `begin` or `end` of a process. */
  | { readonly kind: "mark"; readonly mark: string };

/** A design that is compiled under its bench. */
export interface Simulation {
  readonly stage: Stage;
  readonly warnings: readonly Finding[];
  readonly isTwoState: boolean;
  /** The modules that a bench instantiates, where the simulator can tell. */
  readonly modules?: ReadonlySet<string>;
  command(options: RunOptions): { program: string; args: string[] };
  read(line: string): Event[];
}

/** What a generated bench must know of the elaborated design. Times are powers of ten of a second. */
export interface Interface {
  readonly ports: readonly Port[];
  /** True only where the design is known to need a clock. */
  readonly hasEdges: boolean;
  /** The coarsest unit of any module, and at least a nanosecond. */
  readonly timeUnit: number;
  readonly timePrecision: number;
}

export const NANOSECOND = -9;

/** The events of a line that holds a mark, which may follow text that `$write` left open. */
export function readMark(line: string): Event[] | undefined {
  const at = line.indexOf(MARK);
  if (at < 0) return undefined;
  const mark = line.slice(at + MARK.length);
  const [, mode, name = ""] = /^open +(\S+) (.*)$/.exec(mark) ?? [];
  return [
    ...textBefore(line, at),
    mode === undefined ? { kind: "mark", mark } : { kind: "open", mode, name },
  ];
}

export function textBefore(line: string, index: number): Event[] {
  return index > 0 ? [{ kind: "text", text: line.slice(0, index) }] : [];
}
