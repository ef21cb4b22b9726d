import type { AdapterSignature } from "../../plan/adapter.js";
import { isGivenFiles } from "../../plan/declared.js";
import { constant, type Expr } from "../../plan/expr.js";
import type { AdapterWork, CommandWork, Work } from "../../plan/plan.js";
import { types, type Type } from "../../plan/type.js";
import { isList, isRecord, mapValues, toText, toWords } from "../../plan/value.js";
import { COMMAND_ATTRIBUTES, type AttributeName } from "../blocks.js";
import { checkArgumentNames, exprOf, type Attributes } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import { check } from "../check/expressions.js";
import { checkSecretParam, checkSetting } from "../check/params.js";
import { valueOf } from "../check/scope.js";
import { describeType, isAssignable } from "../check/types.js";
import { lowerApprovers } from "./approval.js";
import { lowerCommand, NO_COMMAND } from "./command.js";

export interface Lowered<W> {
  readonly work: W;
  /** Missing where a mistake hides what they are. */
  readonly outputs: Readonly<Record<string, Type>> | undefined;
}

/** What every command check gives, beside the outputs that it names. */
export const COMMAND_OUTPUTS = { stdout: types.string, outputs: types.list(types.file) };

export function lowerCheckWork(
  id: string,
  attributes: Attributes,
  signature: AdapterSignature | undefined,
): Lowered<Work> {
  const confirm = attributes.get("confirm");
  if (!confirm) {
    if (attributes.get("approval") && (attributes.outline.target || attributes.get("run")))
      attributes.refuse("approval", "Only a `confirm` item takes an approval", "Give it an item of its own.");
    return lowerWork(id, attributes, signature);
  }
  const { reporter } = attributes.contextFor("confirm").session;
  if (attributes.outline.target)
    reporter.report("conflict", confirm.name.span, { name: "confirm", other: "an adapter" });
  refuseAll(attributes, [...COMMAND_ATTRIBUTES, "timeout", "severity"], "`confirm`");
  const approvers = lowerApprovers(attributes, "A `confirm` item");
  return { work: { kind: "confirm", text: attributes.text("confirm") ?? "", approvers }, outputs: {} };
}

export function lowerWork(
  id: string,
  attributes: Attributes,
  signature: AdapterSignature | undefined,
): Lowered<CommandWork | AdapterWork> {
  const { outline } = attributes;
  if (outline.target) return lowerAdapter(id, attributes, signature);
  const alternatives =
    outline.kind === "item" ? "an adapter after a colon, or `confirm`" : "an adapter after a colon";
  attributes.require(
    ["run"],
    `The ${outline.kind} \`${outline.name.text}\``,
    `Give it a command with \`run = "..."\`, or ${alternatives}.`,
  );
  const command = (name: "run" | "version"): CommandWork["command"] | undefined => {
    const attribute = attributes.get(name);
    return (
      attribute && lowerCommand(attribute.value, attributes.contextFor(name), attributes.get("env")?.value)
    );
  };
  const outputs = lowerOutputs(attributes);
  const work: CommandWork = {
    kind: "command",
    command: command("run") ?? NO_COMMAND,
    inputs: lowerInputs(attributes),
    outputs: outputs ?? {},
    version: command("version"),
    expect: attributes.expr("expect"),
    dir: attributes.text("dir"),
    env: lowerEnvironment(attributes),
  };
  if (work.expect?.op === "const" && work.expect.value === "")
    attributes.refuse("expect", "`expect` is empty", "Any output holds the empty text.");
  const named = mapValues(outputs ?? {}, (globs) => (isList(globs) ? types.list(types.file) : types.file));
  return { work, outputs: outputs && !outline.damaged ? { ...named, ...COMMAND_OUTPUTS } : undefined };
}

