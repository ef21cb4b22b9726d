import { ts } from "ts-morph";
import { Asserting } from "./asserting.js";
import { hindranceOf } from "./completion/hindrance.js";
import { Scope } from "./completion/scope.js";
import { isConditional, runtimeSkipOf, TestCalls } from "./completion/test-calls.js";
import { isNamedAsTest } from "./kinds.js";
import type { Program } from "./program.js";
import { bare, chainOf, contains, descendants, isFunction, nameOf } from "./syntax.js";

const EXISTENCE = /^(?:toBeDefined|toBeTruthy|toBeTypeOf|toBeInstanceOf|toBeUndefined|toBeNull|exist|ok|a)$/;

/** The declarations that running tests with an assertion use, themselves or through helpers in test files. */
export class Uses {
  private readonly used = new Set<ts.Node>();
  private readonly calls = new Map<ts.SourceFile, TestCalls>();
  private readonly asserting: Asserting;

  constructor(
    private readonly program: Program,
    private readonly tests: readonly string[],
  ) {
    const testFiles = new Set(tests);
    this.asserting = new Asserting(program, (path) => testFiles.has(path));
    for (const path of tests) {
      const source = program.source(path);
      if (source && this.runs(source, path)) this.follow(source);
    }
  }

  has(declaration: ts.Node): boolean {
    return this.used.has(declaration);
  }

  private callsOf(node: ts.Node): TestCalls {
    const source = node.getSourceFile();
    const calls = this.calls.get(source) ?? new TestCalls(source);
    this.calls.set(source, calls);
    return calls;
  }

  private isLive(node: ts.Node): boolean {
    if (ts.isSourceFile(node)) return true;
    const call = this.callsOf(node).of(node);
    const body = call?.body;
    const skips = [
      call?.skip,
      ...(body && !call.isSuite ? [...descendants(body)].map((part) => runtimeSkipOf(part, body)) : []),
    ];
    if (skips.some((skip) => skip !== undefined && !isConditional(skip))) return false;
    if (body && !call.isSuite && !this.asserting.has(body)) return false;
    const hindrance = hindranceOf(node, new Scope(), []);
    return (
      !hindrance?.isCertain ||
      ts.isTryStatement(node.parent) ||
      ts.isPropertyAccessExpression(node.parent) ||
      ts.isFunctionDeclaration(node)
    );
  }

  /** It has a test that is not skipped; or it has none at all, and is a script of assertions or calls a shared suite. */
  private runs(source: ts.SourceFile, path: string): boolean {
    const isTest = (node: ts.Node): boolean => this.callsOf(source).of(node)?.isSuite === false;
    if (contains(source, isTest))
      return [...descendants(source, (node) => this.isLive(node))].some(
        (node) => isTest(node) && this.isLive(node),
      );
    const isCheck = (node: ts.Node): boolean =>
      ts.isCallExpression(node) && chainOf(node)[0]?.name === "assert";
    const isSuite = (node: ts.Node): boolean =>
      ts.isCallExpression(node) && this.declarationsOf(node.expression).some((each) => this.isHelper(each));
    return [...descendants(source, (node) => !isFunction(node))].some(
      (node) => isCheck(node) || (isNamedAsTest(path) && isSuite(node)),
    );
  }

  private isHelper(declaration: ts.Node): boolean {
    return this.tests.includes(this.program.pathOf(declaration));
  }

  /** `mocked` are the modules that the test file replaces. */
  private follow(root: ts.Node, mocked = this.mockedIn(root)): void {
    const enters = (node: ts.Node): boolean => node === root || (!isInert(node) && this.isLive(node));
    for (const node of descendants(root, enters)) {
      const isKey = ts.isStringLiteralLike(node) && ts.isElementAccessExpression(node.parent);
      if (!(ts.isIdentifier(node) || isKey) || isDeclaredName(node)) continue;
      for (const declaration of this.declarationsOf(node)) {
        if (
          this.used.has(declaration) ||
          ts.isSourceFile(declaration) ||
          mocked.has(this.program.pathOf(declaration)) ||
          isOnlyMentioned(node, declaration)
        )
          continue;
        this.used.add(declaration);
        if (this.isHelper(declaration) && isInert(declaration)) this.follow(declaration, mocked);
      }
    }
  }

