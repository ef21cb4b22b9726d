/** Reads the sentences of `properties`. */
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toWords, type ValueRecord } from "../../plan/value.js";
import { attempt, isRequirementId, type Problem, quoted, refuse } from "../../waveform/index.js";
import { Halt, invalidCall } from "../outcome.js";
import type { Probe, Vocabulary } from "../search/rig.js";
import { ConditionReader } from "./conditions.js";
import { ALWAYS, leavesOf, type Property, type PropertySet } from "./property.js";
import { readRule, refuseOtherTenses } from "./rules.js";
import { Words } from "./words.js";

const MAX_PROPERTIES = 1000;
const MAX_LENGTH = 10_000;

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
  refuseOtherTenses(rule, conditions);
  const named = [rule.trigger, rule.demand, excuse ?? ALWAYS]
    .flatMap(leavesOf)
    .flatMap((leaf) =>
      "other" in leaf && "probe" in leaf.other ? [leaf.probe, leaf.other.probe] : leaf.probe,
    );
  return { ...rule, excuse, written, ids, text: written.slice(start).trim(), probes: [...new Set(named)] };
}
