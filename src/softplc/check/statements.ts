import { fold } from "../model/fold.js";
import type { Expr, Stmt, Stmts } from "../model/program.js";
import { INTEGERS, INVALID, isOf, TYPES, WHOLE } from "../model/types.js";
import type { Body, Expression, Statement } from "../syntax/ast.js";
import { checkCall } from "./calls.js";
import { settled } from "./coerce.js";
import { constantBounds } from "./constants.js";
import { checkExpression, checkTarget, checkValue } from "./expressions.js";
import type { Scope } from "./scope.js";

type Syntax<Kind> = Extract<Statement, { kind: Kind }>;

export function checkBody(body: Body, scope: Scope): Stmts {
  return body.flatMap((statement) => checkStatement(statement, scope) ?? []);
}

export function checkCondition(condition: Expression, scope: Scope): Expr {
  return checkValue(condition, TYPES.BOOL, scope);
}

function checkStatement(statement: Statement, scope: Scope): Stmt | undefined {
  const { span } = statement;
  switch (statement.kind) {
    case "assign": {
      const target = checkTarget(statement.target, scope);
      const value = checkValue(statement.value, target?.type ?? INVALID, scope);
      return target && { kind: "assign", span, target, value };
    }
    case "call": {
      const call = settled(checkCall(statement.call, scope), scope);
      if (call.kind === "standard" || (call.kind === "call" && !call.instance))
        scope.reporter.reject(span, "a function's call as a statement", "Assign its result to a variable.");
      return { kind: "evaluate", span, call };
    }
    case "if": {
      const branches = statement.branches.map(({ condition, body }) => ({
        condition: checkCondition(condition, scope),
        body: checkBody(body, scope),
      }));
      return {
        kind: "if",
        span,
        branches,
        otherwise: statement.otherwise && checkBody(statement.otherwise, scope),
      };
    }
    case "case":
      return checkCase(statement, scope);
    case "for":
      return checkFor(statement, scope);
    case "while":
    case "repeat": {
      const body = checkBody(statement.body, { ...scope, loops: [...scope.loops, undefined] });
      return { kind: statement.kind, span, condition: checkCondition(statement.condition, scope), body };
    }
    case "empty":
      return undefined;
    default:
      if (statement.kind !== "return" && scope.loops.length === 0)
        scope.reporter.error(
          "statement",
          span,
          `${statement.kind.toUpperCase()} must be in a loop. RETURN leaves a body.`,
        );
      return { kind: statement.kind, span };
  }
}

function checkCase({ span, ...written }: Syntax<"case">, scope: Scope): Stmt {
  const selector = settled(checkExpression(written.selector, scope), scope);
  const isCountable = selector.type.kind === "enum" || isOf(selector.type, ...WHOLE);
  if (!isCountable && selector.type.kind !== "invalid")
    scope.reporter.error(
      "type",
      selector.span,
      `CASE selects by an integer or an enumeration, not by ${selector.type.name}.`,
    );
  const branches = written.branches.map(({ labels, body }) => ({
    labels: labels.flatMap((label) => {
      const bounds = isCountable ? constantBounds(label, scope, selector.type) : undefined;
      return bounds ? [{ ...bounds, span: label.low.span }] : [];
    }),
    body: checkBody(body, scope),
  }));
  return {
    kind: "case",
    span,
    selector,
    branches,
    otherwise: written.otherwise && checkBody(written.otherwise, scope),
  };
}

function checkFor({ span, ...written }: Syntax<"for">, scope: Scope): Stmt | undefined {
  const counter = checkTarget(written.counter, scope);
  const type = counter && isOf(counter.type, ...INTEGERS) ? counter.type : INVALID;
  if (counter && type === INVALID)
    scope.reporter.error(
      "type",
      counter.span,
      `FOR counts with an integer, but this is ${counter.type.name}.`,
    );
  const [from, to] = [checkValue(written.from, type, scope), checkValue(written.to, type, scope)];
  const by = written.by && checkValue(written.by, type, scope);
  if (by && fold(by) === 0n)
    scope.reporter.warn("endless-loop", by.span, "A step of 0 never reaches the end.");
  const loops = [...scope.loops, counter?.kind === "variable" ? counter.variable : undefined];
  const body = checkBody(written.body, { ...scope, loops });
  return counter && { kind: "for", span, counter, from, to, by, body };
}
