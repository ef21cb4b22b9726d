/** Runs inputs on a compiled bench, compares nothing, and tells what the ports did. */
import { createWriteStream, existsSync, renameSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Finding } from "../../plan/adapter.js";
import { type BoundScenario, entryAt, stretchesOf, toBits } from "../../waveform/index.js";
import { isError, toolBroke } from "../outcome.js";
import type { Visit } from "../search/rig.js";
import { runSimulation } from "../simulation/run.js";
import type { PowerUp, Simulation } from "../simulation/simulation.js";
import { FILES, type Harness } from "./harness.js";
import { type PortProbe, readProbe } from "./probes.js";

type Row = NonNullable<ReturnType<Harness["readRow"]>>;

export class Watcher {
  constructor(
    private readonly harness: Harness,
    private readonly simulation: Simulation,
    /** A bit in which their runs differ is unknown. */
    private readonly powerUps: readonly PowerUp[],
  ) {}

  /** Gives why the design stopped, if it did so before the end. */
  async watch(
    given: BoundScenario,
    probes: readonly PortProbe[],
    startUp: number,
    visit: Visit,
  ): Promise<Finding | undefined> {
    const scenario = { ...given, outputs: [] };
    await pipeline(this.harness.stimulus(scenario), createWriteStream(this.pathOf(FILES.stimulus)));
    const errors: Finding[] = [];
    for (const powerUp of this.powerUps) errors.push(...(await this.simulate(scenario, powerUp)));
    const streams = this.powerUps.map((powerUp) => this.rowsOf(powerUp));
    try {
      const reached = await this.follow(streams, scenario, probes, startUp, visit);
      if (reached > scenario.lastStep) return undefined;
      return (
        errors[0] ?? { severity: "error", rule: "ended-early", message: "The design ended the simulation." }
      );
    } finally {
      for (const stream of streams) await stream.return(undefined);
      for (const name of [FILES.stimulus, ...this.powerUps]) rmSync(this.pathOf(name), { force: true });
    }
  }

  private pathOf(name: string): string {
    const { stage } = this.simulation;
    return stage.pathOf(stage.own(name));
  }

  private async simulate(scenario: BoundScenario, powerUp: PowerUp): Promise<Finding[]> {
    const options = { powerUp, settings: { ...this.harness.settings(scenario), changes: 1 } };
    const run = await runSimulation(this.simulation, options, () => undefined);
    const errors = [...(run.failure ? [run.failure] : []), ...run.findings.filter(isError)];
    if (run.exitCode !== 0 && run.exitCode !== 1 && errors.length === 0)
      throw toolBroke(this.simulation.command(options).program, run.exitCode, run.output);
    if (existsSync(this.pathOf(FILES.trace))) renameSync(this.pathOf(FILES.trace), this.pathOf(powerUp));
    return errors;
  }

  /** A trace that was cut off ends after its last whole row. */
  private async *rowsOf(powerUp: PowerUp): AsyncGenerator<Row, undefined> {
    let last = -1;
    const handle = existsSync(this.pathOf(powerUp)) ? await open(this.pathOf(powerUp)) : undefined;
    try {
      for await (const line of handle?.readLines() ?? []) {
        const row = this.harness.readRow(line);
        if (!row || row.step <= last || (last < 0 && row.step > 0)) break;
        yield row;
        last = row.step;
      }
    } finally {
      await handle?.close();
    }
    yield { step: last + 1 };
  }

  /** Gives how many steps were run, or all if `visit` ended it. */
  private async follow(
    streams: readonly AsyncGenerator<Row, undefined>[],
    scenario: BoundScenario,
    probes: readonly PortProbe[],
    startUp: number,
    visit: Visit,
  ): Promise<number> {
    const sources = probes.map((probe) => ({
      probe,
      output: this.harness.outputs.indexOf(probe.port),
      changes: scenario.inputs.find(({ port }) => port === probe.port)?.changes ?? [],
    }));
    const runs = await Promise.all(
      streams.map(async (stream) => ({
        stream,
        outputs: [] as readonly string[],
        next: (await stream.next()).value,
      })),
    );
    for (const { step, length } of stretchesOf(scenario)) {
      for (let from = step, to; from < step + length; from = to) {
        for (const run of runs.filter(({ next }) => (next?.step ?? 0) <= from)) {
          if (!run.next?.outputs) return from;
          [run.outputs, run.next] = [run.next.outputs, (await run.stream.next()).value];
        }
        to = Math.min(
          step + length,
          from < startUp ? startUp : Infinity,
          ...runs.map(({ next }) => next?.step ?? Infinity),
        );
        const values = sources.map(({ probe, output, changes }) => {
          if (output < 0)
            return readProbe(probe, toBits(entryAt(changes, from)?.level ?? "z", probe.port.width));
          const [value, ...others] = runs.map(({ outputs }) => readProbe(probe, outputs[output] ?? "x"));
          return others.every((other) => other === value) ? value : undefined;
        });
        if (visit({ from, to, values, isStartUp: from < startUp }) === true) return Infinity;
      }
    }
    return scenario.lastStep + 1;
  }
}
