import { ts } from "ts-morph";
import { bare, chainOf, descendants, isFunction, literalOf, nameOf, type Link } from "../syntax.js";

/** A call that declares a test or a suite, in the manner of Vitest, Jest, Mocha, Playwright, AVA or `node:test`. */
export interface TestCall {
  readonly isSuite: boolean;
  readonly title: ts.Expression;
  readonly body: ts.Expression | undefined;
  /** The word that keeps it from running or from counting, such as `skip`. */
  readonly skip: string | undefined;
  readonly isOnly: boolean;
  /** With `each`, a row's cells are the body's arguments; with `for`, the row is. */
  readonly table?: { readonly rows: ts.Expression; readonly isSpread: boolean };
}

const NAME = /^([xf]?)(it|test|specify|describe|suite|context)$/;
const SUITES = ["describe", "suite", "context"];
const SKIPS = ["skip", "todo", "fixme", "fails", "failing", "fail", "ignore"];
const CONDITIONS = ["skipIf", "runIf", "todoIf", "if"];
const MODIFIERS = [
  ...SKIPS,
  ...CONDITIONS,
  ...SUITES,
  "only",
  "each",
  "for",
  "concurrent",
  "sequential",
  "serial",
  "parallel",
  "shuffle",
  "extend",
  "prop",
];

export function isConditional(skip: string): boolean {
  return CONDITIONS.includes(skip) || skip.endsWith(" on a condition");
}

/** Recognises one file's tests, also under the names that it gives `test`. */
export class TestCalls {
  private readonly aliases = new Map<string, string[]>();

  constructor(source: ts.SourceFile) {
    for (const node of descendants(source)) {
      if (ts.isImportSpecifier(node) && NAME.test(nameOf(node.propertyName) ?? ""))
        this.aliases.set(node.name.text, [nameOf(node.propertyName) ?? ""]);
      if (!ts.isVariableDeclaration(node) || !node.initializer || !ts.isIdentifier(node.name)) continue;
      const words = this.wordsFor(node.initializer);
      if (words && !(ts.isCallExpression(node.initializer) && words.length === 1))
        this.aliases.set(node.name.text, words);
    }
  }

  /** `ready ? test : test.skip` is a test that is skipped on a condition. */
  private wordsFor(expression: ts.Expression): string[] | undefined {
    const value = bare(expression);
    if (!ts.isConditionalExpression(value)) return this.wordsOf(chainOf(value));
    const options = [value.whenTrue, value.whenFalse].map((each) => this.wordsFor(each));
    const words = options.find((each) => each !== undefined);
    const maySkip = options.some((each) => !each || each.some((word) => SKIPS.includes(word)));
    return words && maySkip ? [words[0] ?? "", "skipIf"] : words;
  }

  of(node: ts.Node): TestCall | undefined {
    if (!ts.isCallExpression(node)) return undefined;
    const chain = chainOf(node.expression);
    const [title, ...rest] = node.arguments;
    const last = chain.at(-1);
    const words =
      this.wordsFor(node.expression) ??
      (last?.name === "test" && rest.some(isFunction) ? ["test"] : undefined);
    const awaitsArguments =
      last?.calls.length === 0 && ["each", "for", "extend", "prop", ...CONDITIONS].includes(last.name);
    if (!words || !title || awaitsArguments) return undefined;
    const body = isFunction(title)
      ? title
      : (rest.find(isFunction) ??
        rest.find((each) => !ts.isObjectLiteralExpression(each) && literalOf(each) === undefined));
    if (!body && !ts.isStringLiteralLike(title) && !ts.isTemplateExpression(title)) return undefined;
    const [, prefix, name = ""] = NAME.exec(words[0] ?? "") ?? [];
    const all = [
      ...words,
      ...node.arguments.flatMap(optionsOf),
      ...(prefix === "x" ? ["skip"] : prefix === "f" ? ["only"] : []),
    ];
    const table = chain.find((link) => link.name === "each" || link.name === "for");
    const rows = table?.calls[0]?.[0];
    const isAlways = chain.some(
      ({ name: word, calls }) =>
        CONDITIONS.includes(word) && calls[0]?.[0] && literalOf(calls[0][0]) !== undefined,
    );
    const skip =
      all.find((word) => SKIPS.includes(word) || isConditional(word)) ?? (body ? undefined : "todo");
    return {
      isSuite: [name, ...words].some((word) => SUITES.includes(word)),
      title,
      body,
      skip: skip && isAlways ? "skip" : skip,
      isOnly: all.includes("only"),
      table: rows && { rows, isSpread: table.name === "each" },
    };
  }

  private wordsOf([first, ...rest]: readonly Link[]): string[] | undefined {
    const start =
      first && (this.aliases.get(first.name) ?? (NAME.test(first.name) ? [first.name] : undefined));
    const words = rest.map(({ name }) => name);
    return start && words.every((word) => MODIFIERS.includes(word)) ? [...start, ...words] : undefined;
  }
}

function optionsOf(argument: ts.Expression): string[] {
  return (ts.isObjectLiteralExpression(argument) ? [...argument.properties] : []).flatMap((property) => {
    const name = nameOf(property.name) ?? "";
    const value = ts.isPropertyAssignment(property) ? literalOf(property.initializer) : undefined;
    if (![...SKIPS, "only"].includes(name) || value === "false") return [];
    return [value === undefined && name !== "only" ? `${name} on a condition` : name];
  });
}

/** A call such as `t.skip()` or `this.skip()`, with which a test gives up while it runs. */
export function runtimeSkipOf(node: ts.Node, body: ts.Node): string | undefined {
  if (
    !ts.isCallExpression(node) ||
    (!ts.isExpressionStatement(node.parent) && !ts.isReturnStatement(node.parent) && node.parent !== body)
  )
    return undefined;
  const names = chainOf(node.expression).map(({ name }) => name);
  const word = names.at(-1) ?? "";
  if (!["skip", "todo", "fixme", "pending"].includes(word) || node.arguments.some(isFunction))
    return undefined;
  const parameters = isFunction(body)
    ? body.parameters.flatMap((each) => [...descendants(each.name)].map(nameOf))
    : [];
  if (names.length > 2 || !["this", "test", "pending", ...parameters].includes(names[0])) return undefined;
  const [first] = node.arguments;
  const isPlain =
    (node.parent === body || node.parent.parent.parent === body) &&
    (!first || literalOf(first) !== undefined);
  return isPlain ? word : `${word} on a condition`;
}
