/** Whether a bench runs the design that is built. */
import type { Finding } from "../../plan/adapter.js";
import { toRecord, type ValueRecord } from "../../plan/value.js";
import { Halt } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import type { StagedFile } from "../rtl/stage.js";
import { reachable, type Unit, verilogModules, vhdlEntities } from "../rtl/units.js";
import type { Simulation } from "../simulation/simulation.js";
import type { Simulator } from "../simulation/simulators.js";

export interface Coverage {
  readonly reachesTop: boolean;
  /** The design's `parameters` that the bench never names. */
  readonly unset: readonly string[];
}

/** `design` has the bench as its top. */
export class BenchUnits {
  readonly place: Pick<Finding, "file">;
  /** The bench's files, and the one that holds its top if that is among the sources. */
  readonly own: readonly StagedFile[];

  constructor(
    private readonly design: Design,
    private readonly simulator: Simulator,
  ) {
    const home = simulator.copies.find((copy) =>
      this.unitsOf(copy).some(({ name }) => name === this.fold(design.top)),
    );
    this.place = { file: home?.original };
    this.own = simulator.copies.filter((copy) => design.benchFiles.includes(copy.original) || copy === home);
  }

  /** Halts if it runs none of the design. `args` state the design itself. */
  coverage({ modules }: Simulation, args: ValueRecord): Coverage {
    const { design, simulator } = this;
    const top = this.fold(design.top);
    const reached =
      modules ??
      reachable(
        [top],
        simulator.copies.flatMap((copy) => this.unitsOf(copy)),
      );
    const ofBench = simulator.copies
      .filter(({ original }) => design.benchFiles.includes(original))
      .flatMap((copy) => this.unitsOf(copy));
    const foreign = new Set([top, ...simulator.cells, ...ofBench.map(({ name }) => name)]);
    if ([...reached].every((name) => foreign.has(name))) {
      const message = `it instantiates no ${design.isVhdl ? "entity" : "module"} of "sources", so it says nothing of the design.`;
      throw new Halt("fail", "the bench tests nothing", [
        { severity: "error", rule: "no-design", message, ...this.place },
      ]);
    }
    const words = new Set(this.own.flatMap(({ code }) => this.fold(code).match(/[\w$]+/g) ?? []));
    return {
      reachesTop: typeof args["top"] === "string" && reached.has(this.fold(args["top"])),
      unset: Object.keys(toRecord(args["parameters"])).filter((name) => !words.has(this.fold(name))),
    };
  }

  private fold(text: string): string {
    return this.design.isVhdl ? text.toLowerCase() : text;
  }

  private unitsOf({ code }: StagedFile): Unit[] {
    return this.design.isVhdl ? vhdlEntities(code) : verilogModules(code);
  }
}
