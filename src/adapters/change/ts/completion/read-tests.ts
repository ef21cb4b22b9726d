import { ts } from "ts-morph";
import {
  bare,
  childrenOf,
  descendants,
  isFunction,
  lineOf,
  nameOf,
  shortened,
  type FunctionNode,
} from "../syntax.js";
import { claimOf, Strength, type Claim } from "./assertion.js";
import { hindranceOf, type Hindrance } from "./hindrance.js";
import { elementsOf, Scope, valueOf, type Term } from "./scope.js";
import { runtimeSkipOf, type TestCall } from "./test-calls.js";
import type { TestFiles } from "./test-files.js";
import { rowsOf } from "./tables.js";

export interface Assertion extends Claim {
  readonly test: Test;
  readonly node: ts.Node;
  /** The row of a table or the call of a helper that it was read for. */
  readonly context: string;
  /** It stands in a loop whose rows cannot be told. */
  readonly isOpen: boolean;
  readonly hindrance: Hindrance | undefined;
}

/** A word such as `skip`, on a test or on a suite around it. */
export interface Mark {
  readonly word: string;
  readonly line: number;
  readonly title: string;
}

export interface Test {
  readonly file: string;
  readonly line: number;
  /** Empty for what a file asserts outside its tests. */
  readonly title: string;
  readonly suites: readonly string[];
  readonly node: ts.Node;
  readonly assertions: Assertion[];
  readonly isEmpty: boolean;
  readonly only: Mark | undefined;
  skip: Mark | undefined;
}

interface Walk {
  readonly scope: Scope;
  readonly test: Test;
  readonly suites: readonly string[];
  readonly skip?: Mark;
  readonly only?: Mark;
  readonly hindrance?: Hindrance;
  readonly context: string;
  readonly isOpen: boolean;
  /** The functions being read, the innermost last. */
  readonly stack: readonly ts.Node[];
}

/** Tables within tables multiply. Past this many nodes of a file, a table or a helper is read only once. */
const MAX_VISITS = 2_000_000;

/** A file's tests with what each asserts, as if every table and helper were written out. */
export function readTests(path: string, files: TestFiles): Test[] {
  return new Reader(path, files).tests;
}

class Reader {
  readonly tests: Test[] = [];
  private readonly byCall = new Map<string, Test>();
  private readonly entered = new Set<ts.Node>();
  private visits = 0;

  constructor(
    private readonly path: string,
    private readonly files: TestFiles,
  ) {
    const { source, scope } = files.get(path);
    const outside: Test = {
      file: path,
      line: 1,
      title: "",
      suites: [],
      node: source,
      assertions: [],
      isEmpty: false,
      only: undefined,
      skip: undefined,
    };
    this.tests.push(outside);
    const walk: Walk = { scope, test: outside, suites: [], context: "", isOpen: false, stack: [] };
    for (const statement of source.statements) this.visit(statement, walk);
    // Other files call what this one exports.
    for (const node of source.statements.filter(
      (each) => ts.getCombinedModifierFlags(each as ts.Node as ts.Declaration) & ts.ModifierFlags.Export,
    ))
      for (const part of descendants(node, (each) => !isFunction(each)))
        if (isFunction(part) && !this.entered.has(part)) this.enter({ node: part, scope }, [], walk);
  }

