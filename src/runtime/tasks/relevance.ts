/** Picks the few rules that matter most to a task. */
import { MATCHERS, type Policy, type Rule } from "../../plan/plan.js";
import { covers, isExclusion, mayOverlap } from "../files/globs.js";

export interface Subject {
  /** The task, with the last failure. */
  readonly text: string;
  /** Globs of what it may write; if left out, anything. */
  readonly writes?: readonly string[];
  readonly worktree?: string;
}

export interface NamedRule extends Rule {
  /** `policy.rule` */
  readonly id: string;
}

/** A rule that was just broken comes first. Then a path counts most, then a tag, then words; priority adds to any. */
const WEIGHTS = { broken: 1000, path: 30, pathInDoubt: 5, otherPath: -30, tag: 20, word: 3, priority: 1 };
const MOST_WORDS = 5;
const COMMON = new Set(
  "a an the and or for not no with that this is are be in on of to by as at it its from into only all any use when".split(
    " ",
  ),
);

/** The most relevant first; rules of equal weight stay in their order. */
export function rankRules(policies: readonly Policy[], subject: Subject): NamedRule[] {
  const words = wordsOf([subject.text, ...(subject.writes ?? [])].join(" "));
  return policies
    .flatMap(({ name, rules }) => rules.map((rule) => ({ ...rule, id: `${name}.${rule.name}` })))
    .filter(
      ({ worktree }) =>
        worktree === undefined || (subject.worktree !== undefined && covers(worktree, subject.worktree)),
    )
    .map((rule) => ({ rule, weight: weightOf(rule, subject, words) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ rule }) => rule);
}

function weightOf(rule: NamedRule, subject: Subject, words: ReadonlySet<string>): number {
  const { id, name, message = "", match, tags = [], priority = 0 } = rule;
  const said = wordsOf([name, message, ...MATCHERS.flatMap((matcher) => match[matcher] ?? [])].join(" "));
  const shared = [...said].filter((word) => word.length > 1 && words.has(word)).length;
  const tagged = tags.map(wordsOf).filter((tag) => tag.size > 0 && [...tag].every((word) => words.has(word)));
  return (
    (subject.text.includes(id) ? WEIGHTS.broken : 0) +
    pathWeight(rule, subject) +
    tagged.length * WEIGHTS.tag +
    Math.min(shared, MOST_WORDS) * WEIGHTS.word +
    priority * WEIGHTS.priority
  );
}

function pathWeight({ match }: Rule, { writes }: Subject): number {
  const globs = [match.write, match.delete, match.read]
    .flatMap((each) => each ?? [])
    .filter((glob) => !isExclusion(glob));
  if (globs.length === 0 || !writes) return 0;
  const met = globs.filter((glob) =>
    writes.some((written) => !isExclusion(written) && mayOverlap(glob, written)),
  );
  if (met.length === 0) return WEIGHTS.otherPath;
  // A glob that starts with a wildcard meets any other.
  return met.every((glob) => glob.startsWith("*") && !writes.some((written) => covers(glob, written)))
    ? WEIGHTS.pathInDoubt
    : WEIGHTS.path;
}

/** Chinese has no spaces, so the segmenter finds its words. A plural counts as its singular. */
function wordsOf(text: string): Set<string> {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})|[_.]/gu, " ").toLowerCase();
  // The segmenter copies its whole input for each word, so it gets short pieces.
  const words = [...new Set(spaced.match(/[\p{L}\p{M}\p{N}]{1,200}/gu))]
    .flatMap((piece) => (/^\w+$/.test(piece) ? piece : segmentsOf(piece)))
    .filter((word) => !COMMON.has(word));
  return new Set(words.map((word) => word.replace(/(?<=\w{3})s$/, "")));
}

function segmentsOf(text: string): string[] {
  return Array.from(
    new Intl.Segmenter("en", { granularity: "word" }).segment(text),
    ({ segment }) => segment,
  );
}
