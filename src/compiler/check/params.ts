import { types, type Type } from "../../plan/type.js";
import { toText } from "../../plan/value.js";
import { Aborted, Reporter } from "../diagnostics/reporter.js";
import { SourceFile } from "../source.js";
import type { Expression, Param } from "../syntax/ast.js";
import { parse } from "../syntax/parser.js";
import type { Context, Session } from "./context.js";
import { check } from "./expressions.js";
import { known, Scope, valueOf, type Typed } from "./scope.js";
import { describeType, isText, required, resolveType } from "./types.js";

/** Gives a param's value, or nothing if its default applies. `slot` names it among the run's secrets. */
export type ParamSource = (param: Param, type: Type, slot: string) => Typed | undefined;

/** Binds a workflow's params in `scope`, in order, so that a default can use the params above it. */
export function bindParams(
  params: readonly Param[],
  prefix: string,
  source: ParamSource,
  { session, scope }: Context,
): void {
  for (const { name } of params) scope.declaredLater.add(name.text);
  for (const param of params) {
    scope.declaredLater.delete(param.name.text);
    const type = resolveType(param.type, session.reporter);
    const slot = prefix + param.name.text;
    const given = source(param, type, slot);
    const fallback =
      param.default &&
      checkSetting(param.default, type, slot, { session, scope: given ? scope.dead() : scope });
    const absent = type.kind === "optional" ? known(type, null) : { type };
    scope.values.set(param.name.text, given ?? fallback ?? absent);
  }
}

/** Checks a value for a param or an argument. The text of a secret is taken out, and its name left. */
export function checkSetting(expression: Expression, type: Type, slot: string, context: Context): Typed {
  if (type.kind !== "secret") return check(expression, context, type);
  const typed = check(expression, { ...context, allowsSecrets: true }, type);
  const value = valueOf(typed);
  if (value === undefined) return typed;
  if (context.scope.live) context.session.secrets.set(slot, toText(value));
  return secretNamed(slot);
}

/** Checks a value that may only be a `secret` param, where the type `secret` alone would take any text. */
export function checkSecretParam(expression: Expression, context: Context): Typed {
  const typed = check(expression, { ...context, allowsSecrets: true });
  if (typed.type.kind === "secret" || typed.type.kind === "unknown") return typed;
  context.session.reporter.report("type-mismatch", expression.span, {
    expected: describeType(types.secret),
    found: describeType(typed.type),
    help: "Declare `param name: secret`, and pass that.",
  });
  return { type: types.secret };
}

export function secretNamed(name: string): Typed {
  return { type: types.secret, expr: { op: "secret", name } };
}

/** Reads the text of `--param name=text`. Text is taken as it is; other types are written as in a file. */
export function readParamText(text: string, { name }: Param, type: Type, session: Session): Typed {
  const wanted = required(type);
  const file = new SourceFile(`--param ${name.text}`, `value = ${text}`);
  const span = file.span(0, 0);
  const literal = (part: string): Expression => ({ kind: "string", parts: [part], span });
  const reporter = new Reporter();
  const read = (): Expression | undefined => {
    if (type.kind === "optional" && text === "none") return { kind: "literal", value: null, span };
    if (isText(wanted) || wanted.kind === "scalar") return literal(text);
    const isBareList = wanted.kind === "list" && !text.trimStart().startsWith("[");
    if (isBareList && isText(wanted.of)) {
      return {
        kind: "list",
        items: text === "" ? [] : text.split(",").map((item) => literal(item.trim())),
        span,
      };
    }
    const [member, ...more] = parse(
      isBareList ? new SourceFile(file.path, `value = [${text}]`) : file,
      reporter,
    ).body.members;
    return member?.kind === "attribute" && more.length === 0 ? member.value : undefined;
  };
  try {
    const expression = read();
    const context = {
      session: { ...session, reporter, globs: { read: [], written: [] } },
      scope: new Scope(),
    };
    const typed = expression && check(expression, context, type);
    if (typed?.expr && !reporter.failed) return typed;
  } catch (error) {
    if (!(error instanceof Aborted)) throw error;
  }
  const [detail] = reporter.diagnostics.filter(({ code }) => code !== "syntax" && wanted.kind === "record");
  const help = `${detail ? `${detail.message}. ` : ""}Mend \`--param ${name.text}=${text.slice(0, 80)}\`. Write the value as you would in the file.`;
  session.reporter.report("bad-value", name.span, {
    problem: `The value given for \`${name.text}\` ${detail ? "does not fit" : `is not ${describeType(wanted)}`}`,
    help,
  });
  return { type };
}