  private declarationsOf(node: ts.Node, depth = 0): ts.Declaration[] {
    const { checker } = this.program;
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    const own = (symbol && this.program.target(symbol).declarations) ?? [];
    const loaded =
      ts.isPropertyAccessExpression(node.parent) && node.parent.name === node
        ? this.exported(node.parent.expression, nameOf(node))
        : [];
    return [...own, ...loaded].flatMap((declaration) => {
      if (depth > 0) return [declaration];
      if (ts.isShorthandPropertyAssignment(declaration))
        return [declaration, ...this.declarationsOf(declaration.name, 1)];
      const whole = ts.isBindingElement(declaration) ? declaration.parent.parent : undefined;
      if (
        !whole ||
        !ts.isBindingElement(declaration) ||
        !ts.isVariableDeclaration(whole) ||
        !whole.initializer
      )
        return [declaration];
      return [
        declaration,
        ...this.exported(whole.initializer, nameOf(declaration.propertyName ?? declaration.name)),
      ];
    });
  }

  /** An export of the module that an expression loads, as `await import("./a")` does, or holds. */
  private exported(written: ts.Node, name = ""): ts.Declaration[] {
    const node = bare(written);
    const holder = ts.isIdentifier(node) ? this.program.checker.getSymbolAtLocation(node) : undefined;
    const declaration = holder && this.program.target(holder).valueDeclaration;
    const assigned = (each: ts.Node): ts.Node[] =>
      ts.isBinaryExpression(each) &&
      each.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
      nameOf(each.left) === nameOf(node)
        ? [each.right]
        : [];
    const values =
      declaration && ts.isVariableDeclaration(declaration)
        ? declaration.initializer
          ? [declaration.initializer]
          : [...descendants(declaration.parent.parent.parent)].flatMap(assigned)
        : [node];
    const paths =
      declaration && ts.isSourceFile(declaration)
        ? [this.program.pathOf(declaration)]
        : values.flatMap((value) =>
            this.loadedBy(bare(value), /^(?:import|require|vi\.importActual|jest\.requireActual)$/),
          );
    return paths.flatMap((path) => this.program.exportsOf(path).get(name)?.symbol.declarations ?? []);
  }

  private loadedBy(node: ts.Node, callee: RegExp): string[] {
    const [first] = ts.isCallExpression(node) && callee.test(node.expression.getText()) ? node.arguments : [];
    return first && ts.isStringLiteralLike(first)
      ? [this.program.modules.resolveCode(first.text, this.program.pathOf(node)) ?? []].flat()
      : [];
  }

  private mockedIn(source: ts.Node): Set<string> {
    const isWhole = (node: ts.Node): boolean =>
      ts.isCallExpression(node) && !/Actual|Original|\bspy\b/.test(node.getText());
    return new Set(
      [...descendants(source, (node) => !isFunction(node))]
        .filter(isWhole)
        .flatMap((node) => this.loadedBy(node, /^(?:vi|jest)\.mock$/)),
    );
  }
}

/** It does nothing until something names it. */
function isInert(node: ts.Node): boolean {
  if (
    ts.isImportDeclaration(node) ||
    ts.isExportDeclaration(node) ||
    ts.isFunctionDeclaration(node) ||
    ts.isClassDeclaration(node)
  )
    return true;
  if (ts.isVariableDeclaration(node))
    return (
      !node.initializer ||
      ![...descendants(node.initializer, (each) => !isFunction(each))].some(ts.isCallLikeExpression)
    );
  return ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node);
}

function isDeclaredName(node: ts.Node): boolean {
  const { parent } = node;
  const { name, propertyName } = parent as ts.BindingElement;
  return (
    (name === node || propertyName === node) &&
    !ts.isPropertyAccessExpression(parent) &&
    !ts.isShorthandPropertyAssignment(parent)
  );
}

/** To name a function, or to see that it exists, does not try it. */
function isOnlyMentioned(name: ts.Node, declaration: ts.Node): boolean {
  const { parent } =
    ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  if (ts.isExpressionStatement(parent) || ts.isVoidExpression(parent)) return true;
  const value =
    ts.isVariableDeclaration(declaration) && declaration.initializer
      ? bare(declaration.initializer)
      : declaration;
  if (!ts.isFunctionLike(value) && !ts.isClassLike(value)) return false;
  if (ts.isTypeOfExpression(parent)) return true;
  if (!ts.isCallExpression(parent) || nameOf(parent.expression) !== "expect") return false;
  let outer: ts.Node = parent;
  while (ts.isPropertyAccessExpression(outer.parent)) outer = outer.parent;
  return EXISTENCE.test(chainOf(outer).at(-1)?.name ?? "");
}
