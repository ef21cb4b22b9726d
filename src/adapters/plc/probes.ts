/** A program's variables, as properties and searches see them. */
import { boundsOf, isOf, NUMBERS, UnknownSignal, WHOLE, wholeValue } from "../../softplc/index.js";
import type { Design, Scalar, Signal, Signals } from "../../softplc/index.js";
import { refuse } from "../../waveform/index.js";
import type { Random } from "../search/random.js";
import type { Probe, Value, Vocabulary } from "../search/rig.js";
import { describeValue, readValue } from "./values.js";

export interface PlcProbe extends Probe {
  readonly signal: Signal;
}

const LONGEST_TIME_MS = 2 ** 31 - 1;

export function probeOf(signal: Signal): PlcProbe {
  const { name, type, storage } = signal;
  const kind =
    type.kind === "enum" ? type.values.join() : isOf(type, ...NUMBERS, "bits") ? "number" : type.family;
  return {
    signal,
    name,
    key: storage,
    kind,
    isBit: isOf(type, "bool"),
    read: (cell) => readValue(cell, signal),
    write: (value) =>
      type.kind === "enum" && /^x$/i.test(describeValue(value, signal))
        ? `${type.name}#X`
        : describeValue(value, signal),
  };
}

export function plcVocabulary({ controller }: Design, signals: Signals): Vocabulary {
  return {
    noun: "scan",
    stepNs: Number(controller.period),
    find(name) {
      try {
        return probeOf(signals.find(name.text));
      } catch (error) {
        if (error instanceof UnknownSignal) refuse(name, error.message);
        throw error;
      }
    },
  };
}

/** Every value of a type that has few. */
export function allValues({ type }: Signal): Scalar[] | undefined {
  if (type.kind === "enum") return type.values.map((_, position) => position);
  if (!isOf(type, "bool", ...WHOLE)) return undefined;
  const { low, high } = type.subrange ?? boundsOf(type);
  if (high - low > 255n) return undefined;
  return Array.from({ length: Number(high - low) + 1 }, (_, offset) =>
    wholeValue(low + BigInt(offset), type),
  );
}

/** Mostly a value at or beside one of `notable`, which the program or the scenarios name. */
export function pickValue({ type }: Signal, notable: readonly Value[], random: Random): Scalar | undefined {
  if (type.kind === "enum") return random.between(0, type.values.length - 1);
  if (isOf(type, "bool")) return random.chance(50);
  const [near, other] = [random.pick(notable), random.pick(notable)];
  if (isOf(type, ...WHOLE)) {
    const { low, high } = type.subrange ?? boundsOf(type);
    const whole = (value: Value = 0): bigint =>
      typeof value === "bigint" ? value : BigInt(Math.round(Number(value)));
    const [from = 0n, to = 0n] = [whole(near), whole(other)].sort((a, b) => Number(a - b));
    const beside = whole(near) + BigInt(random.between(-1, 1));
    const choices = [
      beside,
      beside,
      beside,
      random.betweenWide(from, to),
      random.betweenWide(low, high),
      random.chance(50) ? low : high,
    ];
    const value = random.pick(choices) ?? 0n;
    return wholeValue(value < low ? low : value > high ? high : value, type);
  }
  if (isOf(type, "time")) {
    const span = Math.max(Math.ceil(Number(near ?? 0) / 1e6), 1000);
    return random.chance(50) ? near : 1e6 * Math.min(random.between(0, 2 * span), LONGEST_TIME_MS);
  }
  if (!isOf(type, "real")) return near;
  const [a, b] = [Number(near ?? 0), Number(other ?? 1)];
  const offset = (Math.abs(a) / 1000 || 0.001) * random.between(-1, 1);
  const spread = random.between(-100, 200) / 100;
  const value =
    Number(
      (random.pick([a + offset, a + (b - a) * spread, a * spread * 2, a + offset * 100]) ?? 0).toPrecision(6),
    ) + 0;
  const held = type.width === 32 ? Math.fround(value) : value;
  return Number.isFinite(held) ? held : 0;
}
