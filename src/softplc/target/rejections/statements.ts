/** The forms of statements and expressions. */
import type { Reporter } from "../../diagnostic.js";
import type { Expression, PouDeclaration, Range, Statement } from "../../syntax/ast.js";
import type { Texts } from "../../syntax/texts.js";
import { allExpressions, allStatements, bodiesIn } from "../../syntax/walk.js";
import { isDecimal } from "./literal-forms.js";
import { isBuildableFunction } from "./reserved-names.js";
import { standardFunction } from "../../library/functions.js";

export function rejectStatements(pou: PouDeclaration, texts: Texts, reporter: Reporter): void {
  const variables = new Set(
    pou.blocks.flatMap(({ declarations }) =>
      declarations.flatMap(({ names }) => names.map(({ key }) => key)),
    ),
  );
  const statements = allStatements(pou);
  for (const statement of statements) rejectStatement(statement, variables, reporter);
  const standalone = new Set<Expression>(
    statements.flatMap((statement) => (statement.kind === "call" ? statement.call : [])),
  );
  for (const expression of allExpressions(pou))
    rejectExpression(expression, standalone.has(expression), texts, reporter);
}

function rejectStatement(statement: Statement, variables: ReadonlySet<string>, reporter: Reporter): void {
  const { span } = statement;
  if (statement.kind === "empty")
    reporter.reject(
      span,
      "a `;` with no statement before it",
      "Remove it, and any branch that is then empty.",
    );
  if (bodiesIn(statement).some(({ length }) => length === 0))
    reporter.reject(span, "a branch or a loop with no statement", "Remove the empty part.");
  if (statement.kind === "for" && statement.counter.kind !== "name")
    reporter.reject(statement.counter.span, "a counter that is not a plain variable");
  if (statement.kind !== "case") return;
  const isPlain = ({ low, high }: Range): boolean => {
    const isValue =
      low.kind === "name"
        ? !variables.has(low.name.key)
        : low.kind === "field" || (low.kind === "literal" && low.form === "name");
    return high ? isDecimal(low) && isDecimal(high) : isValue || isDecimal(low);
  };
  for (const label of statement.branches.flatMap(({ labels }) => labels))
    if (!isPlain(label))
      reporter.reject(
        label.low.span,
        "this CASE label",
        "Write a decimal number, a range of them, or an enumerated value.",
      );
}

function rejectExpression(
  expression: Expression,
  isStatement: boolean,
  texts: Texts,
  reporter: Reporter,
): void {
  const { span } = expression;
  if (expression.kind === "address")
    reporter.reject(span, "an address in a statement", "Declare a variable AT it, and use that name.");
  if (expression.kind === "unary" && expression.operator === "-") {
    const { operand } = expression;
    const isSignedNumber =
      operand.kind === "unary" && operand.operator !== "NOT" && operand.operand.kind === "literal";
    if (operand.kind === "unary" && !isSignedNumber && !texts.isBracketed(operand.span))
      reporter.reject(span, "one prefix operator right after another", "Put the inner one in brackets.");
  }
  if (expression.kind !== "call") return;
  const { callee, args } = expression;
  const key = callee.kind === "name" ? callee.name.key : undefined;
  if (key === undefined) reporter.reject(span, "a call of an instance that is not a plain variable");
  else if (key === "NOT") reporter.reject(span, "NOT with named arguments", "Use the operator.");
  else if (standardFunction(key) && !isBuildableFunction(key))
    reporter.reject(
      span,
      key,
      key.startsWith("TO_")
        ? "Name both types, as in INT_TO_REAL."
        : "Use an operator, or another form of the function.",
    );
  else if (args.length === 0 && !isStatement)
    reporter.reject(span, "a function's call with no arguments", "Pass one, such as `EN := TRUE`.");
}
