import { compareWaves, type WaveOptions } from "../../src/waveform/diff/index.js";
import { type OpenFeed, readWave, Scanner, type Source, sourceOf } from "../../src/waveform/vcd/index.js";

/**
 * A VCD from declarations such as `tb.dut.q[3:0]=!/4` (a path, an id code and a width) or `tb.level=%/64/real`,
 * and a body.
 */
export function vcd(declarations: string, body: string, timescale: string | null = "1ns"): string {
  const lines = declarations.split(" ").map((declaration) => {
    const [, path, id, width = "1", type = "wire"] = /^([^=]+)=(.[^/]*)(?:\/(\d+))?(?:\/(\w+))?$/.exec(
      declaration,
    )!;
    const scopes = path!.split(".");
    const variable = `$var ${type} ${width} ${id} ${scopes.pop()} $end`;
    return [
      ...scopes.map((name) => `$scope module ${name} $end`),
      variable,
      ...scopes.map(() => "$upscope $end"),
    ].join(" ");
  });
  return [timescale ? `$timescale ${timescale} $end` : "", ...lines, "$enddefinitions $end", body, ""].join(
    "\n",
  );
}

export function source(text: string, name = "test.vcd"): Source {
  return sourceOf(name, Buffer.from(text));
}

export const openFeed: OpenFeed = (wave, plan) => {
  const scanner = new Scanner(wave.source, plan);
  return { next: async () => scanner.next(), close: async () => {} };
};

export async function diff(expected: string, actual: string, options: WaveOptions = {}) {
  return compareWaves(
    readWave(source(expected, "expected.vcd")),
    readWave(source(actual, "actual.vcd")),
    options,
    openFeed,
  );
}

/** `match`, or else every problem and mismatch on a line each. */
export async function verdict(expected: string, actual: string, options: WaveOptions = {}): Promise<string> {
  const { match, problems, mismatches } = await diff(expected, actual, options);
  const lines = mismatches.map((each) => `${each.signal}@${each.time} ${each.expected} ${each.actual}`);
  return match ? "match" : [...problems, ...lines].join("\n");
}
