import type { Policy, Rule } from "../../plan/plan.js";
import { covers } from "../../plan/globs.js";
import type { DiskView } from "../disk-view.js";
import type { Rails, Ruling } from "../rails.js";
import type { Repeats } from "../repeats.js";
import { ALLOWED, inDoubt, objection, stronger, type Objection } from "../rulings.js";

export interface NamedRule extends Rule {
  /** As `policy.rule`. */
  readonly id: string;
}

export interface Match {
  readonly pattern: string;
  /** It would match for some values of what cannot be known. */
  readonly isUnsure?: boolean;
}

export interface Subject {
  /** As in "writing `a.txt`". */
  describe(): string;
  /** What makes two acts the same, for `repeats`. */
  mark(): string;
  match(rule: Rule): Match | undefined;
}

const ADVICE = {
  deny: "Do the task without it, or ask a person to do it",
  ask: "Wait for the answer, or go on without it",
  warn: "Make sure that the task needs it",
} as const;

const named = new WeakMap<Policy, readonly NamedRule[]>();

/** The rules that hold for one call. They are sorted by name, so that their order changes no message. */
export class Hearing {
  readonly marks: string[] = [];
  /** For each policy that has any, its `allow` rules. */
  readonly allowLists: readonly (readonly NamedRule[])[];
  readonly objectors: readonly NamedRule[];

  constructor(
    readonly rails: Rails,
    private readonly repeats: Repeats,
    /** Left out where a change is judged afterwards. */
    readonly disk?: DiskView,
  ) {
    const holds = ({ worktree }: Rule): boolean =>
      worktree === undefined || (rails.worktree !== undefined && covers(worktree, rails.worktree.name));
    const policies = rails.policies.map((policy) => rulesOf(policy).filter(holds));
    this.allowLists = policies
      .map((rules) => rules.filter(({ effect }) => effect === "allow"))
      .filter((rules) => rules.length > 0)
      .sort((a, b) => byName(a[0], b[0]));
    this.objectors = policies
      .flat()
      .filter(({ effect }) => effect !== "allow" && effect !== "guide")
      .sort(byName);
  }

  mark(mark: string): void {
    if (this.marks.at(-1) !== mark) this.marks.push(mark);
  }

  /** The strongest `deny`, `ask` or `warn` rule that matches. */
  rule(subject: Subject): Ruling {
    let ruling = ALLOWED;
    for (const rule of this.objectors) {
      const match = subject.match(rule);
      if (!match) continue;
      if (rule.repeats !== undefined) {
        if (match.isUnsure) continue;
        this.mark(subject.mark());
        if (this.repeats.countOf(subject.mark()) < rule.repeats) continue;
      }
      ruling = stronger(ruling, objectionOf(rule, subject.describe(), match));
    }
    return ruling;
  }
}

function objectionOf(rule: NamedRule, what: string, { pattern, isUnsure }: Match): Ruling {
  const effect = rule.effect as Objection;
  if (isUnsure) {
    const advice = `Spell it out, so that it can be judged. ${rule.message ?? ""}`;
    return objection(inDoubt(effect), rule.id, `${what}, which may match \`${pattern}\``, advice);
  }
  if (rule.repeats === undefined)
    return objection(
      effect,
      rule.id,
      `${what}, which matches \`${pattern}\``,
      rule.message ?? ADVICE[effect],
    );
  const often = rule.repeats === 1 ? "once" : `${rule.repeats} times`;
  const advice = rule.message ?? "Use what you have, or try another way";
  return objection(effect, rule.id, `${what} more than ${often}`, advice);
}

function rulesOf(policy: Policy): readonly NamedRule[] {
  let rules = named.get(policy);
  if (!rules) {
    rules = policy.rules.map((rule) => ({ ...rule, id: `${policy.name}.${rule.name}` })).sort(byName);
    named.set(policy, rules);
  }
  return rules;
}

function byName(a: NamedRule | undefined, b: NamedRule | undefined): number {
  const [first, second] = [a?.id ?? "", b?.id ?? ""];
  return first < second ? -1 : Number(first > second);
}

/** Reads each list of patterns once. */
export function cached<Pattern>(
  read: (text: string) => Pattern,
): (texts: readonly string[] | undefined) => readonly Pattern[] {
  const lists = new WeakMap<readonly string[], readonly Pattern[]>();
  return (texts) => {
    if (!texts) return [];
    let patterns = lists.get(texts);
    if (!patterns) lists.set(texts, (patterns = texts.map(read)));
    return patterns;
  };
}

/** The first pattern of a list that matches, unless one that starts with `!` does. */
export function firstMatch<Pattern extends { readonly isExclusion: boolean }>(
  patterns: readonly Pattern[],
  matches: (pattern: Pattern) => boolean,
): Pattern | undefined {
  const found = patterns.find((pattern) => !pattern.isExclusion && matches(pattern));
  return found && !patterns.some((pattern) => pattern.isExclusion && matches(pattern)) ? found : undefined;
}
