import { element } from "../../plan/expr.js";
import { types, type Type } from "../../plan/type.js";
import { canonicalJson, isList, isRecord, own, toText } from "../../plan/value.js";
import { closest } from "../diagnostics/suggest.js";
import { joinSpans, type Span } from "../source.js";
import type { Expression, ExpressionOf, Selector } from "../syntax/ast.js";
import type { Context } from "./context.js";
import { instancesOf, type Entity } from "./drafts.js";
import { known, UNKNOWN, valueOf, type Typed } from "./scope.js";
import { describeType, isText, required } from "./types.js";
import { adviceFor, reportUnknownName } from "./unknown-names.js";

export type Reference = ExpressionOf<"reference">;
/** Checks the key of a `[ ]`. It is passed in, since keys are expressions and expressions hold references. */
export type KeyChecker = (key: Expression, context: Context) => Typed;

export interface EntityPath {
  /** Several where a loop's key is not known yet. */
  readonly entities: readonly Entity[];
  /** The selectors that are left at a check or a gate: they name an output. */
  readonly rest: readonly Selector[];
  readonly exact: boolean;
}

/** Follows a reference through `use`s, loops and phases. Reports and gives nothing where it breaks. */
export function followSteps(
  { head, path }: Reference,
  context: Context,
  checkKey: KeyChecker,
): EntityPath | undefined {
  const { reporter, program } = context.session;
  const first = context.scope.step(head.text);
  if (!first) return undefined;
  let entities: readonly Entity[] = [first];
  let exact = true;
  for (const [position, selector] of path.entries()) {
    const [entity] = entities;
    if (!entity) return undefined;
    if (entity.kind === "check" || (entity.kind === "step" && entity.outline.kind === "gate")) {
      return { entities, rest: path.slice(position), exact };
    }
    const owner = `\`${entity.id}\``;
    if (entity.kind === "loop" && selector.kind === "index") {
      const key = valueOf(checkKey(selector.key, { session: context.session, scope: context.scope }));
      const name = key === undefined ? "" : canonicalJson(key);
      const certain = key !== undefined && context.scope.live && !entity.sample?.scope.live;
      if (certain && !entity.instances.has(name)) {
        reporter.report("unknown-member", selector.key.span, {
          owner,
          what: "instance",
          name,
          known: [...entity.instances.keys()],
        });
        return undefined;
      }
      exact &&= certain;
      entities = entities.flatMap((each) =>
        certain && each.kind === "loop" ? (each.instances.get(name) ?? []) : instancesOf(each),
      );
      reporter.spend(entities.length, selector.span);
    } else if (entity.kind === "loop" || selector.kind === "index") {
      const example = entity.kind === "loop" ? ([...entity.instances.keys()][0] ?? "value") : "";
      reporter.report("bad-value", selector.span, {
        problem: entity.kind === "loop" ? `${owner} is a loop` : `${owner} is no loop`,
        help:
          entity.kind === "loop"
            ? `Pick an instance first, as in \`${entity.id}[${example}]\`.`
            : "Remove the `[ ]`.",
      });
      return undefined;
    } else {
      const name = selector.name.text;
      if (entity.members && !entity.members.has(name) && !program.lostNames.has(name)) {
        const what = entity.kind === "use" ? "step" : "check";
        reporter.report("unknown-member", selector.span, {
          owner,
          what,
          name,
          known: [...entity.members.keys()],
        });
      }
      entities = entities.flatMap((each) => memberOf(each, name, context) ?? []);
    }
  }
  return entities.length > 0 ? { entities, rest: [], exact } : undefined;
}

function memberOf(entity: Entity, name: string, { scope }: Context): Entity | undefined {
  const isOwn = entity.kind === "step" && scope.isWithin(entity.within.scope);
  const displaced = isOwn ? entity.displaced.get(name) : undefined;
  return displaced ?? ("members" in entity ? entity.members?.get(name) : undefined);
}

export function checkReference(
  reference: Reference,
  context: Context,
  checkKey: KeyChecker,
  expected?: Type,
): Typed {
  const { head, path } = reference;
  const { scope, session } = context;
  const choice = expected && required(expected);
  const value = scope.value(head.text);
  if (value) {
    if (value.type.kind === "secret" && !context.allowsSecrets) {
      session.reporter.report("not-constant", head.span, { what: `The secret \`${head.text}\`` });
      return UNKNOWN;
    }
    return select(value, head.span, path, context, checkKey);
  }
  if (choice?.kind === "choice" && path.length === 0) {
    if (choice.options.includes(head.text)) return known(choice, head.text);
    const candidates = [...choice.options, ...scope.valueNames()];
    reportUnknownName(head, "choice", closest(head.text, candidates) ? candidates : choice.options, context);
    return UNKNOWN;
  }
  if (scope.hasStep(head.text)) return checkOutput(reference, context, checkKey);
  const names = [...scope.valueNames(), ...(context.readOutputs ? scope.stepNames() : [])];
  reportUnknownName(
    head,
    "param, loop variable or step",
    names,
    context,
    adviceFor(head.text, names, choice, context),
  );
  return UNKNOWN;
}

