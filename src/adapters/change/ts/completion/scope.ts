import { createHash } from "node:crypto";
import { ts } from "ts-morph";
import { bare, childrenOf, contains, isFunction, literalOf, nameOf } from "../syntax.js";

/** An expression, with the names that hold where it stands. */
export interface Term {
  readonly node: ts.Node;
  readonly scope: Scope;
}

/** An expression in one spelling, with constants, table cells and helpers' arguments put in. */
export interface Meaning {
  readonly key: string;
  readonly literals: ReadonlySet<string>;
}

/** `undefined` stands for a name whose value cannot be told. */
type Lookup = () => Term | undefined;

const MAX_STEPS = 16;
const MAX_DEPTH = 200;
const MAX_KEY_LENGTH = 400;

export class Scope {
  private readonly names = new Map<string, Lookup>();
  private readonly meanings = new Map<ts.Node, Meaning>();

  constructor(private readonly outer?: Scope) {}

  define(name: string, lookup: Lookup): void {
    this.names.set(name, lookup);
  }

  lookUp(name: string): Term | undefined {
    const lookup = this.names.get(name);
    return lookup ? lookup() : this.outer?.lookUp(name);
  }

  /** Gives a name, or each name of a pattern, its part of a value. */
  bind(name: ts.BindingName, value: Lookup): void {
    if (ts.isIdentifier(name)) return this.define(name.text, value);
    for (const [position, element] of name.elements.entries()) {
      if (ts.isOmittedExpression(element)) continue;
      const key = ts.isArrayBindingPattern(name)
        ? String(position)
        : nameOf(element.propertyName ?? element.name);
      this.bind(element.name, () => (element.dotDotDotToken ? undefined : partOf(value(), key)));
    }
  }

  /** A scope within this one, with what these statements declare. */
  within(statements: readonly ts.Statement[]): Scope {
    const scope = new Scope(this);
    for (const node of statements) {
      if (ts.isFunctionDeclaration(node) && node.name) scope.define(node.name.text, () => ({ node, scope }));
      if (!ts.isVariableStatement(node)) continue;
      const isConstant = node.declarationList.flags & ts.NodeFlags.Const;
      for (const { name, initializer } of node.declarationList.declarations) {
        const isFixed = initializer && (isConstant || isFunction(bare(initializer)));
        scope.bind(name, () => (isFixed ? { node: initializer, scope } : undefined));
      }
    }
    return scope;
  }

  meaningOf(written: ts.Node, depth = 0): Meaning {
    const known = this.meanings.get(written);
    if (known) return known;
    // This also ends a definition that names itself.
    this.meanings.set(written, { key: "…", literals: new Set() });
    const meaning = spell(valueOf({ node: written, scope: this }), written, depth);
    this.meanings.set(written, meaning);
    return meaning;
  }
}

function spell({ node, scope }: Term, written: ts.Node, depth: number): Meaning {
  const literal =
    literalOf(node) ?? (ts.isTemplateLiteralToken(node) ? JSON.stringify(node.text) : undefined);
  if (literal !== undefined) return { key: literal, literals: new Set([literal]) };
  const plain = (key: string): Meaning => ({ key, literals: new Set() });
  if (ts.isMemberName(node) || ts.isJsxText(node)) return plain(node.text.trim());
  if (isFunction(node) && ts.isIdentifier(written)) return plain(written.text);
  if (depth > MAX_DEPTH) return plain(node.getText());
  const label =
    ts.isPropertyAccessExpression(node) || ts.isObjectLiteralElement(node) ? node.name : undefined;
  const children = ts.isShorthandPropertyAssignment(node)
    ? [node.name]
    : childrenOf(node).filter((child) => child !== label && !ts.isTypeNode(child));
  const parts = children.map((child) => scope.meaningOf(child, depth + 1));
  const keys = parts.map(({ key }) => key);
  const form = label
    ? `.${nameOf(label) ?? label.getText()}`
    : `${node.kind}${ts.isPrefixUnaryExpression(node) ? node.operator : ""}`;
  const key = `${form}(${(ts.isObjectLiteralExpression(node) ? keys.sort() : keys).join()})`;
  return {
    key: key.length > MAX_KEY_LENGTH ? createHash("sha256").update(key).digest("base64") : key,
    literals: new Set(parts.flatMap(({ literals }) => [...literals])),
  };
}

let steps = 0;

/** Follows names and members as far as they are written out. */
export function valueOf(term: Term): Term {
  const { scope } = term;
  const node = bare(term.node);
  if (steps >= MAX_STEPS) return { node, scope };
  steps++;
  try {
    const next = ts.isIdentifier(node)
      ? scope.lookUp(node.text)
      : ts.isPropertyAccessExpression(node)
        ? partOf({ node: node.expression, scope }, node.name.text)
        : ts.isElementAccessExpression(node) && ts.isLiteralExpression(node.argumentExpression)
          ? partOf({ node: node.expression, scope }, node.argumentExpression.text)
          : undefined;
    return next ? valueOf(next) : { node, scope };
  } finally {
    steps--;
  }
}

function partOf(whole: Term | undefined, key: string | undefined): Term | undefined {
  if (!whole || key === undefined) return undefined;
  const { node, scope } = valueOf(whole);
  if (!ts.isObjectLiteralExpression(node)) return elementsOf({ node, scope })?.[Number(key)];
  const property = node.properties.findLast(({ name }) => nameOf(name) === key);
  if (!property || ts.isSpreadAssignment(property)) return undefined;
  return {
    node: ts.isPropertyAssignment(property)
      ? property.initializer
      : ts.isShorthandPropertyAssignment(property)
        ? property.name
        : property,
    scope,
  };
}

/** The elements of a list that is written out, or of `Object.entries` of such an object. */
export function elementsOf(list: Term): Term[] | undefined {
  const { node, scope } = valueOf(list);
  if (ts.isArrayLiteralExpression(node))
    return node.elements.flatMap((element) => {
      const spread =
        ts.isSpreadElement(element) &&
        ts.isIdentifier(element.expression) &&
        scope.lookUp(element.expression.text);
      const inner = spread ? bare(spread.node) : undefined;
      return spread && inner && ts.isArrayLiteralExpression(inner)
        ? inner.elements.map((each) => ({ node: each, scope: spread.scope }))
        : [{ node: element, scope }];
    });
  const [argument] =
    ts.isCallExpression(node) && node.expression.getText() === "Object.entries" ? node.arguments : [];
  const object = argument && valueOf({ node: argument, scope });
  if (!object || !ts.isObjectLiteralExpression(object.node)) return undefined;
  return object.node.properties.filter(ts.isPropertyAssignment).map(({ name, initializer }) => ({
    node: ts.factory.createArrayLiteralExpression([
      ts.factory.createStringLiteral(nameOf(name) ?? ""),
      initializer,
    ]),
    scope: object.scope,
  }));
}

/** Whether the code under test has no say in its value. A named list or object may have been filled since. */
export function isConstant({ node, scope }: Term): boolean {
  return !contains(node, (part) => {
    if (ts.isCallLikeExpression(part) && !ts.isBinaryExpression(part)) return true;
    if (isFunction(part) || part.kind === ts.SyntaxKind.ThisKeyword) return true;
    if (!ts.isIdentifier(part) || (ts.isPropertyAssignment(part.parent) && part.parent.name === part))
      return false;
    return literalOf(valueOf({ node: part, scope }).node) === undefined;
  });
}
