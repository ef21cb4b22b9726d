/** What a cell asks of an output: a value, a band around one, or a range. */
import { isOf, NUMBERS, TIMES, WHOLE, type Scalar, type Signal } from "../../softplc/index.js";
import { quoted, refuse, type Cell } from "../../waveform/index.js";
import { readMoment, readNumber, readValue } from "./values.js";

/** Both ends belong to it. */
export interface Band {
  readonly low: Scalar;
  readonly high: Scalar;
}

const AROUND = /±|\+\/?-/;

export function isUnchecked({ text }: Cell): boolean {
  return /^[x-]$/i.test(text);
}

export function isBand({ text }: Cell, { type }: Signal): boolean {
  return isOf(type, ...NUMBERS, ...WHOLE, ...TIMES) && (AROUND.test(text) || text.includes(".."));
}

/** `analog` widens a plain value of a REAL or an LREAL. */
export function readBand(cell: Cell, signal: Signal, analog: number): Band {
  if (!isBand(cell, signal)) {
    const value = readValue(cell, signal);
    return analog > 0 && isOf(signal.type, "real") && Number.isFinite(value)
      ? around(cell, analog, signal)
      : { low: value, high: value };
  }
  const isAround = AROUND.test(cell.text);
  const [first, second, third] = cell.text
    .split(isAround ? AROUND : "..")
    .map((text) => ({ ...cell, text: text.trim() }));
  if (!first?.text || !second?.text || third || second.text.startsWith("."))
    refuse(cell, `${quoted(cell.text)} is not a range. Write it like 48..52 or 50±0.5.`);
  const band = isAround
    ? around(first, readMargin(second, first, signal), signal)
    : { low: readValue(first, signal), high: readValue(second, signal) };
  return band.low <= band.high
    ? band
    : refuse(cell, `${quoted(cell.text)} holds no value. A range goes from low to high.`);
}

function readMargin(margin: Cell, centre: Cell, signal: Signal): number {
  const share = /^(.*\S)\s*%$/.exec(margin.text)?.[1];
  const amount =
    share !== undefined
      ? (readNumber({ ...margin, text: share }) * Math.abs(Number(readValue(centre, signal)))) / 100
      : isOf(signal.type, ...TIMES)
        ? Number(readMoment(margin, "time"))
        : readNumber(margin);
  return amount >= 0 && Number.isFinite(amount)
    ? amount
    : refuse(margin, `${quoted(margin.text)} is not a margin. Write a number from 0.`);
}

function around(centre: Cell, margin: number, signal: Signal): Band {
  const { type } = signal;
  const value = readValue(centre, signal);
  if (typeof value === "bigint")
    return { low: value - BigInt(Math.floor(margin)), high: value + BigInt(Math.floor(margin)) };
  if (!isOf(type, "real")) return { low: Number(value) - margin, high: Number(value) + margin };
  // The ends are worked out in decimal, so that 0.1±0.7 takes in 0.8.
  const written = Number(readValue(centre, { ...signal, type: { ...type, width: 64 } }));
  const end = (offset: number): number => {
    const decimal = Number((written + offset).toPrecision(15));
    return type.width === 32 ? Math.fround(decimal) : decimal;
  };
  return { low: Math.min(end(-margin), Number(value)), high: Math.max(end(margin), Number(value)) };
}

export function isWithin({ low, high }: Band, value: Scalar): boolean {
  return (value >= low && value <= high) || Object.is(value, low);
}
