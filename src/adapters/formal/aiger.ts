/** And-inverter graphs in the AIGER format. A literal is twice a variable's number, plus 1 if it is inverted. */

export interface Graph {
  readonly inputs: readonly number[];
  readonly latches: readonly { readonly now: number; readonly next: number; readonly startsHigh: boolean }[];
  readonly outputs: readonly number[];
  /** Each after those that it reads. */
  readonly gates: readonly (readonly [result: number, left: number, right: number])[];
}

/** Reads the ASCII form. */
export function readGraph(text: string): Graph {
  const [header = "", ...lines] = text.split("\n");
  const [, , inputs = 0, latches = 0, outputs = 0, gates = 0] = header.split(" ").map(Number);
  let position = 0;
  const take = (count: number): number[][] =>
    lines.slice(position, (position += count)).map((line) => line.split(" ").map(Number));
  return {
    inputs: take(inputs).map(([literal = 0]) => literal),
    latches: take(latches).map(([now = 0, next = 0, start]) => ({ now, next, startsHigh: start === 1 })),
    outputs: take(outputs).map(([literal = 0]) => literal),
    gates: take(gates).map(([result = 0, left = 0, right = 0]) => [result, left, right]),
  };
}

/** Builds a graph whose latches start at 0. Like gates are made once. */
export class GraphBuilder {
  private readonly gates: number[] = [];
  private readonly known = new Map<number, number>();

  constructor(
    private readonly inputs: number,
    private readonly latches: number,
  ) {}

  input(index: number): number {
    return 2 * (1 + index);
  }

  latch(index: number): number {
    return 2 * (1 + this.inputs + index);
  }

  and(one: number, other: number): number {
    const [high, low] = one > other ? [one, other] : [other, one];
    if (low === 0 || high === (low ^ 1)) return 0;
    if (low === 1 || high === low) return high;
    const key = high * 2 ** 26 + low;
    const literal = this.known.get(key) ?? this.latch(this.latches + this.gates.push(high, low) / 2 - 1);
    this.known.set(key, literal);
    return literal;
  }

  or(one: number, other: number): number {
    return this.and(one ^ 1, other ^ 1) ^ 1;
  }

  differ(one: number, other: number): number {
    return this.or(this.and(one, other ^ 1), this.and(one ^ 1, other));
  }

  /** The binary form, which is the one that ABC reads. */
  write(next: readonly number[], outputs: readonly number[]): Buffer {
    const { inputs, latches, gates } = this;
    const count = gates.length / 2;
    const head = [
      `aig ${inputs + latches + count} ${inputs} ${latches} ${outputs.length} ${count}`,
      ...next,
      ...outputs,
      "",
    ].join("\n");
    const bytes: number[] = [];
    for (let gate = 0; gate < count; gate++) {
      const [high = 0, low = 0] = [gates[2 * gate], gates[2 * gate + 1]];
      for (let delta of [this.latch(latches + gate) - high, high - low]) {
        for (; delta >= 0x80; delta >>= 7) bytes.push((delta & 0x7f) | 0x80);
        bytes.push(delta);
      }
    }
    return Buffer.concat([Buffer.from(head), Buffer.from(bytes)]);
  }
}

/** The outputs of a graph in the binary form, in which they are still text. */
export function readOutputs(text: string): number[] {
  const [, , , latches = 0, outputs = 0, , bad = 0] = text
    .slice(0, text.indexOf("\n"))
    .split(" ")
    .map(Number);
  return text
    .split("\n", 1 + latches + outputs + bad)
    .slice(1 + latches)
    .map(Number);
}
