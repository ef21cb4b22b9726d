import { booleanNamed } from "../booleans.js";
import { refuseDoubtfulMark } from "../decimal-mark.js";
import { isSpreadsheetFile } from "../file-kinds.js";
import { namingCell } from "../rows.js";
import {
  attempt,
  type Cell,
  type Edge,
  quoted,
  refuse,
  remembering,
  type Result,
  type Scenario,
  type Track,
} from "../scenario.js";
import { parseLevel, parseWhole, toBits } from "../value.js";
import { WaveError } from "../vcd/source.js";
import { commonDivisor, NANOSECOND, parseLength } from "../vcd/time.js";
import { parseReal, type Value } from "../vcd/value.js";
import { parseReference, type Variable } from "../vcd/variable.js";
import { rowsOf } from "./write-steps.js";
import { standardTick, writeChange, writeHeader } from "./write-vcd.js";

/** What the other file of a comparison says that a column is. */
export type Hints = ReadonlyMap<number, number | "real">;

export interface Clocking {
  /** The clock that is added to cycles. */
  readonly clock: string;
  readonly clockEdge: Edge;
  readonly period: bigint;
}

export const DEFAULT_PERIOD = 10n * NANOSECOND;
const MAX_WIDTH = 1 << 20;
const PARTLY_KNOWN = /^(?:0b|\d*'b)([01xz_]+)$/i;
const TEXT = /^'(.*)'$/s;

export function valueOrThrow<T>(result: Result<T>, file: string): T {
  if (result.ok) return result.value;
  const { message, line, column } = namingCell(file, result.problem);
  if (isSpreadsheetFile(file)) throw new WaveError(message, file);
  throw new WaveError(`${message} (column ${column})`, file, line);
}

function isFraction(text: string): boolean {
  return /^[-+]?(?:\d+[.,]\d+(?:e[-+]?\d+)?|\d+e[-+]?\d+|Infinity|NaN)$/i.test(text);
}

function bitsNeeded(cell: Cell): number {
  if (TEXT.test(cell.text) || /^[xz-]$/i.test(cell.text) || booleanNamed(cell.text) !== undefined) return 1;
  const size = Number(/^(\d{1,6}) *'/.exec(cell.text)?.[1] ?? 1);
  const digits = PARTLY_KNOWN.exec(cell.text)?.[1]?.replaceAll("_", "");
  if (digits !== undefined && /[xz]/i.test(digits)) return Math.max(size, digits.length);
  const level = parseWhole(cell);
  if (typeof level !== "bigint") return size;
  return Math.max(size, level < 0n ? (~level).toString(2).length + 1 : level.toString(2).length);
}

function variableOf(track: Track, code: number, hint: number | "real" | undefined): Variable {
  const [, left, right = left] = /\[(-?\d{1,10})(?::(-?\d{1,10}))?\]$/.exec(track.name) ?? [];
  const isSlice = /:-?\d+\]$/.test(track.name);
  const isText = track.cells.some(({ text }) => TEXT.test(text));
  const isReal =
    hint === "real" || (hint === undefined && !isSlice && track.cells.some(({ text }) => isFraction(text)));
  const needed = remembering(bitsNeeded);
  let width = isSlice ? Math.abs(Number(left) - Number(right)) + 1 : typeof hint === "number" ? hint : 1;
  if (isReal) width = 64;
  else if (!isSlice)
    for (const cell of track.cells)
      width = Math.max(width, hint === undefined || !/^\d+ *'/.test(cell.text) ? needed(cell) : 1);
  if (width > MAX_WIDTH) refuse(track, `${quoted(track.name)} is too wide.`);
  const type = isText ? "string" : isReal ? "real" : "wire";
  return { scope: [], ...parseReference(track.name, width), type, width, code };
}

function valueOf(cell: Cell, { type, name, width }: Variable): Value {
  const text = TEXT.exec(cell.text)?.[1];
  if (text !== undefined) return { text };
  if (type === "real" && !/^[x-]$/i.test(cell.text)) {
    refuseDoubtfulMark(cell, cell.text);
    return (
      parseReal(cell.text.replace(",", ".")) ?? refuse(cell, `${quoted(cell.text)} is not a real number.`)
    );
  }
  const digits = PARTLY_KNOWN.exec(cell.text)?.[1]?.replaceAll("_", "").toLowerCase();
  if (digits === undefined || !/[xz]/.test(digits) || digits.length > width)
    return toBits(parseLevel(cell, name, width), width);
  return digits.padStart(width, /^[xz]/.exec(digits)?.[0] ?? "0");
}

/** A table or a diagram as a VCD. Cycles get a clock whose edge ends each step, as in a simulation of the scenario. */
export class SteppedWave {
  private readonly tracks: readonly Track[];

  constructor(
    readonly scenario: Scenario,
    readonly file: string,
    private readonly clocking: Clocking,
  ) {
    this.tracks = scenario.tracks.filter(({ clockEdge }) => clockEdge === undefined);
  }

  /** A column's code is its index. A column with no range is as wide as its hint, or as its values need. */
  variables(hints: Hints = new Map()): Variable[] {
    const variables = this.located(() =>
      this.tracks.map((track, code) => variableOf(track, code, hints.get(code))),
    );
    const { clock } = this.clocking;
    if (this.scenario.timeOf) return variables;
    if (variables.some(({ name }) => name === clock))
      throw new WaveError(
        `${clock} is a column, so it cannot be the clock, which ticks once in every row.`,
        this.file,
      );
    return [...variables, { scope: [], name: clock, type: "wire", width: 1, code: variables.length }];
  }

  *write(variables: readonly Variable[]): Generator<string> {
    const { timeOf, lastStep } = this.scenario;
    const rows = rowsOf(this.tracks, lastStep);
    const changesOf = (cells: ReadonlyMap<number, Cell>): string =>
      this.located(() =>
        [...cells]
          .map(([code, cell]) =>
            variables[code] ? writeChange(variables[code], valueOf(cell, variables[code])) : "",
          )
          .join(""),
      );
    if (timeOf) {
      const lengths = rows.map(([step]) => parseLength(timeOf(step)) ?? 0n);
      const tick = standardTick(lengths.reduce(commonDivisor, NANOSECOND));
      yield* writeHeader(variables, tick);
      for (const [index, [, cells]] of rows.entries())
        yield `#${(lengths[index] ?? 0n) / tick}\n${changesOf(cells)}`;
      return;
    }
    const { period, clockEdge } = this.clocking;
    const tick = standardTick(commonDivisor(period / 2n, NANOSECOND));
    const half = period / 2n / tick;
    const clock = variables.at(-1);
    const [active, idle] = (clockEdge === "rising" ? ["1", "0"] : ["0", "1"]).map((level) =>
      clock ? writeChange(clock, level) : "",
    );
    yield* writeHeader(variables, tick);
    for (let step = 0, row = 0; step <= lastStep; step++) {
      const [next, cells] = rows[row] ?? [];
      const changes = next === step && cells ? changesOf(cells) : "";
      if (next === step) row++;
      const start = BigInt(step) * 2n * half;
      yield step === 0 ? `#0\n${idle}${changes}` : `#${start}\n${active}${changes}#${start + half}\n${idle}`;
    }
    yield `#${BigInt(lastStep + 1) * 2n * half}\n${active}`;
  }

  private located<T>(work: () => T): T {
    return valueOrThrow(attempt(work), this.file);
  }
}