function checkOutput(reference: Reference, context: Context, checkKey: KeyChecker): Typed {
  const { reporter } = context.session;
  if (!context.readOutputs) {
    reporter.report("not-constant", reference.span, {
      what: `What the step \`${reference.head.text}\` gives`,
    });
    return UNKNOWN;
  }
  const found = followSteps(reference, context, checkKey);
  const source = found?.entities[0];
  if (!found || !source) return UNKNOWN;
  const [selector, ...rest] = found.rest;
  if (selector?.kind !== "field" || source.kind === "use" || source.kind === "loop") {
    const names = source.kind === "check" || source.kind === "step" ? Object.keys(source.outputs ?? {}) : [];
    const help = names[0]
      ? `Name one of its outputs, as in \`${source.id}.${names[0]}\`.`
      : "An output is named as `phase.check.output`.";
    reporter.report("type-mismatch", reference.span, {
      expected: "a value",
      found: `a ${source.kind}`,
      help,
    });
    return UNKNOWN;
  }
  if (!found.exact) return UNKNOWN;
  const outputs = context.readOutputs(source, reference.span, context.scope.live);
  const name = selector.name.text;
  const type = outputs && own(outputs, name);
  if (outputs && !type) {
    reporter.report("unknown-member", selector.span, {
      owner: `\`${source.id}\``,
      what: "output",
      name,
      known: Object.keys(outputs),
    });
  }
  if (!type) return UNKNOWN;
  const output: Typed = { type, expr: { op: "output", of: source.id, name } };
  return select(output, joinSpans(reference.span, selector.span), rest, context, checkKey);
}

/** Applies `.field` and `[key]` to a value. */
function select(
  start: Typed,
  span: Span,
  path: readonly Selector[],
  context: Context,
  checkKey: KeyChecker,
): Typed {
  const { reporter } = context.session;
  let current = narrow(start, context);
  for (const selector of path) {
    const { type, expr } = current;
    const key =
      selector.kind === "field" ? known(types.string, selector.name.text) : checkKey(selector.key, context);
    const [container, keyValue] = [valueOf(current), valueOf(key)];
    if (type.kind === "unknown" || key.type.kind === "unknown") return UNKNOWN;
    const takesKey = type.kind === "list" ? key.type.kind === "number" : isText(key.type);
    if ((type.kind !== "list" && type.kind !== "map" && type.kind !== "record") || !takesKey) {
      const expected = key.type.kind === "number" ? "a list" : "a record";
      reporter.report("type-mismatch", span, { expected, found: describeType(type) });
      return UNKNOWN;
    }
    const name = keyValue === undefined ? undefined : toText(keyValue);
    const partType =
      type.kind !== "record" ? type.of : name === undefined ? types.unknown : own(type.fields, name);
    const part = container === undefined || keyValue === undefined ? undefined : element(container, keyValue);
    const absent =
      container !== undefined && name !== undefined && part === undefined && type.kind !== "record";
    if (!partType || (absent && context.scope.live)) {
      const keys =
        type.kind === "record" ? type.fields : isList(container) || isRecord(container) ? container : {};
      const what = type.kind === "list" ? "element" : "field";
      reporter.report("unknown-member", selector.span, {
        owner: "This value",
        what,
        name: name ?? "",
        known: Object.keys(keys),
      });
      return UNKNOWN;
    }
    if (container !== undefined && keyValue !== undefined)
      current = absent ? { type: partType } : known(partType, part ?? null);
    else current = { type: partType, expr: expr && key.expr && { op: "get", args: [expr, key.expr] } };
    current = narrow(current, context);
    span = joinSpans(span, selector.span);
  }
  return current;
}

/** An optional constant is `none` or it is not; so `if x == none then a else x` needs no cast. */
function narrow(typed: Typed, { scope }: Context): Typed {
  if (typed.type.kind !== "optional" || (typed.expr && typed.expr.op !== "const")) return typed;
  if (valueOf(typed) !== null) return { ...typed, type: typed.type.of };
  return scope.live ? known(types.none, null) : { type: typed.type.of };
}
