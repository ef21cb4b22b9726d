/** Holds runs against one property, a stretch at a time. */
import type { Stretch, Value } from "../search/rig.js";
import type { Condition, Operator, Phrase, Property } from "./property.js";

type Values = Stretch["values"];
/** `undefined` where it depends on an unknown value. */
type Truth = boolean | undefined;

export interface Violation {
  readonly step: number;
  /** Of the trigger that was not answered, or else since when the demand has held. */
  readonly since: number | undefined;
  /** It may be violated: a value is unknown. */
  readonly isUnknown: boolean;
}

/** Steps that are all alike to the rule. */
interface Judged {
  readonly from: number;
  readonly to: number;
  /** The trigger holds, or may. */
  readonly fires: boolean;
  readonly demand: Truth;
  /** The demand is unknown, as it may be until the first reset is over. */
  readonly isSpared: boolean;
}

/** What all runs so far have put to the test. */
export class Tally {
  steps = 0;
  /** Whether a trigger has been answered in full. */
  wasMet = false;
  readonly missed: Set<Phrase>;

  constructor({ occasions }: Property) {
    this.missed = new Set(occasions);
  }
}

/** For one run. Each kind of window has a method, which gives the step of a violation. */
export class Monitor {
  violation: Violation | undefined;
  private previous: Values = [];
  /** The step that the rule's time counts from. */
  private from: number | undefined;
  private firstFired: number | undefined;

  constructor(
    private readonly property: Property,
    private readonly tally = new Tally(property),
  ) {}

  /** Returns true once the property is violated. */
  take({ from, to, values, isStartUp = false }: Stretch): boolean {
    // Only the first step can have an edge.
    if (!this.violation) this.judge(from, from + 1, values, isStartUp);
    this.previous = isStartUp ? values.map((value) => value ?? false) : values;
    if (!this.violation && to > from + 1) this.judge(from + 1, to, values, isStartUp);
    return this.violation !== undefined;
  }

  private judge(from: number, to: number, values: Values, isStartUp: boolean): void {
    const { property, tally } = this;
    const truthOf = (condition: Condition): Truth => evaluate(condition, values, this.previous);
    const [trigger, demand] = [truthOf(property.trigger), truthOf(property.demand)];
    const isExcused = property.excuse !== undefined && truthOf(property.excuse) === true;
    const isUnknown = trigger === undefined || demand === undefined;
    if (!isUnknown || !isStartUp) tally.steps += to - from;
    for (const occasion of tally.missed) if (truthOf(occasion.condition)) tally.missed.delete(occasion);
    if (isExcused && property.window !== "since") this.from = undefined;

    const fires = !isExcused && (trigger ?? !isStartUp);
    const judged = {
      from,
      to,
      fires,
      demand,
      isSpared: isStartUp && demand === undefined,
    };
    const { window } = property;
    const step =
      window === "within"
        ? this.within(judged)
        : window === "since"
          ? this.since(judged)
          : this.during(judged);
    if (step !== undefined) this.violation = { step: Math.max(step, from), since: this.from, isUnknown };
  }

  private within({ from, to, fires, demand, isSpared }: Judged): number | undefined {
    const { steps, isLimit } = this.property;
    if (fires) this.from = Math.max(this.from ?? from, isSpared ? to - steps : 0);
    if (fires) this.firstFired ??= from;
    if (isLimit && demand && (this.firstFired ?? Infinity) + steps < to) this.tally.wasMet = true;
    if (this.from === undefined) return undefined;
    const isDue = this.from + steps < to;
    if (demand && !isLimit) this.tally.wasMet = true;
    if (demand || (isSpared && (isDue || this.from >= to))) return (this.from = undefined);
    return isDue ? this.from + steps : undefined;
  }

  private since({ from, fires, demand, isSpared }: Judged): number | undefined {
    this.from = demand ? (this.from ?? from) : undefined;
    if (!fires || isSpared) return undefined;
    if (this.from === undefined || from - this.from < this.property.steps) return from;
    this.tally.wasMet = true;
    return undefined;
  }

  private during({ from, to, fires, demand, isSpared }: Judged): number | undefined {
    const { steps } = this.property;
    if (fires) this.from = demand || isSpared ? to - 1 : from;
    if (this.from === undefined || this.from + steps < from || isSpared) return undefined;
    if (!demand) return from;
    if ((fires ? from : this.from) + steps < to) this.tally.wasMet = true;
    return undefined;
  }
}

function evaluate(condition: Condition, values: Values, previous: Values): Truth {
  switch (condition.kind) {
    case "not": {
      const truth = evaluate(condition.operand, values, previous);
      return truth === undefined ? undefined : !truth;
    }
    case "and":
    case "or": {
      const decisive = condition.kind === "or";
      let truth: Truth = !decisive;
      for (const operand of condition.operands) {
        const own = evaluate(operand, values, previous);
        if (own === decisive) return decisive;
        if (own === undefined) truth = undefined;
      }
      return truth;
    }
    case "was": {
      // Before power-up, all is off.
      const value = previous.length === 0 ? false : previous[condition.probe];
      return value === undefined ? undefined : Boolean(value);
    }
    case "compare": {
      const { probe, operator, other } = condition;
      return compare(values[probe], operator, "value" in other ? other.value : values[other.probe]);
    }
  }
}

function compare(left: Value | undefined, operator: Operator, right: Value | undefined): Truth {
  if (left === undefined || right === undefined || Number.isNaN(left) || Number.isNaN(right))
    return undefined;
  if (left < right) return operator === "<" || operator === "<=" || operator === "<>";
  if (left > right) return operator === ">" || operator === ">=" || operator === "<>";
  return operator === "=" || operator === "<=" || operator === ">=";
}