  private visit(node: ts.Node, outer: Walk): void {
    this.visits++;
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    const hindrance = outer.hindrance ?? hindranceOf(node, outer.scope, outer.test.assertions);
    const walk = hindrance === outer.hindrance ? outer : { ...outer, hindrance };
    if (isFunction(node)) {
      const isNamed = ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node.parent);
      if (!isNamed) this.enter({ node, scope: walk.scope }, [], walk);
    } else if (ts.isForOfStatement(node)) this.loop(node, walk);
    else if (!this.isRead(node, walk)) {
      const inner = ts.isBlock(node) ? { ...walk, scope: walk.scope.within(node.statements) } : walk;
      for (const child of childrenOf(node)) this.visit(child, inner);
    }
  }

  /** Reads a test, an assertion, a loop or the use of a helper. */
  private isRead(node: ts.Node, walk: Walk): boolean {
    const { scope } = walk;
    if (ts.isIdentifier(node)) {
      const isPassed =
        (node.parent as ts.NamedDeclaration).name !== node || ts.isShorthandPropertyAssignment(node.parent);
      if (isPassed) this.enter(valueOf({ node, scope }), [], walk);
      return true;
    }
    if (
      !ts.isCallExpression(node) &&
      !(ts.isPropertyAccessExpression(node) && ts.isExpressionStatement(node.parent))
    )
      return false;
    const file = this.files.get(node.getSourceFile().fileName);
    const call = file.calls.of(node);
    if (call) return (this.declare(node, call, walk), true);
    const skip = runtimeSkipOf(node, walk.stack.at(-1) ?? node);
    if (skip && walk.test.title !== "")
      walk.test.skip ??= { word: skip, line: lineOf(node), title: walk.test.title };
    if (ts.isCallExpression(node) && this.isExpanded(node, walk)) return true;
    const claim = claimOf(node, scope, (name) => file.asserts.get(name));
    if (!claim) return false;
    const { test, context, isOpen, hindrance } = walk;
    // With a helper's or a table's values put in, a fair assertion can look like one between constants.
    const strength =
      claim.strength === Strength.none && context !== ""
        ? (claimOf(node, new Scope(), (name) => file.asserts.get(name))?.strength ?? 0)
        : claim.strength;
    test.assertions.push({ ...claim, strength, test, node, context, isOpen, hindrance });
    for (const part of descendants(node, (each) => !isFunction(each)))
      if (isFunction(part)) this.visit(part, walk);
    return true;
  }

  private isExpanded(node: ts.CallExpression, walk: Walk): boolean {
    const { scope } = walk;
    const callee = bare(node.expression);
    const terms = node.arguments.map((argument) => ({ node: argument, scope }));
    const helper = valueOf({ node: callee, scope });
    if (isFunction(helper.node)) {
      for (const argument of node.arguments)
        if (!isFunction(valueOf({ node: argument, scope }).node)) this.visit(argument, walk);
      // A helper that takes a function wraps tests; it gives them no values.
      const context = node.arguments.some(isFunction) ? "" : shortened(node.getText());
      this.enter(helper, terms, { ...walk, context: walk.context + context });
      return true;
    }
    const [callback] = terms;
    if (!callback || !ts.isPropertyAccessExpression(callee) || !["forEach", "map"].includes(callee.name.text))
      return false;
    this.visit(callee.expression, walk);
    this.forRows(this.rowsIn(callee.expression, scope), walk, (row, inner) =>
      this.enter(valueOf(callback), row, inner),
    );
    return true;
  }

  private loop({ initializer, expression, statement }: ts.ForOfStatement, walk: Walk): void {
    const name = ts.isVariableDeclarationList(initializer) ? initializer.declarations[0]?.name : undefined;
    this.visit(expression, walk);
    this.forRows(this.rowsIn(expression, walk.scope), walk, ([element], inner) => {
      const scope = new Scope(walk.scope);
      if (name) scope.bind(name, () => element);
      this.visit(statement, { ...inner, scope });
    });
  }

  /** A named list that is written empty is filled while the test runs. */
  private rowsIn(list: ts.Expression, scope: Scope): Term[][] | undefined {
    const elements = elementsOf({ node: list, scope });
    return elements?.length === 0 && !ts.isArrayLiteralExpression(bare(list))
      ? undefined
      : elements?.map((element) => [element]);
  }

  private forRows(
    rows: readonly Term[][] | undefined,
    walk: Walk,
    read: (row: readonly Term[], walk: Walk) => void,
  ): void {
    if (!rows || this.visits > MAX_VISITS) return read([], { ...walk, isOpen: true });
    for (const row of rows) {
      const cells = row.flatMap(({ node, scope }) => [...scope.meaningOf(node).literals]);
      read(row, { ...walk, context: `${walk.context}[${cells.join(", ")}]` });
    }
  }

  private declare(node: ts.Node, call: TestCall, outer: Walk): void {
    const title = nameOf(call.title) ?? shortened(call.title.getText());
    const mark = (word: string): Mark => ({ word, line: lineOf(node), title });
    const hindered = outer.hindrance && (outer.hindrance.isCertain ? "never reached" : "run on a condition");
    const word = call.skip ?? hindered;
    const skip = outer.skip ?? (word ? mark(word) : undefined);
    const only = outer.only ?? (call.isOnly ? mark("only") : undefined);
    const body = call.body && valueOf({ node: call.body, scope: outer.scope });
    const key = JSON.stringify([outer.suites, node.getSourceFile().fileName, node.pos]);
    if (!call.isSuite && !this.byCall.has(key)) {
      const line = node.getSourceFile().fileName === this.path ? lineOf(node) : 1;
      const test = {
        file: this.path,
        line,
        title: title || "(no title)",
        suites: outer.suites,
        node,
        assertions: [],
        isEmpty: isEmpty(body?.node),
        skip,
        only,
      };
      this.byCall.set(key, test);
      this.tests.push(test);
    }
    const walk = {
      ...outer,
      skip,
      only,
      hindrance: undefined,
      suites: [...outer.suites, title],
      test: this.byCall.get(key) ?? outer.test,
    };
    if (!body) return;
    const read = (row: readonly Term[], inner: Walk): void =>
      isFunction(body.node)
        ? this.enter(body, row, inner)
        : this.visit(body.node, { ...inner, scope: body.scope });
    if (call.table) this.forRows(rowsOf(call.table, outer.scope), walk, read);
    else read([], walk);
  }

  private enter({ node, scope: outer }: Term, values: readonly Term[], walk: Walk): void {
    if (
      !isFunction(node) ||
      walk.stack.includes(node) ||
      (this.visits > MAX_VISITS && this.entered.has(node))
    )
      return;
    this.entered.add(node);
    const scope = new Scope(outer);
    for (const [position, { name, initializer, dotDotDotToken }] of node.parameters.entries())
      scope.bind(name, () =>
        dotDotDotToken ? undefined : (values[position] ?? (initializer && { node: initializer, scope })),
      );
    this.visit(node.body, { ...walk, scope, stack: [...walk.stack, node] });
  }
}

function isEmpty(node: ts.Node | undefined): node is FunctionNode {
  return node !== undefined && isFunction(node) && ts.isBlock(node.body) && node.body.statements.length === 0;
}
