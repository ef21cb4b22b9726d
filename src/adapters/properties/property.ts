import type { Probe, Value } from "../search/rig.js";

export type Operator = "=" | "<>" | "<" | "<=" | ">" | ">=";

/** A `probe` is a position in the `probes` of its `PropertySet`. */
export type Condition =
  | { readonly kind: "not"; readonly operand: Condition }
  | { readonly kind: "and" | "or"; readonly operands: readonly Condition[] }
  /** A bit was on in the step before. */
  | { readonly kind: "was"; readonly probe: number }
  | {
      readonly kind: "compare";
      readonly probe: number;
      readonly operator: Operator;
      readonly other: { readonly probe: number } | { readonly value: Value };
    };

/** A condition as it was written. */
export interface Phrase {
  readonly condition: Condition;
  readonly text: string;
}

/**
 * For each step n in which the trigger holds, the demand must hold:
 * `within`, in one of the steps n to n + `steps`; `since`, in all of n - `steps` to n; `during`, in all of n to n + `steps`.
 */
export interface Rule {
  readonly window: "within" | "since" | "during";
  readonly steps: number;
  /** The trigger may last no longer than `steps`. Only a run that goes on that long after it can show that. */
  readonly isLimit?: boolean;
  readonly trigger: Condition;
  readonly demand: Condition;
  /** Runs in which one of these never holds have not put the rule to the test. */
  readonly occasions: readonly Phrase[];
}

export interface Property extends Rule {
  /** As the workflow states it. */
  readonly written: string;
  /** Without the ids. */
  readonly text: string;
  readonly ids: readonly string[];
  /** A step in which it holds has no trigger, and ends what earlier ones demand. */
  readonly excuse?: Condition;
  readonly probes: readonly number[];
}

export interface PropertySet {
  readonly properties: readonly Property[];
  readonly probes: readonly Probe[];
}

export const ALWAYS: Condition = { kind: "and", operands: [] };

export function not(operand: Condition): Condition {
  return { kind: "not", operand };
}

export function leavesOf(condition: Condition): Extract<Condition, { probe: number }>[] {
  if ("probe" in condition) return [condition];
  return "operand" in condition ? leavesOf(condition.operand) : condition.operands.flatMap(leavesOf);
}
