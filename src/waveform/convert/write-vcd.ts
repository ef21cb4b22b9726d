import type { OpenFeed } from "../vcd/feed.js";
import type { Wave } from "../vcd/header.js";
import { Reading } from "../vcd/reading.js";
import { WaveError } from "../vcd/source.js";
import { wholeLength } from "../vcd/time.js";
import { isSame, type Value } from "../vcd/value.js";
import { rangeText, type Variable } from "../vcd/variable.js";

const ID_LETTERS = 94;
const ENCODER = new TextEncoder();

function idOf(code: number): string {
  const letter = String.fromCharCode(33 + (code % ID_LETTERS));
  return code < ID_LETTERS ? letter : letter + idOf(Math.floor(code / ID_LETTERS) - 1);
}

/** The standard allows only 1, 10 or 100 of a unit. This is the longest such tick that divides a length. */
export function standardTick(length: bigint): bigint {
  let tick = 10n ** 23n;
  while (length % tick !== 0n) tick /= 10n;
  return tick;
}

/** A name stays on its line, and no word of it is a keyword. */
function word(name: string): string {
  return name.replace(/[\s\p{Cc}]+/gu, " ").replace(/(?<=^| )(?=\$(?:end|var|scope|upscope))/g, "\\");
}

export function* writeHeader(
  variables: readonly Variable[],
  tick: bigint | undefined,
  timeZero = 0n,
): Generator<string> {
  if (tick !== undefined) yield `$timescale ${wholeLength(tick)} $end\n`;
  if (timeZero !== 0n) yield `$timezero ${timeZero} $end\n`;
  let open: readonly string[] = [];
  for (const variable of variables) {
    const { scope, type, width, code, name } = variable;
    const parting = open.findIndex((each, depth) => scope[depth] !== each);
    const shared = parting < 0 ? open.length : parting;
    yield "$upscope $end\n".repeat(open.length - shared);
    for (const inner of scope.slice(shared)) yield `$scope module ${word(inner)} $end\n`;
    open = scope;
    yield `$var ${type} ${width} ${idOf(code)} ${`${word(name)} ${rangeText(variable)}`.trim()} $end\n`;
  }
  yield `${"$upscope $end\n".repeat(open.length)}$enddefinitions $end\n`;
}

export function writeChange({ code, type }: Variable, value: Value): string {
  const id = idOf(code);
  if (type === "event") return typeof value === "number" && value > 0 ? `1${id}\n` : "";
  if (typeof value === "number") return `r${value} ${id}\n`;
  if (typeof value === "string") {
    const digits = value.replace(/[uwlh]/g, (letter) => letter.toUpperCase());
    return digits.length === 1 ? `${digits}${id}\n` : `b${digits} ${id}\n`;
  }
  const bytes = Array.from(ENCODER.encode(value.text), (byte) =>
    byte > 32 && byte < 127 && byte !== 92
      ? String.fromCharCode(byte)
      : `\\${byte.toString(8).padStart(3, "0")}`,
  );
  return `s${bytes.join("")} ${id}\n`;
}

/** Writes some variables of a file as a VCD that keeps to the standard. */
export async function copyWave(
  wave: Wave,
  chosen: readonly Variable[],
  open: OpenFeed,
  write: (text: string) => void,
): Promise<void> {
  const { tick, timeZero } = wave.header;
  const newTick = tick && standardTick(tick);
  const scale = tick && newTick ? tick / newTick : 1n;
  // GTKWave's converter wants the codes in the order of their first declaration.
  const firsts = new Map<number, { from: Variable; to: Variable }>();
  const variables = chosen.map((from) => {
    const first = firsts.get(from.code) ?? { from, to: { ...from, code: firsts.size } };
    firsts.set(from.code, first);
    return { ...from, code: first.to.code };
  });
  for (const text of writeHeader(variables, newTick, timeZero * scale)) write(text);
  const copies = [...firsts.values()].map(({ from, to }) => ({
    signal: { ...from, parts: [from] },
    to,
    last: undefined as Value | undefined,
  }));
  const reading = new Reading(
    wave,
    copies.map(({ signal }) => signal),
    { keepsLetters: true },
  );
  const ending = await reading.run(open, (time) => {
    let changes = "";
    for (const index of reading.takeTouched()) {
      const copy = copies[index];
      const value = copy ? reading.valueOf(copy.signal) : "x";
      if (!copy || isSame(value, copy.last ?? "x".repeat(copy.to.width || 1))) continue;
      changes += writeChange(copy.to, (copy.last = value));
    }
    if (changes !== "" || reading.until === Infinity) write(`#${BigInt(time) * scale}\n${changes}`);
    return true;
  });
  if (ending?.cutOff !== undefined)
    throw new WaveError(`The file is cut off: ${ending.cutOff}.`, wave.source.name);
}
