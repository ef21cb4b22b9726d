/** A PLC's values as tables spell them. */
import {
  boundsOf,
  encodeText,
  formatReal,
  inMilliseconds,
  isOf,
  positionOf,
  readInteger,
  readReal,
  readString,
  readTime,
  TIMES,
  WHOLE,
  wholeValue,
  writeDuration,
  writeString,
  type Elementary,
  type Scalar,
  type Signal,
} from "../../softplc/index.js";
import {
  booleanNamed,
  parseWhole,
  quoted,
  refuse,
  refuseDoubtfulMark,
  type Cell,
  withoutExponent,
} from "../../waveform/index.js";

const MAX_CELL_LENGTH = 100_000;
const TIME_FORMS = {
  time: { prefix: "T#", example: "T#1.5s, 1m30s or a number of milliseconds" },
  tod: { prefix: "TOD#", example: "06:30:00" },
  date: { prefix: "D#", example: "2024-02-29" },
  dt: { prefix: "DT#", example: "2024-02-29-06:30:00" },
} as const;
const NOT_FINITE = new Map([
  ["nan", NaN],
  ["inf", Infinity],
  ["+inf", Infinity],
  ["-inf", -Infinity],
]);

export function readValue(written: Cell, signal: Signal): Scalar {
  const { type, name } = signal;
  if (written.text.length > MAX_CELL_LENGTH) refuse(written, `This is too long for ${name}.`);
  if (isOf(type, "string")) return readText(written, signal, type);
  const cell = { ...written, text: written.text.replace(/^\u2212/, "-") };
  if (type.kind === "enum") {
    const key = cell.text
      .replace(/^(\w+)[#.]/, (prefix, owner: string) =>
        owner.toUpperCase() === type.name.toUpperCase() ? "" : prefix,
      )
      .toUpperCase();
    const position = positionOf(type, key);
    return position >= 0
      ? position
      : refuse(cell, `${quoted(cell.text)} is not a value of ${name}, which has ${type.values.join(", ")}.`);
  }
  if (isOf(type, ...TIMES)) return readMoment(cell, type.family);
  const bare = { ...cell, text: withoutExponent(cell.text.replace(new RegExp(`^${type.base}#`, "i"), "")) };
  const value =
    type.family === "real"
      ? readNumber(bare)
      : type.family === "bool"
        ? readBool(bare, name)
        : readWhole(bare);
  if (typeof value === "boolean") return value;
  if (typeof value === "number") {
    const held = type.width === 32 ? Math.fround(value) : value;
    return Number.isFinite(held) || NOT_FINITE.has(bare.text.toLowerCase())
      ? held
      : refuse(cell, `${quoted(cell.text)} is too large for ${name}, a ${type.base}.`);
  }
  const { low, high } = type.subrange ?? boundsOf(type);
  if (value < low || value > high)
    refuse(cell, `${quoted(cell.text)} is too wide for ${name}, which holds ${low} to ${high}.`);
  return wholeValue(value, type);
}

function readBool(cell: Cell, name: string): boolean {
  if (/^[01](?:[.,]00?)?$/.test(cell.text)) return cell.text.startsWith("1");
  return (
    booleanNamed(cell.text) ??
    refuse(cell, `${quoted(cell.text)} is not a value of ${name}, a BOOL. Write 0, 1, FALSE or TRUE.`)
  );
}

function readWhole(cell: Cell): bigint {
  const value = cell.text.includes("#")
    ? readInteger(cell.text)
    : /\d/.test(cell.text)
      ? parseWhole(cell)
      : undefined;
  return typeof value === "bigint"
    ? value
    : refuse(cell, `${quoted(cell.text)} is not a whole number. Write it like 166, 16#A6 or 0xA6.`);
}

/** A decimal comma is taken as a point. */
export function readNumber(cell: Cell): number {
  const value = NOT_FINITE.get(cell.text.toLowerCase()) ?? readReal(withPoint(cell));
  return (
    value ??
    refuse(
      cell,
      `${quoted(cell.text)} is not a number. Write it like 12.5, with no unit or thousands separator.`,
    )
  );
}

function withPoint(cell: Cell): string {
  refuseDoubtfulMark(cell, cell.text);
  return cell.text.replace(",", ".");
}

export function readMoment(cell: Cell, family: keyof typeof TIME_FORMS): number | bigint {
  const { prefix, example } = TIME_FORMS[family];
  const text = withPoint(cell);
  const bare =
    family === "time"
      ? text
          .replace(/\s/g, "")
          .replace(/min/i, "m")
          .replace(/^[-+]?[\d.]+$/, "$&ms")
      : text.replace(/(?<=\d)[\sT](?=\d)/, "-");
  const literal = readTime(bare.includes("#") ? bare : prefix + bare);
  if (literal?.kind !== family)
    return refuse(cell, `${quoted(cell.text)} cannot be read. Write it like ${example}.`);
  const { nanoseconds } = literal;
  // OpenPLC v3 holds the seconds in 32 bits.
  if (family === "time" && Math.abs(Number(nanoseconds)) >= 2 ** 31 * 1e9)
    refuse(cell, `${quoted(cell.text)} is longer than the 68 years that a TIME holds.`);
  return family === "time" || family === "tod" ? Number(nanoseconds) : nanoseconds;
}

/** In single quotes it is a literal, with its `$` codes. */
function readText(cell: Cell, { name }: Signal, { width, capacity = 0 }: Elementary): string {
  const { text } = cell;
  const isLiteral = text.length > 1 && text.startsWith("'") && text.endsWith("'");
  const value = isLiteral
    ? readString(width === 16 ? `"${text.slice(1, -1)}"` : text)
    : encodeText(text, width === 16);
  if (value === undefined)
    return refuse(cell, `${quoted(text)} has a $ that starts no code. Write $$ for the sign itself.`);
  return value.length <= capacity
    ? value
    : refuse(cell, `${quoted(text)} is too long for ${name}, which holds ${capacity} characters.`);
}

/** The form of a printed trace, which `readValue` reads back. */
export function writeValue(value: Scalar, { type }: Signal): string {
  if (type.kind === "enum") return type.values[Number(value)] ?? String(value);
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value === "string") return writeString(value, /[^ -~]|[",]/g, type.width);
  if (isOf(type, ...WHOLE)) return String(value);
  if (type.family === "real") return formatReal(Number(value), type.width === 32 ? 9 : 17);
  const nanoseconds = typeof value === "bigint" ? value : BigInt(Math.round(value));
  return type.family === "time" ? inMilliseconds(nanoseconds) : writeMoment(nanoseconds, type);
}

function writeMoment(nanoseconds: bigint, { family }: Elementary): string {
  const fraction = ((nanoseconds % 1_000_000_000n) + 1_000_000_000n) % 1_000_000_000n;
  const date = new Date(Number((nanoseconds - fraction) / 1_000_000n));
  const isOutsideDay = family === "tod" && (date.getTime() < 0 || date.getTime() >= 86_400_000);
  if (Number.isNaN(date.getTime()) || isOutsideDay) return `T#${writeDuration(nanoseconds)}`;
  const [day, time = ""] = date.toISOString().slice(0, -5).split("T");
  const clock = time + `.${String(fraction).padStart(9, "0")}`.replace(/\.?0*$/, "");
  return family === "tod" ? `TOD#${clock}` : family === "date" ? `D#${day}` : `DT#${day}-${clock}`;
}

/** For a message, where a time needs its unit and a REAL no more digits than tell it apart. */
export function describeValue(value: Scalar, signal: Signal): string {
  if (isOf(signal.type, "time")) return `T#${writeDuration(BigInt(Math.round(Number(value))))}`;
  if (!isOf(signal.type, "real") || !Number.isFinite(value)) return writeValue(value, signal);
  if (signal.type.width === 64) return String(value);
  const spellings = [6, 7, 8, 9].map((digits) => formatReal(Number(value), digits));
  return spellings.find((text) => Math.fround(Number(text)) === value) ?? String(value);
}
