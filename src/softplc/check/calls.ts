import { didYouMean, type Span } from "../diagnostic.js";
import { FUNCTION_NAMES, standardFunction } from "../library/functions.js";
import {
  isPlace,
  type Call,
  type Expr,
  type Output,
  type Place,
  type Pou,
  type Variable,
} from "../model/program.js";
import { BIT_STRINGS, blockOf, INVALID, isOf, isSameType, type Type } from "../model/types.js";
import { describePlace } from "../model/walk.js";
import type { Argument, Call as CallSyntax } from "../syntax/ast.js";
import { acceptWidening, mismatch } from "./coerce.js";
import { checkExpression, checkTarget, checkValue } from "./expressions.js";
import { invalid, mistake, type Scope } from "./scope.js";
import { checkStandardCall } from "./standard-calls.js";

export function checkCall({ callee, args, span }: CallSyntax, scope: Scope): Expr {
  const unnamed = args.find(({ name }) => !name);
  if (unnamed && args.some(({ name }) => name))
    return mistake(scope, "call", unnamed.value.span, "Name all the arguments of a call, or none.");
  if (callee.kind === "name") {
    const { name } = callee;
    const variable = scope.variables.get(name.key, name.span) ?? scope.globals.get(name.key, name.span);
    if (!variable || !blockOf(variable.type)) {
      const declared = scope.typeNamed(name);
      const pou = declared && blockOf(declared);
      if (pou?.kind === "function") return bindCall(pou, undefined, args, span, scope);
      const signature = standardFunction(name.key);
      if (signature) return checkStandardCall(signature, name, args, span, scope);
      if (declared === INVALID) return invalid(span);
      if (pou?.kind === "block")
        return mistake(
          scope,
          "call",
          name.span,
          `${pou.name} is a block. Declare an instance of it, and call that.`,
        );
      if (pou)
        return mistake(scope, "call", name.span, `${pou.name} is a program, which only a task can run.`);
      const suggestion = didYouMean(name.text, [
        ...scope.variables.names,
        ...scope.typeNames(),
        ...FUNCTION_NAMES,
      ]);
      if (!variable)
        return mistake(
          scope,
          "unknown-name",
          name.span,
          `There is no function or instance \`${name.text}\`.${suggestion}`,
        );
    }
  }
  const instance = checkExpression(callee, scope);
  const block = blockOf(instance.type);
  if (block && isPlace(instance)) return bindCall(block, instance, args, span, scope);
  if (instance.type.kind === "invalid") return invalid(span);
  const name = isPlace(instance) ? `\`${describePlace(instance)}\`` : "This";
  return mistake(scope, "call", callee.span, `${name} is ${instance.type.name}, which cannot be called.`);
}

export function bindCall(
  pou: Pou,
  instance: Place | undefined,
  args: readonly Argument[],
  span: Span,
  scope: Scope,
): Call {
  const params = [...pou.variables.values()].filter(({ section }) =>
    ["input", "inOut", "output"].includes(section),
  );
  const positional = params.filter(({ isImplicit }) => !isImplicit);
  const inputs = new Map<Variable, Expr>();
  const outputs = new Map<Variable, Output>();
  const refuse = (at: Span, message: string): void => scope.reporter.error("call", at, message);
  args.forEach((arg, index) => {
    const { name, value, isOutput } = arg;
    const param = name ? params.find(({ key }) => key === name.key) : positional[index];
    if (!param) {
      if (!name)
        return refuse(value.span, `${pou.name} takes ${positional.length} arguments, not ${args.length}.`);
      const suggestion = didYouMean(
        name.text,
        params.map((each) => each.name),
      );
      return refuse(name.span, `${pou.name} has no input or output \`${name.text}\`.${suggestion}`);
    }
    if (name && (inputs.has(param) || outputs.has(param)))
      return refuse(name.span, `\`${name.text}\` is given twice.`);
    if (name && isOutput !== (param.section === "output"))
      return refuse(
        name.span,
        `\`${name.text}\` is ${isOutput ? "no output: write `:=`" : "an output: write `=>`"}.`,
      );
    if (param.section === "input") return void inputs.set(param, checkValue(value, param.type, scope));
    const output = checkOutput(arg, param.type, scope);
    if (!output) return;
    outputs.set(param, output);
    if (param.section !== "inOut") return;
    if (isSameType(output.target.type, param.type)) inputs.set(param, output.target);
    else mismatch(output.target.type, param.type, value.span, scope);
  });
  const type = (pou.kind === "function" ? pou.variables.get(pou.key)?.type : undefined) ?? INVALID;
  return { kind: "call", span, type, pou, instance, inputs, outputs };
}

export function checkOutput({ value, isNegated }: Argument, type: Type, scope: Scope): Output | undefined {
  const target = checkTarget(value, scope);
  if (!target) return undefined;
  if (isNegated && !isOf(type, ...BIT_STRINGS))
    mistake(scope, "type", value.span, `\`NOT\` cannot be applied to ${type.name}.`);
  else if (isNegated)
    scope.reporter.reject(value.span, "`NOT` before an output", "Negate it in a statement of its own.");
  if (!isSameType(type, target.type) && !acceptWidening(type, target.type, value.span, scope))
    mismatch(target.type, type, value.span, scope);
  return { target, isNegated };
}
