import { ts } from "ts-morph";
import { bare, chainOf, contains, literalOf, type Link } from "../syntax.js";
import { isConstant, valueOf, type Meaning, type Scope } from "./scope.js";

/** How much an assertion pins down. */
export const Strength = { none: 0, vague: 1, partial: 2, exact: 3 } as const;

/** What an assertion claims, in terms that are the same for every library. */
export interface Claim {
  readonly subject: Meaning;
  readonly relation: string;
  readonly isNegated: boolean;
  readonly expected: Meaning;
  readonly strength: number;
  /** The matcher as written. */
  readonly matcher: string;
}

interface Parts {
  readonly subject: ts.Node | undefined;
  readonly matcher: string;
  readonly values: readonly ts.Node[];
  readonly modifiers: readonly string[];
}

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

const EQUALITIES = words(
  "toBe toEqual toStrictEqual equal equals eq eql strictEqual deepEqual deepStrictEqual is same strictSame",
);
const IMPLIED: Readonly<Record<string, string>> = {
  toBeNull: "null",
  toBeUndefined: "undefined",
  toBeNaN: "NaN",
  toBeTrue: "true",
  toBeFalse: "false",
  null: "null",
  undefined: "undefined",
  true: "true",
  false: "false",
  isTrue: "true",
  isFalse: "false",
  isNull: "null",
};
const SYNONYMS: Readonly<Record<string, string>> = {
  toThrow: "throws",
  toThrowError: "throws",
  throw: "throws",
  throwsAsync: "rejects",
  toMatch: "match",
  toBeTruthy: "ok",
  truthy: "ok",
  isOk: "ok",
  toContain: "include",
  includes: "include",
  contain: "include",
  toHaveLength: "length",
  lengthOf: "length",
  toBeInstanceOf: "instanceOf",
  instanceof: "instanceOf",
};
const VAGUE = words(
  "ok toBeDefined toBeFalsy falsy exist exists isDefined toBeTypeOf a an toHaveBeenCalled called hasAssertions",
);
const EXACT = /Called(?:\w*With|Times|Once)$|InlineSnapshot$|^toEqualTypeOf$|^toHave(?:Text|Value)$/;
const CONTEXT_MATCHERS = words(
  "is not true false truthy falsy deepEqual notDeepEqual like throws throwsAsync notThrows regex equal strictEqual same ok notOk match snapshot",
);
const ASSERT_FUNCTIONS = words(
  "ok equal strictEqual deepEqual deepStrictEqual notEqual notStrictEqual notDeepEqual throws rejects doesNotThrow",
);
const ROOTS = words("expect expectTypeOf assertType");

/** `imported` gives the name that a local one has in an assertion library, if it is from one. */
export function claimOf(
  node: ts.Node,
  scope: Scope,
  imported: (name: string) => string | undefined,
): Claim | undefined {
  const [first, ...rest] = chainOf(node);
  if (!first) return undefined;
  const parts = partsOf(
    [{ ...first, name: imported(first.name) ?? first.name }, ...rest],
    imported(first.name) !== undefined,
  );
  return parts && interpret(parts, scope);
}

function partsOf(chain: readonly Link[], isImported: boolean): Parts | undefined {
  const names = chain.map(({ name }) => name);
  const [root = "", matcher = ""] = [names[0], names.at(-1)];
  const call = chain.at(-1)?.calls[0];
  const start = names.findIndex((name) => ROOTS.has(name));
  const opening = chain.findIndex((link, position) => position >= start && link.calls.length > 0);
  if (start >= 0 && start < 2 && opening >= 0 && opening < chain.length - 1) {
    // A matcher of Jest's that is never called checks nothing; Chai's properties do.
    if (!call && !names.includes("to")) return undefined;
    return {
      subject: chain[opening]?.calls[0]?.[0],
      matcher,
      values: call ?? [],
      modifiers: names.slice(opening + 1, -1),
    };
  }
  if (!call) return undefined;
  if (root === "expect" && ["assertions", "hasAssertions", "fail", "unreachable"].includes(matcher))
    return { subject: undefined, matcher, values: matcher === "assertions" ? call : [], modifiers: [] };
  if (names.includes("should") && chain.length > 2)
    return { subject: undefined, matcher, values: call, modifiers: names };
  if (matcher === "expect" && chain.length > 2)
    return { subject: chain[1]?.calls[0]?.[0], matcher: "response", values: call, modifiers: [] };
  const isAssert =
    names.slice(0, 2).includes("assert") ||
    (root === "t" && chain.length === 2 && CONTEXT_MATCHERS.has(matcher)) ||
    (chain.length === 1 && isImported && ASSERT_FUNCTIONS.has(root));
  if (isAssert && root !== "console") return assertParts(matcher === "assert" ? "ok" : matcher, call);
  if (chain.length === 1 && /^(?:assert|expect)[A-Z]/.test(root) && root !== "expectTypeOf")
    return assertParts(
      root.replace(/^(?:assert|expect)(.)/, (_all, letter: string) => letter.toLowerCase()),
      call,
    );
  return undefined;
}

