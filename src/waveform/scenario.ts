/** Both count from 1. In a table, the line is the row and the column counts cells. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** A value as it was written. What it means depends on the port that it is bound to. */
export interface Cell extends Place {
  readonly step: number;
  readonly text: string;
  /** Set for a number such as 1,250, where the table's other numbers agree on a mark. */
  readonly decimalMark?: DecimalMark;
  /** A spreadsheet holds it as a date or a time of day, perhaps against its author's will. */
  readonly isDate?: boolean;
}

export type DecimalMark = "," | ".";

export type Edge = "rising" | "falling";

/** One column of a table or one lane of a diagram. */
export interface Track extends Place {
  readonly name: string;
  /** In rising order of step. */
  readonly cells: readonly Cell[];
  /** Set for a lane drawn as a clock: the edge with which each step starts. */
  readonly clockEdge?: Edge;
}

export interface Requirement {
  readonly id?: string;
  /** Where the scenario names several. */
  readonly otherIds?: readonly string[];
  readonly text: string;
}

export interface Scenario {
  readonly requirement?: Requirement;
  readonly tracks: readonly Track[];
  readonly lastStep: number;
  /** Where a fault of the scenario as a whole is reported. */
  readonly start: Place;
  /** When a step starts, for a scenario that is written in times. */
  readonly timeOf?: (step: number) => string;
}

export interface Problem extends Place {
  readonly message: string;
  /** No one cell is at fault. */
  readonly isOfFile?: boolean;
}

export type Result<T> =
  | { readonly ok: true; readonly value: T }
  | { readonly ok: false; readonly problem: Problem };

export const FILE_START: Place = { line: 1, column: 1 };
export const MAX_FILE_BYTES = 32 * 1024 * 1024;
export const MAX_STEPS = 10_000_000;
export const MAX_CELLS = 5_000_000;

class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** Leaves the enclosing `attempt` with a problem. */
export function refuse({ line, column }: Place, message: string): never {
  throw new Refusal({ line, column, message });
}

export function refuseFile(message: string): never {
  throw new Refusal({ ...FILE_START, message, isOfFile: true });
}

export function isRefusal(error: unknown): boolean {
  return error instanceof Refusal;
}

export function attempt<T>(work: () => T): Result<T> {
  try {
    return { ok: true, value: work() };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, problem: error.problem };
    throw error;
  }
}

/** A user's text for a message: short, and on one line. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}

/** A long table repeats few spellings. */
export function remembering<T>(read: (cell: Cell) => T): (cell: Cell) => T {
  const known = new Map<string, T>();
  return (cell) => {
    const value = known.get(cell.text) ?? read(cell);
    known.set(cell.text, value);
    return value;
  };
}

export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}
