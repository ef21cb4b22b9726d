import path from "node:path";
import type { AdapterHost, Finding } from "../../plan/adapter.js";
import { toRecord, type ValueRecord } from "../../plan/value.js";
import { readDesign } from "../rtl/design.js";
import type { FileSearch } from "../rtl/file-search.js";
import { Stage, type StagedFile } from "../rtl/stage.js";
import type { Simulation } from "../simulation/simulation.js";
import { openSimulator } from "../simulation/simulators.js";
import type { Bench } from "./bench.js";
import { BenchUnits, type Coverage } from "./coverage.js";
import { isInSeconds } from "./golden.js";
import { Processes } from "./processes.js";

/** A compiled bench. */
export interface Build extends Coverage {
  readonly simulation: Simulation;
  readonly processes: Processes;
  /** The file that holds its top. */
  readonly place: Pick<Finding, "file">;
}

/** Compiles each bench on a stage of its own, and once for all that differ only in how they are run. */
export class Builds {
  private readonly known = new Map<string, Build>();
  private stages = 0;

  constructor(
    private readonly args: ValueRecord,
    private readonly host: AdapterHost,
    private readonly files: FileSearch,
    /** Changes the copies before they are compiled. */
    private readonly alter?: (stage: Stage, copies: readonly StagedFile[]) => void,
  ) {}

  async of(bench: Bench): Promise<Build> {
    const inSeconds = await isInSeconds(bench, this.files);
    const options = bench.args.filter((arg) => !/^\+(?!verilator)/.test(arg));
    const key = JSON.stringify([
      bench.top,
      bench.files,
      bench.exclude,
      bench.parameters,
      bench.defines,
      options,
      inSeconds,
    ]);
    const build = this.known.get(key) ?? (await this.build(bench, inSeconds));
    this.known.set(key, build);
    return build;
  }

  private async build(bench: Bench, inSeconds: boolean): Promise<Build> {
    const { args, files } = this;
    const defines = { ...toRecord(args["defines"]), ...bench.defines };
    const read = readDesign(
      { ...args, top: bench.top, parameters: bench.parameters, defines },
      files,
      bench.files,
    );
    const sources = read.sources.filter((file) => !bench.exclude.includes(file));
    const design = { ...read, sources, timescale: read.timescale ?? (inSeconds ? "1s/1s" : undefined) };
    const stage = new Stage(this.host, files, `stage-${++this.stages}`);
    stage.supplies.benchFolders.push(...new Set(design.benchFiles.map((file) => path.dirname(file))));
    const simulator = await openSimulator(design, stage, args);

    const units = new BenchUnits(design, simulator);
    const processes = new Processes(units.own, design.isVhdl, stage);
    this.alter?.(stage, simulator.copies);
    const simulation = await simulator.buildBench(bench.args);
    return { simulation, processes, place: units.place, ...units.coverage(simulation, args) };
  }
}
