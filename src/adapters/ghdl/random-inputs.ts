import type { BoundScenario, Port } from "../../waveform/index.js";

const STEPS = 400;
const RESET_STEPS = 10;
const RESET = /rst|reset|clr|clear|init/i;
/** How often a one-bit input is high. */
const BIASES = [0.5, 0.5, 0.1, 0.9];

/** Before a reset, VHDL takes branches for 'U' that no hardware takes. */
export function firstComparedStep(inputs: readonly Port[]): number {
  return inputs.some(isReset) ? RESET_STEPS : 0;
}

function isReset({ name, width }: Port): boolean {
  return width === 1 && RESET.test(name);
}

/** Seeded inputs, and nothing expected. A reset's polarity is not known, so runs take turns at it. */
export function randomInputs(inputs: readonly Port[], run: number): Map<string, bigint[]> {
  let state = 0x9e3779b9 + run;
  const random = (): number => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const levels = (port: Port): bigint[] => {
    const { width, range } = port;
    const bias = BIASES[Math.floor(random() * BIASES.length)] ?? 0.5;
    return Array.from({ length: STEPS }, (_, step) => {
      if (range && width > 1)
        return BigInt.asUintN(width, BigInt(range[0] + Math.floor(random() * (range[1] - range[0] + 1))));
      if (isReset(port)) return BigInt((step > 0 && step < RESET_STEPS) === (run % 2 === 0));
      // A comparison or an address is more often met by a small number.
      const used = random() < 0.25 ? Math.ceil(random() * width) : width;
      return BigInt(
        `0b${Array.from({ length: used }, () => Number(random() < (width === 1 ? bias : 0.5))).join("")}`,
      );
    });
  };
  return new Map(
    inputs.filter(({ drives }) => !drives).map((port) => [port.name.toLowerCase(), levels(port)]),
  );
}

export function scenarioOf(
  levels: ReadonlyMap<string, readonly bigint[]>,
  inputs: readonly Port[],
): BoundScenario {
  const signals = inputs.map((port) => ({
    port,
    changes: (levels.get(port.name.toLowerCase()) ?? []).map((level, step) => ({
      step,
      level,
      cell: { step, text: "", line: 1, column: 1 },
    })),
  }));
  // An entry for each step makes each a stretch of its own, so every output is recorded.
  const steps = Array.from({ length: STEPS }, (_, step) => ({
    step,
    level: "x" as const,
    cell: { step, text: "", line: 1, column: 1 },
  }));
  const pace = { port: { name: "", direction: "output" as const, width: 1 }, changes: steps };
  return { inputs: signals, outputs: [pace], lastStep: STEPS - 1, clockEdge: "rising" };
}
