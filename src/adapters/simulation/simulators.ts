import type { Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { invalidCall } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import type { Stage, StagedFile } from "../rtl/stage.js";
import { stageDesign } from "../rtl/staged-design.js";
import { simulatorOf } from "../rtl/tools.js";
import type { Harness } from "../scenarios/harness.js";
import type { Interface, Simulation } from "./simulation.js";

/** A simulator, with a design on its stage. */
export interface Simulator {
  readonly copies: readonly StagedFile[];
  /** The Verilog modules that come from libraries. */
  readonly cells: ReadonlySet<string>;
  inspect(): Promise<Interface>;
  /** Compiles the design under a generated bench. */
  buildHarness(harness: Harness): Promise<Simulation>;
  /** Compiles a design whose top is the user's bench, for runs with such `args`. */
  buildBench(args: readonly string[]): Promise<Simulation>;
}

export async function openSimulator(design: Design, stage: Stage, args: ValueRecord): Promise<Simulator> {
  const name = simulatorOf(args, design.isVhdl);
  if (design.isVhdl !== (name === "ghdl")) {
    throw invalidCall(
      design.isVhdl
        ? `The sources are VHDL, which ${name} does not run. Set simulator = "ghdl".`
        : `GHDL runs only VHDL, and no source ends in .vhd or .vhdl. Choose "icarus" or "verilator".`,
    );
  }
  if (name === "ghdl") return (await import("../ghdl/simulator.js")).ghdlSimulator(design, stage);
  const staged = await stageDesign(design, stage);
  return name === "icarus"
    ? (await import("../icarus/simulator.js")).icarusSimulator(staged)
    : (await import("../verilator/simulator.js")).verilatorSimulator(staged);
}

/** A two-state simulator hides a missing reset, unless it also runs from the other state. */
export function alsoRunsFromOnes({ isTwoState }: Simulation, args: ValueRecord): boolean {
  return isTwoState && args["power_up"] !== "zero";
}

export const FROM_ONES_NOTE = "This is the second run, in which registers with no initial value start at 1.";

/** For a fault that shows only in that second run. */
export function fromOnes(finding: Finding): Finding {
  const advice = `Reset or initialise them, or set power_up = "zero" if the design relies on the FPGA to clear them.`;
  return {
    ...finding,
    rule: "power-up",
    message: `When registers with no initial value start at 1: ${finding.message}`,
    detail: [finding.detail, advice].filter(Boolean).join("\n"),
  };
}
