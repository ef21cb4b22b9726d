/** Tries all inputs against the properties, for so many cycles from power-up. */
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import type { ValueRecord } from "../../plan/value.js";
import type { Hunt } from "../properties/hunt.js";
import type { Property } from "../properties/property.js";
import type { Stage } from "../rtl/stage.js";
import type { RtlRig } from "../scenarios/rig.js";
import type { Stimulus } from "../search/rig.js";

import { buildLogic } from "../yosys/logic.js";
import { Checker } from "./checker.js";
import { type Model, modelOf } from "./model.js";
import { momentsOf } from "./moments.js";
import { SECONDS_FOR_A_GOAL, Solver } from "./solver.js";
import { withFreeUnknowns } from "./unknowns.js";

/** A property's time up to this is added to the depth, so that it can run out. */
const LONGEST_ADDED = 100;

export class BoundedSearch {
  private constructor(
    private readonly hunt: Hunt,
    private readonly rig: RtlRig,
    private readonly model: Model,
    private readonly solver: Solver,
    private readonly cycles: number,
  ) {}

  /** Nothing, with a warning, if the clocks do not allow one. */
  static async open(
    hunt: Hunt,
    rig: RtlRig,
    depth: number,
    args: ValueRecord,
    stage: Stage,
  ): Promise<BoundedSearch | undefined> {
    const model = modelOf(withFreeUnknowns((await buildLogic(args, stage)).netlist.module), rig);
    const cycles =
      depth + Math.max(...hunt.set.properties.map(({ steps }) => (steps <= LONGEST_ADDED ? steps : 0)));
    const moments = momentsOf(rig, (rig.reset?.steps ?? 0) + cycles, model.hasOneClock);
    if (moments)
      return new BoundedSearch(
        hunt,
        rig,
        model,
        new Solver(rig, model, new Checker(rig, model, hunt.set), moments, stage),
        cycles,
      );
    hunt.findings.push(
      limited(
        "Only random runs were made: another clock is too much faster than the main one to try all inputs.",
      ),
    );
    return undefined;
  }

  /** Says what was shown, as in "20 cycles of any inputs". Nothing, unless that holds for each property that is not violated. */
  async findViolations(): Promise<string | undefined> {
    const { hunt, rig, model, cycles } = this;
    const properties = hunt.open;
    const replies = await this.solver.reach(
      properties.map((property) => `broken${hunt.set.properties.indexOf(property)}`),
    );
    let isDecided = true;
    for (const [index, property] of properties.entries()) {
      const [reply = "timeout", name] = [replies[index], `"${property.written}"`];
      if (reply === "timeout") {
        const message = `The solver did not decide ${name} in ${SECONDS_FOR_A_GOAL}s. Lower "search_depth".`;
        hunt.findings.push({ ...limited(message, property), severity: "error" });
        isDecided = false;
      } else if (reply === "never") {
        if (property.window === "within" && property.steps >= cycles)
          hunt.findings.push(
            limited(
              `The time in ${name} cannot run out in ${counted(cycles, "cycle")}, so only the random runs test it.`,
              property,
            ),
          );
      } else if (await hunt.confirm(rig, property, reply)) continue;
      else if (model.cut === undefined) await this.blameSynthesis(property, reply);
      else {
        hunt.findings.push(
          limited(`Only the random runs test ${name}: the solver cannot see into ${model.cut}.`, property),
        );
        isDecided = false;
      }
    }
    const levels = [...(rig.reset?.levels ?? [])].map(
      ([input, level]) => `${rig.inputs[input]?.probe.name} = ${level}`,
    );
    const reset = levels.length > 0 ? ` after ${levels.join(" and ")}` : "";
    return isDecided ? `${counted(cycles, "cycle")} of any inputs${reset}` : undefined;
  }

  /** Looks for the triggers that no run has fired. With cells cut out, the model could fire what the design cannot. */
  async fireTriggers(): Promise<void> {
    const { hunt } = this;
    const goals = new Map<string, () => void>();
    for (const property of this.model.cut === undefined ? hunt.open : []) {
      const [index, tally] = [hunt.set.properties.indexOf(property), hunt.tallies.get(property)];
      if (tally && !tally.wasMet && !(property.isLimit && property.steps >= this.cycles))
        goals.set(`met${index}`, () => (tally.wasMet = true));
      for (const [at, occasion] of property.occasions.entries())
        if (tally?.missed.has(occasion)) goals.set(`seen${index}_${at}`, () => tally.missed.delete(occasion));
    }
    const replies = await this.solver.reach([...goals.keys()]);
    for (const [index, note] of [...goals.values()].entries()) if (typeof replies[index] === "object") note();
  }

  private async blameSynthesis(property: Property, found: Stimulus): Promise<void> {
    const finding: Finding = {
      severity: "error",
      rule: "property-violated",
      message: `"${property.written}" is violated in cycle ${found.length - 1} of the saved scenario by the logic that Yosys builds, though not in simulation.`,
      detail:
        "Look for `ifdef SYNTHESIS, translate_off, an incomplete sensitivity list, a delay, an x, an index out of range, or a register with no reset.",
      requirement: property.ids[0],
    };
    await this.hunt.fail(this.rig, property, finding, found);
  }
}

function limited(message: string, property?: Property): Finding {
  return { severity: "warning", rule: "search-limited", message, requirement: property?.ids[0] };
}
