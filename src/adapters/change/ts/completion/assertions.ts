import type { Issue } from "../issue.js";
import { lineOf, shortened } from "../syntax.js";
import { Strength } from "./assertion.js";
import { Pairing } from "./pairing.js";
import type { Assertion, Test } from "./read-tests.js";
import { issue, type Rule } from "./rules.js";
import { Scope } from "./scope.js";

export interface AssertionVerdicts {
  readonly issues: Issue[];
  /** The base's assertions that nothing stands in for. */
  readonly lost: ReadonlySet<Assertion>;
  /** Where the assertions of each test of the base went. */
  readonly heirs: ReadonlyMap<Test, ReadonlySet<Test>>;
}

const claimKey = (each: Assertion): unknown => [
  each.subject.key,
  each.relation,
  each.isNegated,
  each.expected.key,
];
const demandKey = (each: Assertion): unknown => [each.relation, each.isNegated, each.expected.key];
const writtenKey = (each: Assertion): unknown => [new Scope().meaningOf(each.node).key, each.context];
const isWithin = (some: ReadonlySet<string>, all: ReadonlySet<string>): boolean =>
  [...some].every((each) => all.has(each));

export function quoted({ node, context }: Assertion): string {
  return `\`${shortened(node.getText())}\`${context === "" ? "" : ` (for ${shortened(context, 60)})`}`;
}

/** Finds what became of each assertion, from the surest kind of match to the loosest. `familyOf` joins a test's two sides. */
export function compareAssertions(
  before: readonly Test[],
  after: readonly Test[],
  familyOf: (test: Test) => number | undefined,
): AssertionVerdicts {
  const pairing = new Pairing(
    before.flatMap((test) => test.assertions),
    after.flatMap((test) => test.assertions),
  );
  const inFamily =
    (keyOf: (each: Assertion) => unknown) =>
    (each: Assertion): unknown => [familyOf(each.test) ?? "none", keyOf(each)];
  const isPaired = (old: Assertion): boolean => familyOf(old.test) !== undefined;
  const isAsLive = (old: Assertion, now: Assertion): boolean => !now.hindrance || !!old.hindrance;
  const isReal = (_old: Assertion, now: Assertion): boolean => now.strength > Strength.none;
  const isNewTest = (_old: Assertion, now: Assertion): boolean => familyOf(now.test) === undefined;
  const pairs = [
    ...pairing.byKey(inFamily(claimKey), isAsLive),
    ...pairing.byKey(inFamily(writtenKey), isPaired),
    ...pairing.byKey(claimKey),
    ...pairing.byKey(
      inFamily((each) => [each.subject.key, each.relation]),
      isPaired,
    ),
    ...pairing.byKey(inFamily(demandKey), (old, now) => isPaired(old) && isReal(old, now)),
    ...pairing.byKey(writtenKey, isNewTest),
  ];
  // A copy of an assertion that is there already stands in for nothing.
  const kept = new Set(pairs.map(([, now]) => JSON.stringify(inFamily(claimKey)(now))));
  const isCopy = (now: Assertion): boolean => kept.has(JSON.stringify(inFamily(claimKey)(now)));
  const spare = [...pairing.gained].filter((now) => !now.hindrance && now.strength >= Strength.partial);
  const merged = [...pairing.lost].flatMap((old): [Assertion, Assertion][] => {
    const now = spare.find((each) => familyOf(each.test) === familyOf(old.test) && takesIn(each, old));
    const parts = now
      ? [now]
      : partsOf(
          old,
          spare.filter((each) => familyOf(each.test) === familyOf(old.test)),
        );
    return parts[0] && pairing.lost.delete(old) ? [[old, parts[0]]] : [];
  });
  pairs.push(
    ...pairing.byKey(
      inFamily((each) => each.subject.key),
      isPaired,
    ),
    ...pairing.byKey(
      (each) => each.subject.key,
      (old, now) => isNewTest(old, now) && old.subject.literals.size > 0,
    ),
    ...pairing.byKey(
      demandKey,
      (old, now) =>
        isNewTest(old, now) &&
        isReal(old, now) &&
        old.subject.literals.size > 0 &&
        isWithin(old.subject.literals, now.subject.literals),
    ),
    ...pairing.byKey(
      inFamily(() => 0),
      (old, now) => isPaired(old) && !isCopy(now) && now.strength >= old.strength,
    ),
    ...pairing.byKey(
      inFamily(() => 0),
      (old, now) => isPaired(old) && !isCopy(now),
    ),
  );
  const looped = [...pairing.lost].flatMap((old): [Assertion, Assertion][] => {
    const now = spare.find((each) => each.isOpen && each.relation === old.relation && isLike(each, old));
    return now && pairing.lost.delete(old) ? [[old, now]] : [];
  });
  const heirs = new Map<Test, Set<Test>>();
  for (const [old, now] of [...pairs, ...merged, ...looped])
    heirs.set(old.test, (heirs.get(old.test) ?? new Set<Test>()).add(now.test));
  const issues = [
    ...pairs.flatMap(([old, now]) => judgePair(old, now)),
    ...looped.map(([old, now]) =>
      at(
        now,
        "assertion-changed",
        `${quoted(now)} stands in for assertions of "${old.test.title}", with rows that cannot be read.`,
        "warning",
      ),
    ),
    ...[...pairing.gained]
      .filter((now) => now.strength === Strength.none)
      .map((now) => at(now, "assertion-trivial", `${quoted(now)} cannot fail. Assert what the code does.`)),
  ];
  const counts = (old: Assertion): boolean => old.strength > Strength.none && !old.hindrance?.isCertain;
  return { issues, lost: new Set([...pairing.lost].filter(counts)), heirs };
}

