import { types } from "../../plan/type.js";
import { canonicalJson, isList } from "../../plan/value.js";
import type { Context } from "./context.js";
import { check } from "./expressions.js";
import type { Outline } from "./outline.js";
import { known, Scope, valueOf, type Typed } from "./scope.js";
import { describeType } from "./types.js";

/** What one instance of a block costs of the expansion limit, in characters. */
const BLOCK_COST = 500;

export interface Iteration {
  /** The JSON of the loop's value. It is missing with no loop, and for the sample of an empty or unknown one. */
  readonly key?: string;
  /** The block's name, with the key if it loops. */
  readonly name: string;
  readonly scope: Scope;
}

/** The instances of a block: one, or one for each value of its `for`. */
export function iterate(outline: Outline, context: Context): Iteration[] {
  const { session, scope } = context;
  const { loop, name } = outline;
  session.reporter.spend(BLOCK_COST, name.span);
  if (!loop) return [{ name: name.text, scope }];
  const { variable, over } = loop;
  if (scope.value(variable.text) || scope.hasStep(variable.text)) {
    session.reporter.report("shadowing", variable.span, { name: variable.text });
  }
  const list = check(over, context);
  if (list.type.kind !== "list" && list.type.kind !== "unknown") {
    const help = 'A loop goes over a list, as in `for name in ["a", "b"]`.';
    session.reporter.report("type-mismatch", over.span, {
      expected: "a list",
      found: describeType(list.type),
      help,
    });
  }
  const type = list.type.kind === "list" ? list.type.of : types.unknown;
  const scopeWith = (value: Typed, live: boolean): Scope => {
    const inner = new Scope(scope, scope.live && live);
    inner.values.set(variable.text, value);
    return inner;
  };
  const values = valueOf(list);
  if (!isList(values) || values.length === 0) {
    const isStage = outline.mandatory || outline.kind === "gate" || outline.kind === "use";
    if (isList(values) && isStage && scope.live)
      session.reporter.report("empty-loop", over.span, { name: name.text });
    return [{ name: `${name.text}[${variable.text}]`, scope: scopeWith({ type }, !isList(values)) }];
  }
  session.reporter.spend(BLOCK_COST * values.length, name.span);
  const iterations = new Map<string, Iteration>();
  for (const value of values) {
    const key = canonicalJson(value);
    if (iterations.has(key))
      session.reporter.report("duplicate", over.span, { what: `The loop value ${key}` });
    else
      iterations.set(key, { key, name: `${name.text}[${key}]`, scope: scopeWith(known(type, value), true) });
  }
  return [...iterations.values()];
}
