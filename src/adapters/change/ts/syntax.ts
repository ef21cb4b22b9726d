import { ts } from "ts-morph";
import { shortened as cut } from "../../../plan/wording.js";
import { Halt } from "../../outcome.js";

export type FunctionNode = ts.FunctionLikeDeclaration & { readonly body: ts.ConciseBody };

const SHOWN_CHARACTERS = 100;

export function parse(path: string, text: string): ts.SourceFile {
  try {
    return ts.createSourceFile(path, text.replaceAll("\r\n", "\n"), ts.ScriptTarget.Latest, true);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const message =
      "It is nested too deeply for TypeScript's parser. If it is generated, have git ignore it.";
    throw new Halt("invalid", "a file cannot be read", [{ severity: "error", file: path, message }]);
  }
}

export function lineOf(node: ts.Node): number {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

export function childrenOf(node: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  node.forEachChild((child) => void children.push(child));
  return children;
}

/** The node and all below it, in the order written. It keeps its own stack, as generated code can be very deep. */
export function* descendants(
  root: ts.Node,
  enters: (node: ts.Node) => boolean = () => true,
): Generator<ts.Node> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    if (enters(node)) for (const child of childrenOf(node).reverse()) stack.push(child);
  }
}

export function contains(root: ts.Node, test: (node: ts.Node) => boolean): boolean {
  for (const node of descendants(root)) if (test(node)) return true;
  return false;
}

/** Without what leaves the value as it is: brackets, casts and `await`. */
export function bare(node: ts.Node): ts.Node {
  const isWrapper =
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isAwaitExpression(node);
  return isWrapper ? bare(node.expression) : node;
}

export function isFunction(node: ts.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && "body" in node && node.body !== undefined;
}

export function nameOf(name: ts.Node | undefined): string | undefined {
  if (!name) return undefined;
  return ts.isMemberName(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name)
    ? name.text
    : undefined;
}

/** A primitive that is written out, in one spelling. */
export function literalOf(node: ts.Node): string | undefined {
  if (ts.isStringLiteralLike(node)) return JSON.stringify(node.text);
  if (ts.isLiteralExpression(node)) return node.text;
  if (ts.isIdentifier(node))
    return ["undefined", "NaN", "Infinity"].includes(node.text) ? node.text : undefined;
  if (
    ts.isPrefixUnaryExpression(node) &&
    node.operator === ts.SyntaxKind.MinusToken &&
    ts.isNumericLiteral(node.operand)
  )
    return `-${node.operand.text}`;
  const { TrueKeyword, FalseKeyword, NullKeyword } = ts.SyntaxKind;
  return [TrueKeyword, FalseKeyword, NullKeyword].includes(node.kind)
    ? ts.tokenToString(node.kind)
    : undefined;
}

export function shortened(text: string, most = SHOWN_CHARACTERS): string {
  return cut(text.replace(/\s+/g, " ").trim(), most);
}

export interface Link {
  readonly name: string;
  /** What it was called with. A tagged template counts as one argument. */
  readonly calls: (readonly ts.Expression[])[];
}

/** `a.b(x).c` as its names in order. Empty unless it starts with a name or `this`. */
export function chainOf(expression: ts.Node): Link[] {
  const links: Link[] = [];
  let calls: Link["calls"] = [];
  for (let node = bare(expression); ;) {
    if (ts.isCallExpression(node) || ts.isTaggedTemplateExpression(node)) {
      calls.unshift(ts.isCallExpression(node) ? node.arguments : [node.template]);
      node = bare(ts.isCallExpression(node) ? node.expression : node.tag);
    } else if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
      links.unshift({
        name: nameOf(ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression) ?? "",
        calls,
      });
      calls = [];
      node = bare(node.expression);
    } else {
      const name =
        node.kind === ts.SyntaxKind.ThisKeyword ? "this" : ts.isIdentifier(node) ? node.text : undefined;
      return name === undefined ? [] : [{ name, calls }, ...links];
    }
  }
}

/** JSON with comments, as `tsconfig.json` has it. What cannot be read is empty. */
export function jsonOf(text: string | undefined): Record<string, unknown> {
  return recordOf(ts.parseConfigFileTextToJson("file.json", text ?? "").config);
}

export function recordOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Every string in a JSON value. */
export function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(recordOf(value)).flatMap(stringsIn);
}
