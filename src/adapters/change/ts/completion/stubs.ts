import { ts } from "ts-morph";
import { changedPaths, isSource, pathNow, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import { isFixture } from "../kinds.js";
import {
  bare,
  chainOf,
  contains,
  descendants,
  isFunction,
  lineOf,
  literalOf,
  nameOf,
  parse,
  type FunctionNode,
} from "../syntax.js";
import { Pairing } from "./pairing.js";
import { issue } from "./rules.js";

interface Body {
  readonly file: string;
  readonly home: string;
  readonly line: number;
  readonly name: string;
  /** How it avoids doing anything, as in "is empty". */
  readonly stub: string | undefined;
  /** It says itself that it is unfinished. */
  readonly isOwnedUp: boolean;
  /** It computes nothing, as a getter does; so it is a stub only if it says so. */
  readonly isHollow: boolean;
  readonly comments: string;
}

const HOLLOW = "computes nothing";
const NOT_IMPLEMENTED =
  /\bnot[ _-]?(?:yet[ _-]?)?implemented|unimplemented|implement (?:me|this|later)|未实现|待实现/.source;
const UNFINISHED = new RegExp(String.raw`${NOT_IMPLEMENTED}|\b(?:TODO|FIXME|stub)\b`, "i");
/** Unlike a TODO about something else, this says that the work itself is missing. */
const MISSING = new RegExp(
  String.raw`${NOT_IMPLEMENTED}|\b(?:TODO|FIXME)\W*(?:$|implement(?:ation)?\b)`,
  "im",
);

export function stubIssues(change: Change): Issue[] {
  const paths = changedPaths(change, (path) => isSource(change, path) && !isFixture(path));
  const pairing = new Pairing(
    paths.before.flatMap((path) => bodiesIn(path, change.before.get(path) ?? "", pathNow(change, path))),
    paths.after.flatMap((path) => bodiesIn(path, change.after.get(path) ?? "", path)),
  );
  const hollowed = [
    ...pairing.byKey(({ home, name, stub, isHollow }) => [home, name, stub === undefined, isHollow]),
    ...pairing.byKey(({ home, name, stub }) => [home, name, stub === undefined]),
    ...pairing.byKey(({ name, stub }) => [name, stub === undefined]),
  ].filter(
    ([old, now]) =>
      !old.isHollow &&
      !old.stub &&
      now.isHollow &&
      now.comments !== old.comments &&
      UNFINISHED.test(now.comments),
  );
  const gutted = [
    ...pairing.byKey(({ home, name }) => [home, name]),
    ...pairing.byKey(
      ({ name }) => name,
      ({ name }) => !name.includes("("),
    ),
  ];
  return [
    ...[...gutted.filter(([, now]) => now.stub), ...hollowed].map(([, now]) =>
      issue(
        "body-stubbed",
        now,
        `\`${now.name}\` did work, and now ${now.stub ?? HOLLOW}. Put its logic back.`,
      ),
    ),
    ...[...pairing.gained]
      .filter((now) => now.isOwnedUp)
      .map((now) =>
        issue(
          "body-stubbed",
          now,
          `\`${now.name}\` ${now.stub ?? HOLLOW}, and says that it is unfinished. Finish it.`,
        ),
      ),
  ];
}

function bodiesIn(file: string, text: string, home: string): Body[] {
  return [...descendants(parse(file, text))].filter(isFunction).flatMap((node) => {
    const name = qualifiedName(node);
    if (
      name === undefined ||
      node.parameters.some((parameter) => ts.isParameterPropertyDeclaration(parameter, node))
    )
      return [];
    const stub = stubOf(node) ?? (givesUp(node) ? "ends by throwing" : undefined);
    const isHollow = ts.isBlock(node.body) && node.body.statements.every(computesNothing);
    const comments = commentsIn(node.body.getText());
    return [
      {
        file,
        home,
        line: lineOf(node),
        name,
        stub,
        isOwnedUp:
          stub === undefined ? isHollow && MISSING.test(comments) : UNFINISHED.test(node.body.getText()),
        isHollow,
        comments,
      },
    ];
  });
}

/** A callback is known by the call that takes it, as in `get("/users")`. */
function ownName(node: ts.Node): string | undefined {
  if (ts.isConstructorDeclaration(node)) return "constructor";
  if (ts.isExportAssignment(node)) return "default";
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken)
    return chainOf(node.left).at(-1)?.name;
  if (ts.isCallExpression(node)) {
    const [first] = node.arguments;
    return first && ts.isStringLiteralLike(first)
      ? `${chainOf(node).at(-1)?.name ?? ""}(${JSON.stringify(first.text)})`
      : undefined;
  }
  return (
    nameOf((node as ts.NamedDeclaration).name) ?? (ts.isFunctionDeclaration(node) ? "default" : undefined)
  );
}

