/** Runs scenarios on the netlist that holds every fault. It is compiled once. */
import { createWriteStream, existsSync, readFileSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { type BoundScenario, entryAt, stretchesOf, toBits } from "../../waveform/index.js";
import { compile } from "../icarus/compile.js";
import { stageNetlist } from "../icarus/netlist-simulator.js";
import { toolBroke } from "../outcome.js";
import { CONTAINED } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { spellingOf } from "../scenarios/clocking.js";
import { BENCH, FILES, type Harness } from "../scenarios/harness.js";
import type { Bit } from "../yosys/netlist.js";
import type { Faults, Logic } from "./list.js";
import { plant, PLANTED } from "./plant.js";
import { FAULTS_FILE, writeSelectorBench } from "./selector-bench.js";

export interface Played {
  /** The step in which each fault that was caught first shows. */
  readonly caught: ReadonlyMap<number, number>;
  /** Of the sound design, if it ran: the watched bits that rose and those that fell, the first bit last. */
  readonly toggles?: { readonly rose: string; readonly fell: string };
}

export class Selector {
  private constructor(
    private readonly harness: Harness,
    private readonly stage: Stage,
    private readonly program: string,
    /** A vendor's model cannot be put back to power-up, so each fault gets a process. */
    private readonly hasModels: boolean,
  ) {}

  /** `shown` are the bits of which `play` reports toggles. */
  static async build(
    { design, netlist }: Logic,
    faults: Faults,
    shown: readonly (readonly Bit[])[],
    harness: Harness,
    stage: Stage,
  ): Promise<Selector> {
    const { module } = netlist;
    const file = stage.write("planted.v", await plant(netlist, faults, shown, stage));
    const staged = await stageNetlist({ top: PLANTED, module }, design, stage, [file]);
    const names = harness.dut.ports.map(({ name }) => spellingOf(name, Object.keys(module.ports)) ?? name);
    const bench = writeSelectorBench(
      harness,
      names,
      shown.map(({ length }) => length),
      stage,
    );
    const { program } = await compile(staged, { modules: [BENCH], file: bench });
    return new Selector(harness, stage, program, staged.libraries.models.length > 0);
  }

  async play(scenario: BoundScenario, faults: readonly number[]): Promise<Played> {
    const { stage } = this;
    await pipeline(this.rowsOf(scenario), createWriteStream(stage.pathOf(stage.own(FILES.stimulus))));
    let trace = "";
    for (const batch of this.hasModels ? faults.map((fault) => [fault]) : [faults])
      trace += await this.run(scenario, batch);
    const results = [...trace.matchAll(/^(\d+) (\d+)$/gm)];
    const [, rose, fell = ""] = /^toggles (\w+) (\w+)$/m.exec(trace) ?? [];
    return {
      caught: new Map(results.map(([, fault, step]) => [Number(fault), Number(step)])),
      toggles: rose === undefined ? undefined : { rose, fell },
    };
  }

  /** The harness's own lines, with each bit's expected level and whether it is checked. */
  private *rowsOf(scenario: BoundScenario): Generator<string> {
    const { harness } = this;
    const columns = harness.outputs.map((port) => ({
      port,
      changes: scenario.outputs.find((each) => each.port === port)?.changes ?? [],
    }));
    const lines = harness.stimulus(scenario);
    for (const { step } of stretchesOf(scenario)) {
      const expected = columns
        .map(({ port, changes }) => toBits(entryAt(changes, step)?.level ?? "x", port.width))
        .join("");
      const checked = expected.replace(/./g, (bit) => (bit === "x" ? "0" : "1"));
      yield String(lines.next().value).replace(/\S*\n$/, `${checked} ${expected}\n`);
    }
  }

  private async run(scenario: BoundScenario, faults: readonly number[]): Promise<string> {
    const { stage } = this;
    const file = stage.pathOf(stage.own(FILES.trace));
    rmSync(file, { force: true });
    stage.write(FAULTS_FILE, `${faults.join("\n")}\n`);
    const settings = Object.entries(this.harness.settings(scenario)).map(
      ([name, value]) => `+trellis_${name}=${value}`,
    );
    const run = await stage.host.exec("vvp", ["-N", this.program, "-none", ...settings], {
      cwd: stage.dir,
      env: CONTAINED,
    });
    const trace = existsSync(file) ? readFileSync(file, "latin1") : "";
    if (trace.match(/^\d+ /gm)?.length === faults.length) return trace;
    // A model may end the simulation over what a fault gives it, which fails a scenario too.
    if (this.hasModels && (run.exitCode === 0 || run.exitCode === 1))
      return `${faults.join()} ${scenario.lastStep}\n`;
    throw toolBroke("vvp", run.exitCode, run.output);
  }
}