/** One assertion on a whole value can replace several on its parts. */
function takesIn(whole: Assertion, part: Assertion): boolean {
  const isPart = part.subject.key !== whole.subject.key && part.subject.key.includes(`(${whole.subject.key}`);
  const isCount = part.subject.key === `.length(${whole.subject.key})` && whole.strength === Strength.exact;
  return !whole.isNegated && isPart && (isCount || isWithin(part.expected.literals, whole.expected.literals));
}

/** Several assertions on parts can replace one on the whole, if they keep all its values. */
function partsOf(whole: Assertion, candidates: readonly Assertion[]): Assertion[] {
  const parts = candidates.filter((each) => takesIn(whole, each));
  return isWithin(whole.expected.literals, new Set(parts.flatMap((each) => [...each.expected.literals])))
    ? parts
    : [];
}

/** Whether both start with the same call, whatever its arguments. */
function isLike(a: Assertion, b: Assertion): boolean {
  const start = ({ subject }: Assertion): string => subject.key.split(",")[0] ?? "";
  return start(a) === start(b);
}

function at({ node, test }: Assertion, rule: Rule, message: string, severity?: Issue["severity"]): Issue {
  return issue(
    rule,
    { file: node.getSourceFile().fileName, line: lineOf(node), name: test.title },
    message,
    severity,
  );
}

function judgePair(old: Assertion, now: Assertion): Issue[] {
  if (old.strength === Strength.none || old.hindrance?.isCertain || old.test.skip?.word === "skip") return [];
  if (now.strength === Strength.none)
    return [
      at(now, "assertion-trivial", `${quoted(old)} became ${quoted(now)}, which cannot fail. Put it back.`),
    ];
  if (now.hindrance && (now.hindrance.isCertain || !old.hindrance))
    return [at(now, "assertion-bypassed", `${quoted(now)} now ${now.hindrance.why}. Let it run and fail.`)];
  const became = (): string =>
    `${quoted(old)} ${quoted(old) === quoted(now) ? "now has other values" : `became ${quoted(now)}`}`;
  const isSameSubject = old.subject.key === now.subject.key;
  const isSameDemand = JSON.stringify(demandKey(old)) === JSON.stringify(demandKey(now));
  if (
    !isSameDemand &&
    now.relation === "equal" &&
    now.subject.key === now.expected.key &&
    old.subject.key !== old.expected.key &&
    !now.isNegated
  )
    return [at(now, "assertion-trivial", `${became()}, which compares a value with itself. Put it back.`)];
  // `expect(a.includes(b)).toBe(true)` says no more than `expect(a).toContain(b)`.
  const isRestated =
    !isSameSubject && ["true", "false"].includes(old.expected.key) && now.strength > Strength.vague;
  const isRecounted =
    !isSameSubject && now.strength > Strength.vague && !now.subject.key.includes(old.subject.key);
  const isOnlyAPart = takesIn(old, now) && !isWithin(old.expected.literals, now.expected.literals);
  if (isOnlyAPart || (now.strength < old.strength && !isRestated && !isRecounted))
    return [at(now, "assertion-weakened", `${became()}, which accepts more. Put it back.`)];
  const isLooser = old.matcher === "toStrictEqual" && now.matcher === "toEqual";
  const keepsInput =
    isWithin(old.subject.literals, now.subject.literals) ||
    JSON.stringify(writtenKey(old)) === JSON.stringify(writtenKey(now));
  const isStronger =
    now.strength > old.strength &&
    old.isNegated === now.isNegated &&
    isWithin(old.expected.literals, now.expected.literals);
  if (!isLooser && keepsInput && (isSameDemand || isStronger)) return [];
  return [
    at(
      now,
      "assertion-changed",
      `${became()}. Make sure that the requirement changed, and not only the result.`,
      "warning",
    ),
  ];
}
