import { ts } from "ts-morph";
import type { Matcher } from "../arguments.js";
import { claimOf } from "./completion/assertion.js";
import { Scope } from "./completion/scope.js";
import type { Program } from "./program.js";
import { chainOf, childrenOf, contains, isFunction, nameOf } from "./syntax.js";

/** Assertions of any library, and the queries and waits that throw when they find nothing. */
const CHECKING =
  /^(?:expect|assert|should|must|verify|check|ensure|fail|reject|waitFor|(?:get|find)(?:All)?By)(?![a-z])|Snapshot$/;
const ASSERTION_LIBRARY = /assert|expect|chai|should|^tsd$/;
/** What a test's context offers besides assertions. */
const CHORES =
  /^(?:log|diagnostic|comment|pass|end|skip|todo|timeout|teardown|before|after|mock|context|onTest\w+)$/;

/** Tells a test that only runs code from one that may check it. What might be an assertion counts as one. */
export class Asserting {
  constructor(
    private readonly program: Program,
    private readonly isTest: Matcher,
  ) {}

  /** `body` is what the test was given to run. */
  has(body: ts.Node): boolean {
    // In a type test, to compile is the assertion.
    if (/[.-](?:test|spec)-d\./.test(body.getSourceFile().fileName)) return true;
    const seen = new Set<ts.Node>();
    return [body, ...hooksAfter(body)].some((node) => this.reaches(node, seen));
  }

  private reaches(root: ts.Node, seen: Set<ts.Node>): boolean {
    if (seen.has(root)) return false;
    seen.add(root);
    if (root.getText().includes("@ts-expect-error")) return true;
    const context = contextOf(root);
    return contains(root, (node) => {
      if (ts.isThrowStatement(node) || ts.isSatisfiesExpression(node)) return true;
      if (claimOf(node, new Scope(), () => undefined)) return true;
      if (!ts.isIdentifier(node)) return false;
      if (node.text === context && reportsTo(node)) return true;
      const { checker } = this.program;
      const symbol = checker.getSymbolAtLocation(node);
      const own = ((symbol && this.program.target(symbol).declarations) ?? []).filter((each) =>
        this.program.modules.snapshot.has(this.program.pathOf(each)),
      );
      const homes = own.filter((each) => this.isTest(this.program.pathOf(each)));
      if (homes.some((each) => !ts.isSourceFile(each) && this.reaches(each, seen))) return true;
      // A function of the product is no assertion, whatever its name; nor is `expect` without a matcher.
      if (own.length > homes.length || (node.text === "expect" && !isMember(node))) return false;
      return isUsed(node) && (CHECKING.test(node.text) || (symbol?.declarations ?? []).some(isFromLibrary));
    });
  }
}

const isMember = (name: ts.Node): boolean =>
  ts.isPropertyAccessExpression(name.parent) && name.parent.name === name;

/** It is called or passed on, or starts a chain, or is in one. */
const isUsed = ({ parent }: ts.Node): boolean =>
  ts.isCallExpression(parent) || ts.isPropertyAccessExpression(parent);

/** `t.plan(1)`, `done(error)`, or either passed on. */
function reportsTo(context: ts.Node): boolean {
  const { parent } = context;
  if (ts.isPropertyAccessExpression(parent))
    return (
      ts.isCallExpression(parent.parent) &&
      parent.parent.expression === parent &&
      !CHORES.test(parent.name.text)
    );
  return ts.isCallExpression(parent) && parent.arguments.length > 0;
}

/** The name of what the runner hands a test. With a table, that is a row and no context. */
function contextOf(body: ts.Node): string | undefined {
  if (!isFunction(body) || !ts.isCallExpression(body.parent)) return undefined;
  const hasTable = chainOf(body.parent).some(({ name }) => name === "each" || name === "for");
  return hasTable ? undefined : nameOf(body.parameters[0]?.name);
}

function isFromLibrary(declaration: ts.Node): boolean {
  const origin = ts.findAncestor(
    declaration,
    (node) => ts.isImportDeclaration(node) || ts.isVariableDeclaration(node),
  );
  const [, name = ""] = /(?:from |require\()["']([^."'][^"']*)/.exec(origin?.getText() ?? "") ?? [];
  return ASSERTION_LIBRARY.test(name);
}

/** The `afterEach` calls of the suites around a test, which may assert for it. */
function hooksAfter(node: ts.Node): ts.Node[] {
  if (ts.isSourceFile(node)) return [];
  const isHook = (each: ts.Node): boolean =>
    ts.isExpressionStatement(each) && chainOf(each.expression).at(-1)?.name === "afterEach";
  return [...childrenOf(node.parent).filter(isHook), ...hooksAfter(node.parent)];
}
