/** Asks Yosys's SAT solver whether any inputs violate a property within so many cycles of power-up. */
import { readFileSync } from "node:fs";
import { counted } from "../../plan/counted.js";
import type { ValueRecord } from "../../plan/value.js";
import { Halt, toolBroke } from "../outcome.js";
import type { Hunt } from "../properties/hunt.js";
import type { Property } from "../properties/property.js";
import type { Stage } from "../rtl/stage.js";
import { valueOf } from "../scenarios/probes.js";
import type { RtlRig } from "../scenarios/rig.js";
import type { Stimulus } from "../search/rig.js";
import { recordOutputs } from "../search/save.js";
import { buildLogic } from "../yosys/logic.js";
import { runYosys } from "../yosys/run-yosys.js";
import { Checker, CHECKER } from "./checker.js";
import { type Model, modelOf } from "./model.js";
import { type Moment, momentsOf } from "./moments.js";

/** A property's time up to this is added to the depth, so that it can run out. */
const LONGEST_ADDED = 100;
const SECONDS_FOR_A_STEP = 120;

/** Says what was shown, as in "20 cycles of any inputs". Nothing, if that does not hold for every property. */
export async function searchAllInputs(
  hunt: Hunt,
  rig: RtlRig,
  depth: number,
  args: ValueRecord,
  stage: Stage,
): Promise<string | undefined> {
  const { properties } = hunt.set;
  const warn = (message: string, property?: Property): undefined =>
    void hunt.findings.push({
      severity: "warning",
      rule: "search-limited",
      message,
      requirement: property?.ids[0],
    });
  const model = modelOf((await buildLogic(args, stage)).netlist.module, rig.harness.clocking);
  const cycles = depth + Math.max(...properties.map(({ steps }) => (steps <= LONGEST_ADDED ? steps : 0)));
  const moments = momentsOf(rig.harness, (rig.reset?.steps ?? 0) + cycles, model.hasOneClock);
  if (!moments)
    return warn(
      "Only random runs were made: another clock is too much faster than the main one for a search of all inputs.",
    );

  const solver = new Solver(rig, moments, stage);
  const goals = properties.flatMap(({ occasions }, k) => [
    `broken${k}`,
    // Where cells are cut out, the model can do what the design cannot.
    ...(model.cut === undefined ? [`met${k}`, ...occasions.map((_, at) => `seen${k}_${at}`)] : []),
  ]);
  const reached = await solver.reach(new Checker(rig, model, hunt.set), model, goals);
  const undecided: Property[] = [];
  for (const [k, property] of properties.entries()) {
    const [tally, found] = [hunt.tallies.get(property), reached.get(`broken${k}`)];
    for (const [at, occasion] of property.occasions.entries())
      if (reached.has(`seen${k}_${at}`)) tally?.missed.delete(occasion);
    if (tally && reached.has(`met${k}`)) tally.wasMet = true;
    if (!found) {
      if (property.window === "within" && property.steps >= cycles)
        warn(
          `The time in "${property.written}" cannot run out in ${counted(cycles, "cycle")}, so only the random runs test it.`,
          property,
        );
    } else if (await hunt.confirm(property, found)) continue;
    else if (model.cut !== undefined) undecided.push(property);
    else {
      const finding = {
        severity: "error",
        rule: "property-violated",
        message: `"${property.written}" is violated in cycle ${found.length - 1} of the saved scenario by the logic that Yosys builds, though not in simulation.`,
        detail:
          "Look for `ifdef SYNTHESIS, translate_off, an incomplete sensitivity list, a delay, or a register with no reset.",
        requirement: property.ids[0],
      } as const;
      hunt.fail(property, finding, found, (await recordOutputs(rig, found)).columns);
    }
  }
  for (const property of undecided)
    warn(
      `Only the random runs test "${property.written}": it depends on ${model.cut}, which the solver cannot see into.`,
      property,
    );
  if (undecided.length > 0) return undefined;
  const reset = rig.reset && ` after ${rig.inputs[rig.reset.input]?.probe.name} = ${rig.reset.level}`;
  return `${counted(cycles, "cycle")} of any inputs${reset ?? ""}`;
}

class Solver {
  constructor(
    private readonly rig: RtlRig,
    private readonly moments: readonly Moment[],
    private readonly stage: Stage,
  ) {}

  /** The shortest inputs that set each of the checker's outputs that can be set. */
  async reach(checker: Checker, model: Model, goals: readonly string[]): Promise<Map<string, Stimulus>> {
    const { rig, moments, stage } = this;
    const options = [
      `-tempinduct-baseonly -maxsteps ${moments.length} -timeout ${SECONDS_FOR_A_STEP} -set-init-zero`,
      ...moments.map((moment, index) => `-set-at ${index + 1} control ${checker.controlAt(moment)}`),
      "-show control",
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
      ...goals.map((goal) => `tee -q -o ${stage.own(`${goal}.log`)} sat ${options} -prove ${goal} 0`),
    ]);
    return new Map(
      goals.flatMap((goal) => {
        const found = this.read(
          readFileSync(stage.pathOf(stage.own(`${goal}.log`)), "latin1"),
          goal.startsWith("broken"),
        );
        return found ? [[goal, found] as const] : [];
      }),
    );
  }

  /** Yosys exits with 0 whatever it finds, so only its own words count. */
  private read(log: string, isNeeded: boolean): Stimulus | undefined {
    const { rig, moments } = this;
    if (log.includes(`proved base case for ${moments.length} steps: SUCCESS`)) return undefined;
    const steps = log.match(/Base case for induction length \d+ proven/g)?.length ?? 0;
    if (log.includes("TIMEOUT")) {
      if (!isNeeded) return undefined;
      const cycles = Math.max((moments[steps]?.cycle ?? 0) - (rig.reset?.steps ?? 0), 0);
      const message = `The solver found no violation in ${counted(cycles, "cycle")}, and then ran out of time. Lower "search_depth".`;
      throw new Halt("fail", "the search did not finish", [
        { severity: "error", rule: "search-timeout", message },
      ]);
    }
    if (!log.includes("model found for base case: FAIL")) throw toolBroke("yosys", 0, log);
    const levels = new Map(
      [...log.matchAll(/^ *(\d+) \\in(\d+) .* ([01]+)$/gm)].map(([, step, input, bits]) => [
        `${step} ${input}`,
        bits,
      ]),
    );
    return moments.slice(0, steps + 1).flatMap(({ isLast }, index) => {
      if (!isLast) return [];
      const values = rig.harness.inputs.map((port, input) => {
        const bits = levels.get(`${index + 1} ${input}`);
        if (bits === undefined) throw toolBroke("yosys", 0, log);
        return port.drives ? "z" : valueOf(port, BigInt(`0b${bits}`));
      });
      return { length: 1, values };
    });
  }
}
