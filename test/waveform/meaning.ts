import { bindScenario, entryAt, type Pace, type Port, readScenario } from "../../src/waveform/index.js";

export const PORTS: readonly Port[] = [
  { name: "clk", direction: "input", width: 1 },
  { name: "d", direction: "input", width: 8 },
  { name: "q", direction: "output", width: 8 },
];

export function bind(file: string, text: string | Uint8Array, ports = PORTS, pace?: Pace) {
  const read = readScenario(file, typeof text === "string" ? Buffer.from(text) : text, pace);
  return read.ok ? bindScenario(read.value, ports, "clk") : read;
}

/** Every signal's value in every step, or the problem with its place. */
export function meaning(file: string, text: string | Uint8Array, ports = PORTS, pace?: Pace): string {
  const bound = bind(file, text, ports, pace);
  if (!bound.ok) return `${bound.problem.line}:${bound.problem.column} ${bound.problem.message}`;
  const { inputs, outputs, lastStep } = bound.value;
  const steps = Array.from({ length: lastStep + 1 }, (_, step) => step);
  return [...inputs, ...outputs]
    .map(
      ({ port, changes }) =>
        `${port.name}=${steps.map((step) => entryAt(changes, step)?.level ?? "x").join()}`,
    )
    .join(" ");
}

export const SEEDED = { seed: 20_240, numRuns: 200 };
