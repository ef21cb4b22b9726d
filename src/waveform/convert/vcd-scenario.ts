import type { Pace } from "../axis.js";
import { namedScope } from "../diff/roots.js";
import { Names, type Scope, treeOf } from "../diff/scope-tree.js";
import { MAX_FILE_BYTES, quoted, type Result, type Scenario } from "../scenario.js";
import { readWave, type Wave } from "../vcd/header.js";
import { listed } from "../vcd/select.js";
import { signalsOf } from "../vcd/signals.js";
import { NEWLINE, rawText, sourceOf, WaveError } from "../vcd/source.js";
import { NANOSECOND, type Time } from "../vcd/time.js";
import type { Variable } from "../vcd/variable.js";
import { type Column, Sampling } from "./sample.js";

export interface VcdScenarioOptions {
  /** The names of the design's ports. */
  readonly ports: readonly string[];
  readonly clock?: string;
  /** The length of a step, which counts only where the file has no clock. */
  readonly pace?: Pace;
  /** The scope that holds the ports, where several could. */
  readonly scope?: string;
}

/** Reads the design's ports from a VCD, as they stand just before each rising edge of the clock. */
export function readVcdScenario(bytes: Uint8Array, options: VcdScenarioOptions): Result<Scenario> {
  try {
    if (bytes.length > MAX_FILE_BYTES)
      throw new WaveError("A scenario may be at most 32 MiB. Dump only the ports.");
    return { ok: true, value: sample(readWave(sourceOf("", bytes)), options, lineFinder(bytes)) };
  } catch (error) {
    if (!(error instanceof WaveError)) throw error;
    return { ok: false, problem: { line: error.line ?? 1, column: 1, message: error.reason } };
  }
}

function sample(wave: Wave, options: VcdScenarioOptions, lineOf: (time: Time) => number): Scenario {
  const columns = portColumns(wave, options);
  const clock = columns.find(({ name }) => name === options.clock)?.signal;
  const period = typeof options.pace === "number" ? BigInt(options.pace) * NANOSECOND : undefined;
  if (clock && clock.width !== 1)
    throw new WaveError(`${clock.name} has ${clock.width} bits, so it is no clock.`);
  if (options.clock !== undefined && !clock && period === undefined)
    throw new WaveError(
      `The clock ${options.clock} is not beside the other ports. Dump it too, or set "period".`,
    );
  const sampling = new Sampling(
    wave,
    columns.filter(({ signal }) => signal !== clock),
    { clock: clock?.parts[0], period, lineOf },
  );
  const scenario = sampling.finish(sampling.reading.runNow(sampling.visit));
  for (const { name, cells } of scenario.tracks) {
    const mixed = cells.find(({ text }) => text.startsWith("0b"));
    if (!mixed) continue;
    const reason = `${name} is ${quoted(mixed.text)} in step ${mixed.step}, but in a scenario only a whole value can be x or z.`;
    throw new WaveError(
      `${reason} Compare the dump as a golden waveform, which checks each bit.`,
      "",
      mixed.line,
    );
  }
  return scenario;
}

function portColumns({ header }: Wave, { ports, clock, scope }: VcdScenarioOptions): Column[] {
  const names = new Names<Variable[]>();
  for (const port of clock === undefined ? ports : [clock, ...ports]) names.ensure(port, () => []);
  const portsIn = ({ signals }: Scope): { name: string; group: Variable[] }[] =>
    [...names.exact.keys()].flatMap((name) => {
      const group = signals.counterpart(name, names);
      const rivals = signals.like(name).length;
      if (!group && rivals > 0 && names.like(name).length === 1)
        throw new WaveError(`${rivals} signals differ from the port ${name} only by letter case.`);
      return group ? { name, group } : [];
    });
  const top = treeOf(header.variables);
  const found = (scope === undefined ? top.all() : [namedScope(top, scope, "")]).map((each) => ({
    scope: each,
    ports: portsIn(each),
  }));
  const most = found.reduce((highest, each) => Math.max(highest, each.ports.length), 0);
  // A bench names its signals after the ports, and so may a part of the design: the outermost is the one.
  const [outer, ...others] = found.filter((each) => each.ports.length === most);
  if (!outer || most === 0) throw new WaveError(`No scope has a port of the design: ${listed(ports, 10)}.`);
  const codes = ({ ports: held }: typeof outer): string =>
    held.flatMap(({ group }) => group.map(({ code }) => code)).join();
  const rival = others.find((each) => !outer.scope.holds(each.scope) && codes(each) !== codes(outer));
  if (rival)
    throw new WaveError(
      `Both ${outer.scope.name} and ${rival.scope.name} have the design's ports. Dump only one of them.`,
    );
  return outer.ports.map(({ name, group }) => {
    const [signal, ...rest] = signalsOf(group);
    if (!signal || rest.length > 0)
      throw new WaveError(`${name} is declared twice, or some of its bits are missing.`);
    return { name, signal };
  });
}

/** Gives the line of a timestamp. It reads on from the last, so rising times cost one pass in all. */
function lineFinder(bytes: Uint8Array): (time: Time) => number {
  const HASH = 35;
  let [at, line, reached] = [0, 1, -1n];
  return (time) => {
    if (time < reached) [at, line, reached] = [0, 1, -1n];
    while (reached < time) {
      const next = bytes.indexOf(NEWLINE, at) + 1;
      if (next === 0) break;
      [at, line] = [next, line + 1];
      const digits = bytes[at] === HASH ? /^\d+/.exec(rawText(bytes, at + 1, at + 41))?.[0] : undefined;
      if (digits !== undefined) reached = BigInt(digits);
    }
    return line;
  };
}