function qualifiedName(node: FunctionNode): string | undefined {
  const isWrapped =
    ts.isCallExpression(node.parent) &&
    ts.isVariableDeclaration(node.parent.parent) &&
    ts.isIdentifier(node.parent.expression);
  if ((ownName(node) ?? ownName(node.parent)) === undefined && !isWrapped) return undefined;
  const names: string[] = [];
  for (let outer: ts.Node = node; !ts.isSourceFile(outer); outer = outer.parent)
    names.unshift(...[ownName(outer) ?? []].flat());
  return names.join(".");
}

function stubOf({ body }: FunctionNode): string | undefined {
  if (!ts.isBlock(body)) return isFixed(body) ? "only returns a constant" : undefined;
  const [first, ...rest] = body.statements.filter((statement) => !isIdle(statement));
  if (!first) return "is empty";
  if (ts.isThrowStatement(first)) return "only throws";
  const exit =
    ts.isIfStatement(first) && literalOf(first.expression) === "true" ? first.thenStatement : first;
  const last = ts.isBlock(exit) ? exit.statements[0] : exit;
  if (!last || !ts.isReturnStatement(last)) return undefined;
  if (rest.some((statement) => !ts.isFunctionDeclaration(statement))) return "returns before its logic";
  return !last.expression || isFixed(last.expression) ? "only returns a constant" : undefined;
}

/** Whatever it does first, it gives no result, and throws an error that says "not implemented". */
function givesUp({ body }: FunctionNode): boolean {
  const statements: readonly ts.Node[] = ts.isBlock(body) ? body.statements : [body];
  const end = statements.find(
    (each) => ts.isThrowStatement(each) || /^(?:return\s+)?Promise\.reject\(/.test(each.getText()),
  );
  if (!end || !MISSING.test(end.getFullText())) return false;
  // After cases that are handled, such an error is an honest refusal of the rest.
  return statements
    .slice(0, statements.indexOf(end))
    .every(
      (each) =>
        isGuard(each) || ![...descendants(each, (node) => !isFunction(node))].some(ts.isReturnStatement),
    );
}

/** A check of the arguments, which throws or leaves with nothing. */
function isGuard(node: ts.Node): boolean {
  if (!ts.isIfStatement(node) || node.elseStatement) return false;
  const [exit] = ts.isBlock(node.thenStatement) ? node.thenStatement.statements : [node.thenStatement];
  if (!exit || !ts.isReturnStatement(exit)) return exit !== undefined && ts.isThrowStatement(exit);
  return /^(?:null|undefined|false|0|""|''|\[\]|\{\})$/.test(exit.expression?.getText() ?? "undefined");
}

function computesNothing(statement: ts.Statement): boolean {
  const isAtHand = (value: ts.Node | undefined): boolean =>
    !value || isFixed(value) || (chainOf(value).length > 0 && !contains(value, ts.isCallLikeExpression));
  if (ts.isReturnStatement(statement)) return isAtHand(statement.expression);
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.every(({ initializer }) => isAtHand(initializer));
  const isLog = ts.isExpressionStatement(statement) && chainOf(statement.expression)[0]?.name === "console";
  return isLog || isIdle(statement) || isGuard(statement);
}

function commentsIn(text: string): string {
  return text.match(/\/\/.*|\/\*[^]*?\*\//g)?.join("\n") ?? "";
}

function isIdle(statement: ts.Statement): boolean {
  if (!ts.isExpressionStatement(statement)) return ts.isEmptyStatement(statement);
  const { expression } = statement;
  return (
    (ts.isVoidExpression(expression) && ts.isIdentifier(expression.expression)) ||
    (chainOf(expression)[0]?.name === "console" && UNFINISHED.test(expression.getText()))
  );
}

function isFixed(written: ts.Node): boolean {
  const node = bare(written);
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isFixed);
  if (ts.isObjectLiteralExpression(node))
    return node.properties.every((each) => ts.isPropertyAssignment(each) && isFixed(each.initializer));
  if (ts.isCallExpression(node))
    return node.expression.getText() === "Promise.resolve" && node.arguments.every(isFixed);
  return literalOf(node) !== undefined;
}
