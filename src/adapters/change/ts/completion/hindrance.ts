import { ts } from "ts-morph";
import { bare, chainOf, contains, descendants, isFunction, literalOf } from "../syntax.js";
import { valueOf, type Scope } from "./scope.js";

/** Why a piece of a test might not run, or its failure not count. */
export interface Hindrance {
  /** Goes on from "it", as in "stands after a `return`". */
  readonly why: string;
  readonly isCertain: boolean;
}

type Earlier = readonly { readonly node: ts.Node }[];

const FALSY = ["false", "0", "null", "undefined", '""'];

/** What the node's place in its parent does to it. `earlier` are the test's assertions so far. */
export function hindranceOf(node: ts.Node, scope: Scope, earlier: Earlier): Hindrance | undefined {
  const { parent } = node;
  const behind = (condition: ts.Expression, needed: boolean, why: string): Hindrance | undefined => {
    const literal = literalOf(valueOf({ node: condition, scope }).node);
    if (literal !== undefined)
      return FALSY.includes(literal) === needed ? { why, isCertain: true } : undefined;
    return isAsserted(condition, earlier) ? undefined : { why, isCertain: false };
  };
  if (ts.isBlock(parent) || ts.isSourceFile(parent)) {
    for (const statement of exitsIn(parent).filter((each) => each.end <= node.pos)) {
      const why = "stands after an early exit";
      const hindrance = ts.isIfStatement(statement)
        ? behind(statement.expression, !exits(statement.thenStatement), why)
        : { why, isCertain: true };
      if (hindrance) return hindrance;
    }
    return undefined;
  }
  const conditional = "stands behind a condition";
  if (ts.isIfStatement(parent) && node !== parent.expression) {
    const other = node === parent.thenStatement ? parent.elseStatement : parent.thenStatement;
    return other && raises(other)
      ? undefined
      : behind(parent.expression, node === parent.thenStatement, conditional);
  }
  if (ts.isConditionalExpression(parent) && node !== parent.condition)
    return behind(parent.condition, node === parent.whenTrue, conditional);
  if (ts.isWhileStatement(parent) && node === parent.statement)
    return behind(parent.expression, true, conditional);
  if (
    ts.isBinaryExpression(parent) &&
    node === parent.right &&
    /^(?:&&|\|\|)$/.test(parent.operatorToken.getText())
  )
    return behind(parent.left, parent.operatorToken.getText() === "&&", conditional);
  const handler =
    ts.isTryStatement(parent) && node === parent.tryBlock ? parent.catchClause : promiseHandlerOf(node);
  if (handler && !raises(handler)) return { why: "has its failure caught and dropped", isCertain: true };
  return undefined;
}

const exitLists = new WeakMap<ts.Node, ts.Statement[]>();

function exitsIn(block: ts.Block | ts.SourceFile): ts.Statement[] {
  const known = exitLists.get(block) ?? block.statements.filter(exits);
  exitLists.set(block, known);
  return known;
}

function exits(statement: ts.Statement | undefined): boolean {
  if (!statement) return false;
  if (ts.isBlock(statement)) return statement.statements.some(exits);
  if (ts.isIfStatement(statement)) return exits(statement.thenStatement) || exits(statement.elseStatement);
  if (ts.isExpressionStatement(statement)) return /^process\.exit\(0?\)/.test(statement.getText());
  return ts.isReturnStatement(statement) ? !raises(statement) : ts.isBreakOrContinueStatement(statement);
}

/** A condition that the test has just asserted only narrows a type. */
function isAsserted(condition: ts.Expression, earlier: Earlier): boolean {
  const namesIn = (root: ts.Node): string[] =>
    [...descendants(root)].filter(ts.isIdentifier).map(({ text }) => text);
  const names = namesIn(condition);
  return earlier.slice(-3).some(({ node }) => namesIn(node).some((name) => names.includes(name)));
}

function promiseHandlerOf(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (
    !ts.isPropertyAccessExpression(parent) ||
    parent.name.text !== "catch" ||
    !ts.isCallExpression(parent.parent)
  )
    return undefined;
  return parent.parent.arguments.map(bare).find(isFunction);
}

/** Whether this code can make the test fail. */
function raises(root: ts.Node): boolean {
  return contains(root, (node) => {
    if (!ts.isCallExpression(node)) return ts.isThrowStatement(node);
    const names = chainOf(node).map(({ name }) => name);
    const isConstant = names[0] === "expect" && /^expect\((\w+)\)\.\w+\(\1\)$/.test(node.getText());
    if (isConstant || (ts.isPropertyAccessExpression(node.parent) && names.length === 1)) return false;
    return (
      names.some((name) => /^(?:expect|assert|fail$|reject$)/.test(name)) ||
      (names[0] === "done" && node.arguments.length > 0)
    );
  });
}