function lowerAdapter(
  id: string,
  attributes: Attributes,
  signature: AdapterSignature | undefined,
): Lowered<AdapterWork> {
  const { outline } = attributes;
  const isAction = outline.kind === "action";
  refuseAll(
    attributes,
    COMMAND_ATTRIBUTES.filter((name) => !isAction || name !== "inputs"),
    "an adapter",
  );
  if (!signature) return { work: { kind: "adapter", adapter: "", args: {} }, outputs: undefined };
  const context = attributes.contextFor("run");
  const slots = Object.entries(signature.args);
  checkArgumentNames(
    outline,
    new Map(slots.map(([name, argument]) => [name, { optional: argument.default !== undefined }])),
    context,
  );
  const all = mapValues(signature.args, (argument, name) => {
    const given = outline.arguments.get(name);
    if (!given) return constant(argument.default ?? null);
    if (argument.secretParamOnly) return exprOf(checkSecretParam(given.value, context));
    return exprOf(checkSetting(given.value, argument.type, `${id}.${name}`, context));
  });
  const isOmitted = ([name, expr]: [string, Expr]): boolean =>
    signature.args[name]?.omittedIfEmpty === true &&
    expr.op === "const" &&
    isList(expr.value) &&
    expr.value.length === 0;
  const args = Object.fromEntries(Object.entries(all).filter((entry) => !isOmitted(entry)));
  const inputs = isAction ? lowerInputs(attributes) : undefined;
  const { name: adapter, wholeTree } = signature;
  return {
    work: withDeclaration({ kind: "adapter", adapter, args, inputs, wholeTree }, context),
    outputs: mapValues(signature.outputs, ({ type }) => type),
  };
}

/** A plan runs with no source, so each use of a declared adapter carries the declaration. */
function withDeclaration(work: AdapterWork, { session, scope }: Context): AdapterWork {
  const adapter = session.program.adapters.get(work.adapter);
  if (!adapter) return work;
  const { declaration: declared, inputs, globs } = adapter;
  if (scope.live) session.globs.read.push(...globs);
  return { ...work, inputs, wholeTree: isGivenFiles(work.args, declared) ? undefined : true, declared };
}

/** `[]`, written out, declares nothing. A list that only turns out to be empty fails at run time. */
function lowerInputs(attributes: Attributes): Expr | undefined {
  const written = attributes.get("inputs")?.value;
  return written?.kind === "list" && written.items.length === 0 ? undefined : attributes.expr("inputs");
}

function lowerOutputs(attributes: Attributes): CommandWork["outputs"] | undefined {
  const attribute = attributes.get("outputs");
  if (!attribute) return {};
  const context: Context = attributes.contextFor("outputs");
  const { reporter, globs } = context.session;
  const typed = check(attribute.value, context);
  const { type } = typed;
  const [one, many] = [types.path, types.list(types.path)];
  const parts =
    type.kind === "record" ? Object.values(type.fields) : type.kind === "map" ? [type.of] : undefined;
  if (
    parts
      ? !parts.every((part) => isAssignable(part, one) || isAssignable(part, many))
      : !isAssignable(type, many)
  ) {
    const help = 'Write `["out/*.bin"]`, or name them: `{ image = "out/top.bin" }`.';
    reporter.report("type-mismatch", attribute.value.span, {
      expected: "a list or a record of paths",
      found: describeType(type),
      help,
    });
    return undefined;
  }
  const value = valueOf(typed);
  if (value === undefined) return undefined;
  for (const name of isRecord(value) ? Object.keys(COMMAND_OUTPUTS).filter((each) => each in value) : []) {
    reporter.report("reserved-name", attribute.value.span, { name, why: "every command has this output" });
  }
  const declared = isRecord(value) ? value : toWords(value).length > 0 ? { outputs: value } : {};
  globs.written.push(...Object.values(declared).flatMap(toWords));
  return mapValues(declared, (paths) => (isList(paths) ? toWords(paths) : toText(paths)));
}

function lowerEnvironment(attributes: Attributes): Record<string, Expr> {
  const variables = fieldsOf(attributes.expr("env"));
  const invalid = Object.keys(variables).find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (invalid !== undefined)
    attributes.refuse("env", `\`${invalid}\` cannot name a variable`, "Use letters, digits and `_`.");
  return variables;
}

/** The fields of a record whose names are known, whether or not its values are. */
export function fieldsOf(expr: Expr | undefined): Record<string, Expr> {
  if (expr?.op === "record") return { ...expr.fields };
  if (expr?.op === "const") return isRecord(expr.value) ? mapValues(expr.value, constant) : {};
  if (expr?.op !== "if") return {};
  // A record chosen at run time has the fields of both branches.
  const names = expr.args.slice(1).flatMap((branch) => Object.keys(fieldsOf(branch)));
  return Object.fromEntries(names.map((name) => [name, { op: "get", args: [expr, constant(name)] }]));
}

function refuseAll(attributes: Attributes, names: readonly AttributeName[], other: string): void {
  const found = names.map((name) => attributes.get(name)).find((attribute) => attribute !== undefined);
  if (found)
    attributes
      .contextFor("run")
      .session.reporter.report("conflict", found.name.span, { name: found.name.text, other });
}
