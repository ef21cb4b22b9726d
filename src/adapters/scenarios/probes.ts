/** A design's ports, as properties and searches see them. */
import { portFor } from "../../waveform/bind.js";
import { type Cell, type Port, quoted, refuse } from "../../waveform/index.js";
import { formatBits, parseLevel, toBits } from "../../waveform/value.js";
import type { Probe, Value, Vocabulary } from "../search/rig.js";
import type { Clocking } from "./clocking.js";

export interface PortProbe extends Probe {
  readonly port: Port;
  /** Set if it is one bit of the port, which counts from the last. */
  readonly bit?: number;
}

const WIDEST_DECIMAL = 7;

export function probeOf(port: Port): PortProbe {
  const { name, width, isSigned } = port;
  return {
    port,
    name,
    key: name,
    kind: "number",
    isBit: width === 1,
    whyUnordered:
      width > 1 && isSigned === undefined
        ? `Trellis cannot tell whether the type of ${name} has a sign. Declare it as a plain vector.`
        : undefined,
    read(cell) {
      const level = parseLevel(cell, name, width);
      if (typeof level !== "bigint") refuse(cell, `A property compares with numbers, and not with ${level}.`);
      const value = valueOf(port, level);
      if (cell.text.startsWith("-") && value > 0n && isSigned === false) refuse(cell, `${name} has no sign.`);
      if (/^\d+$/.test(cell.text) && value < 0n)
        refuse(cell, `${quoted(cell.text)} is too large for ${name}, which has a sign.`);
      return value;
    },
    write: (value) =>
      typeof value === "bigint" && value >= 0n && width > WIDEST_DECIMAL && !isSigned
        ? formatBits(toBits(value, width), 16)
        : String(value),
  };
}

export function valueOf({ isSigned, width }: Port, level: bigint): bigint {
  return isSigned && width > 1 ? BigInt.asIntN(width, level) : BigInt.asUintN(width, level);
}

/** `bits` are the port's. */
export function readProbe({ port, bit }: PortProbe, bits: string): Value | undefined {
  const own = bit === undefined ? bits : bits.charAt(bits.length - 1 - bit);
  if (!/^[01]+$/.test(own)) return undefined;
  return bit === undefined ? valueOf(port, BigInt(`0b${own}`)) : BigInt(own);
}

export function rtlVocabulary(ports: readonly Port[], { main, running, pace }: Clocking): Vocabulary {
  return {
    noun: "cycle",
    stepNs: typeof pace === "number" ? pace : undefined,
    find(name) {
      const [, bus, index] = /^(.+?)\[\s*(-?\d+)\s*\]$/.exec(name.text) ?? [];
      const isWhole = bus === undefined || ports.some((port) => port.name === name.text);
      const port = portFor({ ...name, name: isWhole ? name.text : bus, cells: [] }, ports);
      if (port.name === main || running.has(port.name))
        refuse(name, `${port.name} is a clock, which ticks within a step. Leave it out.`);
      return isWhole ? probeOf(port) : bitOf(port, Number(index), name);
    },
  };
}

function bitOf(port: Port, index: number, name: Cell): PortProbe {
  const { indices } = port.drives ?? port;
  if (!indices)
    refuse(name, `Trellis cannot tell how the bits of ${port.name} are numbered. Compare it as a whole.`);
  const [left, right] = indices;
  if (index < Math.min(left, right) || index > Math.max(left, right))
    refuse(name, `${port.name} has the bits ${left} to ${right}, and none at ${index}.`);
  return {
    ...probeOf({ name: `${port.name}[${index}]`, direction: port.direction, width: 1 }),
    port,
    bit: Math.abs(index - right),
  };
}