function assertParts(name: string, [subject, ...values]: readonly ts.Expression[]): Parts {
  const negation = /^(?:not|doesNot|isNot)(.?)(.*)/.exec(name);
  const matcher = negation ? `${negation[1]?.toLowerCase()}${negation[2]}` || "is" : name;
  const modifiers = negation ? ["not"] : [];
  const test = subject && bare(subject);
  if (matcher === "ok" && test && ts.isBinaryExpression(test) && /^===?$/.test(test.operatorToken.getText()))
    return { subject: test.left, matcher: "equal", values: [test.right], modifiers };
  // What follows the expected value is a message.
  const count =
    VAGUE.has(SYNONYMS[matcher] ?? matcher) || Object.hasOwn(IMPLIED, matcher)
      ? 0
      : EQUALITIES.has(matcher)
        ? 1
        : values.length;
  return {
    subject: matcher === "fail" ? undefined : subject,
    matcher,
    values: values.slice(0, count),
    modifiers,
  };
}

function interpret(parts: Parts, scope: Scope): Claim {
  const { matcher, modifiers, values } = parts;
  const implied = Object.hasOwn(IMPLIED, matcher) ? IMPLIED[matcher] : undefined;
  const named =
    EQUALITIES.has(matcher) || implied
      ? "equal"
      : Object.hasOwn(SYNONYMS, matcher)
        ? SYNONYMS[matcher]
        : undefined;
  const meanings = implied
    ? [{ key: implied, literals: new Set([implied]) }]
    : values.map((value) => scope.meaningOf(value));
  const subject = parts.subject ? scope.meaningOf(parts.subject) : { key: "", literals: new Set<string>() };
  const relation = named ?? matcher.replace(/^toBeCalled/, "toHaveBeenCalled");
  const claim = {
    subject: relation === "length" ? { ...subject, key: `.length(${subject.key})` } : subject,
    relation:
      relation === "length"
        ? "equal"
        : relation === "throws" && modifiers.includes("rejects")
          ? "rejects"
          : relation,
    isNegated: modifiers.includes("not"),
    expected: {
      key: meanings.map(({ key }) => key).join(),
      literals: new Set(meanings.flatMap(({ literals }) => [...literals])),
    },
    matcher,
  };
  return {
    ...claim,
    strength: cannotFail(claim, parts, scope) ? Strength.none : strengthOf(claim, parts, scope),
  };
}

type Bare = Omit<Claim, "strength">;

function cannotFail({ subject, expected, relation, isNegated }: Bare, parts: Parts, scope: Scope): boolean {
  if (!parts.subject || /Type|^type$/.test(parts.matcher)) return false;
  const node = bare(parts.subject);
  const isSelf = relation === "equal" && subject.key === expected.key;
  // Two calls may give two values, and to compare them is a fair test.
  if (
    isSelf &&
    !isNegated &&
    parts.values.every((value) => value.getText() === node.getText()) &&
    !contains(node, ts.isCallLikeExpression)
  )
    return true;
  if (
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind === ts.SyntaxKind.BarBarToken &&
    literalOf(node.right) === "true"
  )
    return true;
  if (relation === "toBeGreaterThanOrEqual" && expected.key === "0" && subject.key.startsWith(".length("))
    return true;
  if (![parts.subject, ...parts.values].every((each) => isConstant({ node: each, scope }))) return false;
  // `expect(true).toBe(false)` and `assert(false)` mark a place that must not be reached.
  const literal = literalOf(valueOf({ node, scope }).node);
  if (literal === undefined) return true;
  return relation === "equal"
    ? isSelf !== isNegated
    : !(relation === "ok" && ["false", "0", "null"].includes(literal));
}

function strengthOf({ subject, relation, isNegated, expected }: Bare, parts: Parts, scope: Scope): number {
  if (relation === "throws" || relation === "rejects")
    return isNegated || expected.key === ""
      ? Strength.vague
      : expected.key === "Error"
        ? Strength.vague
        : Strength.partial;
  if (isNegated)
    return relation === "toHaveBeenCalled"
      ? Strength.exact
      : relation === "equal" || VAGUE.has(relation)
        ? Strength.vague
        : Strength.partial;
  if (VAGUE.has(relation)) return Strength.vague;
  if (relation !== "equal" && !EXACT.test(relation)) return Strength.partial;
  const values = parts.values.map((node) => valueOf({ node, scope }).node);
  const wildcard = (node: ts.Node): string =>
    ts.isCallExpression(node) && chainOf(node)[0]?.name === "expect" ? (chainOf(node)[1]?.name ?? "") : "";
  const written = parts.subject && bare(parts.subject);
  if (written && ts.isTypeOfExpression(written)) return Strength.vague;
  if (written && ts.isBinaryExpression(written) && /^(?:[<>]=?|!==?)$/.test(written.operatorToken.getText()))
    return Strength.partial;
  if (values.length === 1 && values.some((node) => wildcard(node).startsWith("any"))) return Strength.vague;
  return subject.key.startsWith(".length(") ||
    values.some((value) => contains(value, (node) => wildcard(node) !== ""))
    ? Strength.partial
    : Strength.exact;
}
