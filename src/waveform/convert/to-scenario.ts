import { namedScope } from "../diff/roots.js";
import { treeOf } from "../diff/scope-tree.js";
import { type Edge, FILE_START, type Scenario } from "../scenario.js";
import type { OpenFeed } from "../vcd/feed.js";
import type { Wave } from "../vcd/header.js";
import { findClock, selectVariables, type SignalFilter } from "../vcd/select.js";
import { commonScope, nameWithin, signalsOf } from "../vcd/signals.js";
import { WaveError } from "../vcd/source.js";
import { parseLength } from "../vcd/time.js";
import { parseReference, type Variable } from "../vcd/variable.js";
import type { ScenarioFile } from "./compare-stepped.js";
import { Sampling } from "./sample.js";

export interface ConvertOptions extends SignalFilter {
  /** Keeps only the signals that are declared in this very scope. */
  readonly scope?: string;
  /** Makes a step of each cycle of this clock. Where cycles become a VCD, it names the clock that is added. */
  readonly clock?: string;
  readonly clockEdge?: Edge;
  /** The length of a step, such as `10ns`, where times become steps or cycles become times. */
  readonly period?: string;
}

export function periodOf({ period }: ConvertOptions): bigint | undefined {
  const length = period === undefined ? undefined : parseLength(period);
  if (period !== undefined && !length) throw new WaveError(`${period} is not a period. Write it like 10ns.`);
  return length;
}

export function chosenVariables({ header, source }: Wave, options: ConvertOptions): Variable[] {
  const scope =
    options.scope === undefined
      ? undefined
      : namedScope(treeOf(header.variables), options.scope, source.name);
  const own = scope && new Set([...scope.signals.exact.values()].flat());
  const chosen = selectVariables(header.variables, options, source.name).filter(
    (variable) => own?.has(variable) ?? true,
  );
  if (chosen.length === 0) throw new WaveError("There is no signal to convert.", source.name);
  return chosen;
}

export function selectTracks({ scenario, file }: ScenarioFile, options: ConvertOptions): Scenario {
  if (options.scope !== undefined) throw new WaveError("A table or a diagram has no scopes.", file);
  const variables = scenario.tracks.map(({ name }, code) => ({
    scope: [],
    ...parseReference(name, 1),
    type: "wire",
    width: 1,
    code,
  }));
  const kept = new Set(selectVariables(variables, options, file).map(({ code }) => code));
  const tracks = scenario.tracks.filter(({ clockEdge }, code) => clockEdge !== undefined || kept.has(code));
  if (tracks.every(({ clockEdge }) => clockEdge)) throw new WaveError("There is no signal to convert.", file);
  return { ...scenario, tracks };
}

/** Names are relative to the scope that holds all the signals. */
export async function scenarioOfWave(wave: Wave, options: ConvertOptions, open: OpenFeed): Promise<Scenario> {
  const { header, source } = wave;
  const clock =
    options.clock === undefined ? undefined : findClock(header.variables, options.clock, source.name);
  const signals = signalsOf(chosenVariables(wave, options).filter(({ code }) => code !== clock?.code));
  if (signals.length === 0) throw new WaveError("There is no signal to convert but the clock.", source.name);
  const depth = commonScope(signals).length;
  const columns = signals.map((signal) => ({ name: nameWithin(signal, depth), signal }));
  const sampling = new Sampling(wave, columns, {
    clock,
    clockEdge: options.clockEdge,
    period: periodOf(options),
  });
  const scenario = sampling.finish(await sampling.reading.run(open, sampling.visit), { keepsEnd: true });
  if (!clock) return scenario;
  const lane = { ...FILE_START, name: clock.name, cells: [], clockEdge: options.clockEdge ?? "rising" };
  return { ...scenario, tracks: [lane, ...scenario.tracks] };
}
