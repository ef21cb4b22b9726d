/** Reads the sentences of `properties`. */
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toWords, type ValueRecord } from "../../plan/value.js";
import { attempt, isRequirementId, type Problem, quoted, refuse } from "../../waveform/index.js";
import { Halt, invalidCall } from "../outcome.js";
import type { Probe, Vocabulary } from "../search/rig.js";
import { ConditionReader } from "./conditions.js";
import { ALWAYS, leavesOf, not, type Property, type PropertySet, type Rule } from "./property.js";
import { readSpan } from "./spans.js";
import { Words } from "./words.js";

const MAX_PROPERTIES = 1000;
const MAX_LENGTH = 10_000;
const FORMS = `"never A and B", "always A", "while A, B", "after A, B within 2 scans" or "A only after B for 100 ms"`;

export interface Mistake extends Problem {
  readonly written: string;
}

/** Halts with the mistake of every invalid property. */
export function loadProperties(args: ValueRecord, vocabulary: Vocabulary): PropertySet {
  const written = toWords(args["properties"] ?? []);
  if (written.length === 0) throw invalidCall("There are no properties, so nothing would be checked.");
  const { mistakes, ...set } = readProperties(written, vocabulary);
  if (mistakes.length > 0)
    throw new Halt(
      "invalid",
      `${mistakes.length} of ${countedProperties(written.length)} invalid`,
      mistakes.map(toFinding),
    );
  return set;
}

export function countedProperties(count: number): string {
  return counted(count, "property").replace(/ys$/, "ies");
}

export function readProperties(
  all: readonly string[],
  vocabulary: Vocabulary,
): PropertySet & { mistakes: Mistake[] } {
  if (all.length > MAX_PROPERTIES)
    throw invalidCall(`There may be ${countedProperties(MAX_PROPERTIES)} at most.`);
  const probes: Probe[] = [];
  const properties: Property[] = [];
  const mistakes: Mistake[] = [];
  for (const written of new Set(all.map(oneLine))) {
    const read = attempt(() => readProperty(written, vocabulary, probes));
    if (read.ok) properties.push(read.value);
    else mistakes.push({ written, ...read.problem });
  }
  return { properties, probes, mistakes };
}

export function oneLine(text: string): string {
  return text.replace(/'[^']*'|\s+/g, (match) => (match.startsWith("'") ? match : " ")).trim();
}

/** The requirements that stand before a colon, and the offset at which the rule starts. */
export function idsIn(written: string): { ids: string[]; start: number } {
  // A colon also stands in `data[7:0]` and in a time of day.
  const [label, names = ""] = /^([^:'[]*):(?!\d)/.exec(written) ?? [];
  const ids = names.split(/[,;]/).map((id) => id.trim());
  return label !== undefined && ids.every(isRequirementId)
    ? { ids, start: label.length }
    : { ids: [], start: 0 };
}

function toFinding({ written, column, message }: Mistake): Finding {
  return {
    severity: "error",
    rule: "invalid-property",
    message: `In the property ${quoted(written)}: ${message}`,
    detail: written.length > MAX_LENGTH ? undefined : `${written}\n${"^".padStart(column)}`,
  };
}

function readProperty(written: string, vocabulary: Vocabulary, probes: Probe[]): Property {
  if (written.length > MAX_LENGTH)
    refuse({ line: 1, column: 1 }, `A property may have ${counted(MAX_LENGTH, "character")} at most.`);
  const { ids, start } = idsIn(written);
  const words = new Words(written, start);
  const conditions = new ConditionReader(words, vocabulary, probes);
  const rule = readRule(words, conditions, vocabulary);
  const excuse = words.take("unless", ", unless") && conditions.read().condition;
  if (words.next.text !== "") words.expected('"and", "or", "unless" or the end');
  const named = [rule.trigger, rule.demand, excuse ?? ALWAYS]
    .flatMap(leavesOf)
    .flatMap((leaf) =>
      "other" in leaf && "probe" in leaf.other ? [leaf.probe, leaf.other.probe] : leaf.probe,
    );
  return { ...rule, excuse, written, ids, text: written.slice(start).trim(), probes: [...new Set(named)] };
}

function readRule(words: Words, conditions: ConditionReader, vocabulary: Vocabulary): Rule {
  const atOnce = { window: "within", steps: 0 } as const;
  if (words.take("always"))
    return { ...atOnce, trigger: ALWAYS, demand: conditions.read().condition, occasions: [] };
  if (words.take("never both", "never")) {
    const banned = conditions.read();
    words.take("together", "at once", "at the same time");
    const demand = not(banned.condition);
    if (!words.take("for more than", "for longer than"))
      return { ...atOnce, trigger: ALWAYS, demand, occasions: banned.parts };
    const steps = readSpan(words, vocabulary, "down");
    return { window: "within", steps, trigger: banned.condition, demand, occasions: [banned] };
  }

  const start = words.next;
  const opening = words.take("after", "whenever", "when", "while", "if");
  if (!opening && !/\bonly\b/i.test(words.rest)) refuse(start, `A property reads like ${FORMS}.`);
  const occasion = conditions.read();
  const triggered = { trigger: occasion.condition, occasions: [occasion] };
  if (!opening) {
    const order = words.take("only after", "only while", "only when", "only if");
    if (!order) words.expected('"only after" or "only while"');
    const { condition: demand } = conditions.read();
    if (order !== "only after") return { ...atOnce, ...triggered, demand };
    if (!words.take("for at least", "for")) words.expected('"for" and a time, or else "only while"');
    return { ...triggered, demand, window: "since", steps: readSpan(words, vocabulary, "up") };
  }

  if (!words.take(", then", ",", "then")) words.expected('"," and what must follow');
  const { condition: demand } = conditions.read();
  if (words.take("within"))
    return { ...triggered, demand, window: "within", steps: readSpan(words, vocabulary, "down") };
  if (words.take("for at least", "for"))
    return {
      ...triggered,
      demand,
      window: "during",
      steps: Math.max(readSpan(words, vocabulary, "up") - 1, 0),
    };
  if (opening === "after") words.expected('"within" or "for", and a time');
  return { ...atOnce, ...triggered, demand };
}
