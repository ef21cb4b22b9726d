import { constant, type Expr } from "../../plan/expr.js";
import type { Command } from "../../plan/plan.js";
import { exprOf } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import { branchesOf, check, checkHole } from "../check/expressions.js";
import { valueOf, type Typed } from "../check/scope.js";
import { describeType, required } from "../check/types.js";
import { LIMITS } from "../limits.js";
import { inspectWords, type CodeUse, type CommandFacts } from "../shell/code-positions.js";
import { StartedFiles } from "../shell/started-files.js";
import { analyseTemplate, codeUsesInScripts } from "../shell/template.js";
import { plainText, type Entry, type Expression, type ExpressionOf } from "../syntax/ast.js";

/** Stands in after a mistake. */
export const NO_COMMAND: Command = { kind: "shell", parts: [], programs: [], scripts: [], laterScripts: [] };

/** A command is code, so it must be written out: values only fill its holes, and the variables of `env`. */
export function lowerCommand(expression: Expression, context: Context, env?: Expression): Command {
  const { reporter } = context.session;
  const { span } = expression;
  if (expression.kind === "if") {
    const { branches } = branchesOf(expression, { session: context.session, scope: context.scope });
    const commands = branches.map((branch) =>
      lowerCommand(branch.expression, { ...context, scope: branch.context.scope }, env),
    );
    return commands[branches.findIndex(({ possible }) => possible)] ?? NO_COMMAND;
  }
  const isEmpty =
    expression.kind === "list"
      ? expression.items.length === 0
      : /^(?:\s|#.*(?:\n|$))*$/.test(plainText(expression) ?? "-");
  if (isEmpty) {
    reporter.report("bad-value", span, {
      problem: "This command is empty",
      help: "An empty command would pass without checking anything.",
    });
  } else if (span.end - span.start > LIMITS.commandCharacters) {
    reporter.report("too-large", span, {
      what: "characters in one command",
      limit: LIMITS.commandCharacters,
    });
  } else if (expression.kind === "string") {
    return lowerShell(expression, context, variablesIn(env));
  } else if (expression.kind === "list") {
    return lowerArgv(expression, context, variablesIn(env));
  } else {
    const { type } = check(expression, context);
    const help =
      "Write the command out, with values in its `${ }` holes. Use `if` to choose between commands.";
    if (expression.kind === "reference" && type.kind !== "unknown")
      reporter.report("value-as-code", span, { place: "as a whole command", help });
    else if (type.kind !== "unknown")
      reporter.report("type-mismatch", span, { expected: "a command", found: describeType(type), help });
  }
  return NO_COMMAND;
}

/** The variables that get a value, and not text that is written out. */
function variablesIn(env: Expression | undefined): readonly Entry<Expression>[] {
  return env?.kind === "record" ? env.fields.filter(({ value }) => plainText(value) === undefined) : [];
}

/** Each variable counts as one more hole, after the command's own. */
function carriersOf(variables: readonly Entry<Expression>[], holeCount: number): Map<string, number> {
  return new Map(variables.map(({ name }, index) => [name.text, holeCount + index]));
}

function lowerShell(
  { parts, span }: ExpressionOf<"string">,
  context: Context,
  variables: readonly Entry<Expression>[],
): Command {
  const holes = parts.filter((part) => typeof part !== "string");
  const values = holes.map((hole) => checkHole(hole, { ...context, inShell: true }));
  const texts = parts.filter((part) => typeof part === "string");
  context.session.reporter.spend((span.end - span.start) * 10, span);
  const template = analyseTemplate(
    texts,
    values.map((value) => ({
      isNumber: ["number", "unknown"].includes(value.type.kind),
      isList: value.type.kind === "list",
      spreads: spreads(value),
    })),
    carriersOf(variables, holes.length),
  );
  if (template.syntaxError !== undefined) {
    context.session.reporter.report("shell-syntax", span, { problem: template.syntaxError });
    return NO_COMMAND;
  }
  reportCodeUses(template.codeUses, [...holes, ...variables.map(({ value }) => value)], context);
  const exprs = values.map(argumentExpr);
  const filled = template.parts.map((part) =>
    typeof part === "string" ? part : { value: exprs[part.hole] ?? constant(null), quoting: part.quoting },
  );
  // Otherwise only the last line of a script would decide whether it passed.
  const prologue =
    texts.some((text) => text.includes("\n")) || span.file.text.startsWith('"""', span.start)
      ? ["set -e\n"]
      : [];
  return { kind: "shell", parts: [...prologue, ...filled], ...template.started.names };
}

function lowerArgv(
  { items, span }: ExpressionOf<"list">,
  context: Context,
  variables: readonly Entry<Expression>[],
): Command {
  const values = items.map((item) => checkHole(item, context));
  const facts: CommandFacts = { started: new StartedFiles(), inShell: false, codeUses: [], shellScripts: [] };
  const words = items.map((item, position) => {
    const literal = item.kind === "number" ? item.text : plainText(item);
    const [start] = item.kind === "string" ? item.parts : [literal];
    const value = values[position];
    return {
      literal,
      prefix: typeof start === "string" ? start : "",
      hole: literal === undefined ? position : undefined,
      spreads: value !== undefined && spreads(value),
    };
  });
  inspectWords(words, facts);
  if (facts.syntaxError !== undefined)
    context.session.reporter.report("shell-syntax", span, { problem: facts.syntaxError });
  const nested = codeUsesInScripts(facts.shellScripts, carriersOf(variables, items.length));
  reportCodeUses([...facts.codeUses, ...nested], [...items, ...variables.map(({ value }) => value)], context);
  return {
    kind: "argv",
    program: words[0]?.literal ?? "",
    args: values.slice(1).map(argumentExpr),
    ...facts.started.names,
  };
}

function reportCodeUses(uses: readonly CodeUse[], holes: readonly Expression[], { session }: Context): void {
  const [first] = uses;
  const hole = first && holes[first.hole];
  if (hole) session.reporter.report("value-as-code", hole.span, first);
}

function spreads({ type }: Typed): boolean {
  return type.kind === "list" || type.kind === "optional" || type.kind === "glob";
}

/** A glob, or a file that the author named, gives the files that it matches, and they become inputs. */
function argumentExpr(typed: Typed): Expr {
  const { kind } = typed.type.kind === "list" ? required(typed.type.of) : required(typed.type);
  const namesFiles = kind === "glob" || (kind === "file" && valueOf(typed) !== undefined);
  return namesFiles ? { op: "files", args: [exprOf(typed)] } : exprOf(typed);
}
