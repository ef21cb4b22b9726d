import type { AdapterSignature, Argument } from "../../plan/adapter.js";
import { mayBeOutput, signatureOf } from "../../plan/declared.js";
import type { Expr } from "../../plan/expr.js";
import type { Command, Declaration } from "../../plan/plan.js";
import { types, type Type } from "../../plan/type.js";
import { mapValues } from "../../plan/value.js";
import { Attributes } from "../check/attributes.js";
import type { Context, GlobUse, Session } from "../check/context.js";
import { check } from "../check/expressions.js";
import { reportDuplicate, type Outline } from "../check/outline.js";
import { Scope, valueOf } from "../check/scope.js";
import { resolveType } from "../check/types.js";
import { Aborted, Reporter } from "../diagnostics/reporter.js";
import { SourceFile } from "../source.js";
import { plainText, type Expression, type Name, type Param } from "../syntax/ast.js";
import { parse } from "../syntax/parser.js";
import { lowerCommand } from "./command.js";

/** An `adapter` block. */
export interface DeclaredAdapter {
  readonly signature: AdapterSignature;
  readonly declaration: Declaration;
  readonly inputs: Expr | undefined;
  /** The globs of its `inputs`, which must match only where it is used. */
  readonly globs: readonly GlobUse[];
}

/** Gives `undefined` for a block with a mistake, which is then reported. */
export function lowerDeclaration(
  outline: Outline,
  { program, reporter }: Pick<Session, "program" | "reporter">,
): DeclaredAdapter | undefined {
  const { text: name, span } = outline.name;
  const mistakesBefore = reporter.mistakes;
  const session: Session = { program, reporter, secrets: new Map(), globs: { read: [], written: [] } };
  const context = { session, scope: new Scope() };
  const attributes = new Attributes(outline, context);
  if (program.host.adapters.some((adapter) => adapter.name === name))
    reporter.report("reserved-name", span, { name, why: "it is a built-in adapter" });
  attributes.require(["run"], `The adapter \`${name}\``, 'Give its command: `run = ["node", "tools/x.js"]`.');
  const inputs = attributes.texts("inputs")?.length ? attributes.expr("inputs") : undefined;
  const globs = [...session.globs.read];
  const args = Object.fromEntries(
    outline.params.map((param) => [param.name.text, argumentOf(param, context)]),
  );
  const command = commandOf("run", attributes, context);
  const rest = {
    version: commandOf("version", attributes, context),
    params: mapValues(args, ({ type }) => type),
    outputs: outputsOf(attributes, reporter),
    timeoutMs: attributes.timeoutMs(),
  };
  if (!command || outline.damaged || reporter.mistakes > mistakesBefore) return undefined;
  const declaration = { command, ...rest };
  return { signature: { ...signatureOf(name, declaration), args }, declaration, inputs, globs };
}

function argumentOf(param: Param, context: Context): Argument {
  const { reporter } = context.session;
  const type = resolveType(param.type, reporter);
  const argument = { type, doc: param.doc ?? "", secretParamOnly: type.kind === "secret" };
  if (!param.default) return type.kind === "optional" ? { ...argument, default: null } : argument;
  if (type.kind === "secret") {
    reporter.report("bad-value", param.default.span, {
      problem: "An adapter's secret cannot have a default",
      help: "Pass it a `secret` param of the workflow.",
    });
  }
  return { ...argument, default: valueOf(check(param.default, context, type)) };
}

function commandOf(name: "run" | "version", attributes: Attributes, context: Context): Command | undefined {
  const written = attributes.get(name)?.value;
  if (!written) return undefined;
  const words = written.kind === "list" ? written.items : [written];
  const value = words.find(
    (word) => !["number", "missing"].includes(word.kind) && plainText(word) === undefined,
  );
  if (!value) return lowerCommand(written, context);
  context.session.reporter.report("bad-value", value.span, {
    problem: "An adapter's command cannot hold a value",
    help: "Write it out. It gets its params as JSON, on standard input.",
  });
  return undefined;
}

function outputsOf(attributes: Attributes, reporter: Reporter): Record<string, Type> {
  const written = attributes.get("outputs")?.value;
  if (!written || written.kind === "missing") return {};
  if (written.kind !== "record") {
    const help = 'Give each its type: `outputs = { count = "number" }`.';
    attributes.refuse("outputs", "An adapter's `outputs` are a record of types", help);
    return {};
  }
  const seen = new Map<string, Name>();
  for (const { name } of written.fields) {
    const earlier = seen.get(name.text);
    if (earlier) reportDuplicate(reporter, name, earlier);
    else seen.set(name.text, name);
  }
  return Object.fromEntries(
    written.fields.map(({ name, value }) => [name.text, outputType(value, reporter)]),
  );
}

function outputType(written: Expression, reporter: Reporter): Type {
  const type = readType(plainText(written) ?? "");
  if (type && mayBeOutput(type)) return type;
  if (written.kind !== "missing") {
    reporter.report("bad-value", written.span, {
      problem: "This is no type that an output can have",
      help: 'Write "string", "number", "bool", "path" or "file" in quotes, or a "list<string>" or "string?" of one.',
    });
  }
  return types.unknown;
}

function readType(text: string): Type | undefined {
  const reporter = new Reporter();
  try {
    const [member, ...more] = parse(new SourceFile("type", `param output: ${text}`), reporter).body.members;
    if (member?.kind !== "param" || member.default || more.length > 0) return undefined;
    const type = resolveType(member.type, reporter);
    return reporter.failed ? undefined : type;
  } catch (error) {
    if (error instanceof Aborted) return undefined;
    throw error;
  }
}
