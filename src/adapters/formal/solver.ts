/** Asks Yosys's `sat` which outputs of a checker any inputs can set, within so many cycles of power-up. */
import { readFileSync } from "node:fs";
import { toolBroke } from "../outcome.js";
import type { Stage } from "../rtl/stage.js";
import { valueOf } from "../scenarios/probes.js";
import type { RtlRig } from "../scenarios/rig.js";
import type { Stimulus } from "../search/rig.js";
import { runYosys } from "../yosys/run-yosys.js";
import { type Checker, CHECKER } from "./checker.js";
import type { Model } from "./model.js";
import type { Moment } from "./moments.js";

/** Inputs that set it in their last cycle, or why there are none. */
export type Reply = Stimulus | "never" | "timeout";

export const SECONDS_FOR_A_GOAL = 300;

export class Solver {
  constructor(
    private readonly rig: RtlRig,
    private readonly model: Model,
    private readonly checker: Checker,
    private readonly moments: readonly Moment[],
    private readonly stage: Stage,
  ) {}

  async reach(goals: readonly string[]): Promise<Reply[]> {
    const { rig, model, checker, moments, stage } = this;
    if (goals.length === 0) return [];
    // Not `-tempinduct`: it rules out a state that repeats, as in a long reset, and so would rule out everything.
    const options = [
      `-seq ${moments.length} -timeout ${SECONDS_FOR_A_GOAL} -set-init-zero`,
      ...moments.map((moment, index) => `-set-at ${index + 1} control ${checker.controlAt(moment)}`),
      ...rig.inputs.map((_, index) => `-show in${index}`),
    ].join(" ");
    await runYosys(stage, [
      `read_json ${stage.write("model.json", model.json)}`,
      ...model.lowering,
      `read_verilog -formal ${stage.write("checker.v", checker.verilog)}`,
      `hierarchy -check -top ${CHECKER}`,
      "proc",
      "flatten",
      "opt_expr -keepdc",
      "opt_clean",
      // Only the logic that leads to a goal is given to the solver.
      ...goals.map(
        (goal) =>
          `tee -q -o ${stage.own(`${goal}.log`)} sat ${options} -show ${goal} -prove ${goal} 0 w:${goal} w:in* w:control %% %ci*`,
      ),
    ]);
    return goals.map((goal) =>
      this.read(goal, readFileSync(stage.pathOf(stage.own(`${goal}.log`)), "latin1")),
    );
  }

  /** Yosys exits with 0 whatever it finds, so only its own words count. */
  private read(goal: string, log: string): Reply {
    if (log.includes("no model found: SUCCESS")) return "never";
    if (log.includes("TIMEOUT")) return "timeout";
    const levels = new Map(
      [...log.matchAll(/^ *(\d+) \\(\w+) .* ([01]+)$/gm)].map(([, step, name, bits]) => [
        `${step} ${name}`,
        bits,
      ]),
    );
    const last = this.moments.findIndex((_, index) => levels.get(`${index + 1} ${goal}`) === "1");
    if (last < 0) throw toolBroke("yosys", 0, log);
    return this.moments.slice(0, last + 1).flatMap(({ isLast }, index) => {
      if (!isLast) return [];
      const values = this.rig.harness.inputs.map((port, input) => {
        const bits = levels.get(`${index + 1} in${input}`);
        if (bits === undefined) throw toolBroke("yosys", 0, log);
        return port.drives ? "z" : valueOf(port, BigInt(`0b${bits}`));
      });
      return { length: 1, values };
    });
  }
}
