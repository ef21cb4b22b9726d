import type { Span } from "../diagnostic.js";
import type { Signature } from "../library/functions.js";
import type { Expr } from "../model/program.js";
import { TYPES } from "../model/types.js";
import type { Argument, Name } from "../syntax/ast.js";
import { checkOutput } from "./calls.js";
import { checkExpression, checkValue } from "./expressions.js";
import { timeOperation } from "./operators.js";
import { invalid, mistake, type Scope } from "./scope.js";
import { applySignature } from "./signatures.js";

export function checkStandardCall(
  signature: Signature,
  name: Name,
  args: readonly Argument[],
  span: Span,
  scope: Scope,
): Expr {
  const enable = args.find((arg) => arg.name?.key === "EN" && !arg.isOutput);
  const done = args.find((arg) => arg.name?.key === "ENO" && arg.isOutput);
  const ordered = inOrder(
    signature,
    name,
    args.filter((arg) => arg !== enable && arg !== done),
    scope,
  );
  if (!ordered) return invalid(span);
  const values = ordered.map(({ value }) => checkExpression(value, scope));
  const isOverloaded = /^(?:ADD|SUB|MUL|DIV)$/.test(name.key);
  const onTimes = isOverloaded ? timeOperation(name.key, values, span, scope) : undefined;
  if (onTimes && /ADD|SUB/.test(name.key))
    scope.reporter.reject(
      name.span,
      `${name.key} on times`,
      "Use the operator, or a function such as ADD_TIME.",
    );
  const call = onTimes ?? applySignature(signature, values, span, scope);
  if (call.kind !== "standard") return call;
  return {
    ...call,
    enable: enable && checkValue(enable.value, TYPES.BOOL, scope),
    done: done && checkOutput(done, TYPES.BOOL, scope),
  };
}

function inOrder(
  { params, rest }: Signature,
  called: Name,
  args: readonly Argument[],
  scope: Scope,
): Argument[] | undefined {
  const extra = rest ? Math.max(2, args.length - params.length) : 0;
  const names = [
    ...params.map(([name]) => name),
    ...Array.from({ length: extra }, (_, index) => `IN${index + (rest?.first ?? 0)}`),
  ];
  const ordered = names.map((key, index) =>
    args.find(({ name, isOutput }, at) => (name ? name.key === key && !isOutput : at === index)),
  );
  const stray = args.find((arg) => !ordered.includes(arg));
  if (!stray && args.length === names.length) return ordered.filter((arg) => arg !== undefined);
  const message = `${called.text} takes ${names.join(", ")}${rest ? " and so on" : ""}, each once.`;
  return void mistake(scope, "call", stray?.name?.span ?? called.span, message);
}
