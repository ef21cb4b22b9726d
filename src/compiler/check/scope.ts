import { constant, type Expr } from "../../plan/expr.js";
import { types, type Type } from "../../plan/type.js";
import type { Value } from "../../plan/value.js";
import type { Entity } from "./drafts.js";

/** A checked expression. It has no `expr` where a param was not given or a mistake was reported. */
export interface Typed {
  readonly type: Type;
  readonly expr?: Expr;
}

export const UNKNOWN: Typed = { type: types.unknown };

export function known(type: Type, value: Value): Typed {
  return { type, expr: constant(value) };
}

export function valueOf({ expr }: Typed): Value | undefined {
  return expr?.op === "const" ? expr.value : undefined;
}

/** The names that expressions see: loop variables, params and steps. */
export class Scope {
  readonly values = new Map<string, Typed>();
  /** The params that are not bound yet. */
  readonly declaredLater = new Set<string>();

  constructor(
    private readonly parent?: Scope,
    /** False in code that is checked but never runs, such as the body of an empty loop. */
    readonly live: boolean = parent?.live ?? true,
    /** Constants are worked out before the steps exist; a step is `undefined` until then. */
    readonly steps: ReadonlyMap<string, Entity | undefined> = new Map(),
  ) {}

  value(name: string): Typed | undefined {
    return this.values.get(name) ?? this.parent?.value(name);
  }

  hasStep(name: string): boolean {
    return this.steps.has(name) || this.parent?.hasStep(name) === true;
  }

  step(name: string): Entity | undefined {
    return this.steps.get(name) ?? this.parent?.step(name);
  }

  isWithin(outer: Scope): boolean {
    return this === outer || this.parent?.isWithin(outer) === true;
  }

  valueNames(): string[] {
    return [...this.values.keys(), ...(this.parent?.valueNames() ?? [])];
  }

  stepNames(): string[] {
    return [...this.steps.keys(), ...(this.parent?.stepNames() ?? [])];
  }

  dead(): Scope {
    return new Scope(this, false);
  }
}
