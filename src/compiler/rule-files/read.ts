import type { Policy } from "../../plan/plan.js";
import type { SourceFile, Span } from "../source.js";
import { fieldOf, placeOf, type Datum, type Problems } from "./datum.js";
import { readEntry, type Entry } from "./entries.js";
import { identifier } from "./names.js";
import type { Norm } from "./norms.js";
import { anything, list, prose, table, text, valuesOf } from "./shapes.js";
import { readYaml } from "./yaml.js";

/** The rules of one document. It is a policy of its own, since each policy's `allow` rules narrow by themselves. */
export interface RuleSet {
  readonly file: SourceFile;
  readonly name: string;
  readonly description: string | undefined;
  /** Those that are enabled. */
  readonly entries: readonly Entry[];
}

export interface Rules {
  readonly policies: readonly Policy[];
  /** Each has a `guide` among the policies. */
  readonly norms: readonly Norm[];
}

const DOCUMENT = table({ name: text, description: prose, version: prose, rules: list(anything) }, ["rules"]);

export function isRuleFile(path: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(path);
}

/** Reads files of either shape. An id may occur only once among them. */
export function readRuleSets(files: readonly SourceFile[], problems: Problems): RuleSet[] {
  const ids = new Map<string, Span>();
  const sets = files.flatMap((file) => {
    const documents = readYaml(file, problems);
    if (documents?.length === 0)
      problems.warn(file.span(0, 0), "This file holds no rules", "Write `rules: []` if none is meant.");
    return documents?.flatMap((document) => readSet(document, ids, problems)) ?? [];
  });
  explainAllowRules(sets, problems);
  return sets;
}

export function rulesOf(sets: readonly RuleSet[]): Rules {
  return {
    policies: sets.map(({ name, entries }) => ({ name, rules: entries.map(({ rule }) => rule) })),
    norms: sets.flatMap(({ entries }) => entries.flatMap(({ norm }) => norm ?? [])),
  };
}

/** A plan does not know where it will run. */
export function warnOfWorktreeNorms(sets: readonly RuleSet[], problems: Problems): void {
  for (const { id, norm, rule } of sets.flatMap(({ entries }) => entries)) {
    if (norm && rule.worktree !== undefined)
      problems.warn(
        id.span,
        `The norm \`${id.value}\` is checked in every run, not only in work trees`,
        "Move it to `.trellis/worktree.yaml`, or remove its `scope`.",
      );
  }
}

function readSet(document: Datum, ids: Map<string, Span>, problems: Problems): RuleSet[] {
  const fields = DOCUMENT(document, "A rule file", problems);
  if (!fields) return [];
  const entries = valuesOf(fields.rules).flatMap((datum) => {
    const id = fieldOf(datum, "id");
    if (id?.kind === "scalar") {
      const first = ids.get(id.text.trim());
      if (first) problems.repeated(`The id \`${id.text}\``, id.span, first);
      else ids.set(id.text.trim(), id.span);
    }
    const entry = readEntry(datum, problems);
    if (entry?.enabled === false)
      problems.note(entry.id.span, `\`${entry.id.value}\` is not enabled, so it is left out`);
    return entry?.enabled ? [entry] : [];
  });
  const { file } = document.span;
  const name = identifier(fields.name?.value ?? file.path.replace(/^.*\/|\.\w+$/g, ""), "rules");
  return [{ file, name, description: fields.description?.value || undefined, entries }];
}

function explainAllowRules(sets: readonly RuleSet[], problems: Problems): void {
  let narrowing: Span | undefined;
  for (const { entries } of sets) {
    const allowing = entries.filter(({ rule }) => rule.effect === "allow");
    for (const { id } of allowing.filter(({ rule }) => !rule.match.write))
      problems.note(
        id.span,
        `\`${id.value}\` forbids nothing else: reads and commands are allowed unless a rule denies them`,
      );
    const span = allowing.find(({ rule }) => rule.match.write)?.id.span;
    if (span && narrowing)
      problems.warn(
        span,
        `A write must be allowed both by this policy and by the one at ${placeOf(narrowing)}`,
        "To allow what either allows, put their `allow` rules in one file.",
      );
    else if (span) problems.note(span, "This policy allows some writes, so every other write is denied");
    narrowing ??= span;
  }
}
