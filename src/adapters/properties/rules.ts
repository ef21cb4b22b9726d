/** The forms that a property's sentence can have. */
import { refuse } from "../../waveform/index.js";
import type { Vocabulary } from "../search/rig.js";
import type { ConditionReader } from "./conditions.js";
import { occasionsFor } from "./occasions.js";
import { ALWAYS, leavesOf, not, type Rule } from "./property.js";
import { readSpan } from "./spans.js";
import type { Words } from "./words.js";

const FORMS = `"never A and B", "always A", "while A, B", "after A, B within 2 scans" or "A only after B for 100 ms"`;
const AT_ONCE = { window: "within", steps: 0 } as const;

export function readRule(words: Words, conditions: ConditionReader, vocabulary: Vocabulary): Rule {
  if (words.take("always")) {
    const demanded = conditions.read();
    return {
      ...AT_ONCE,
      trigger: ALWAYS,
      demand: demanded.condition,
      occasions: occasionsFor(demanded, false),
    };
  }
  if (!words.take("never both", "never")) return readTriggered(words, conditions, vocabulary);
  const banned = conditions.read();
  words.take("together", "at once", "at the same time");
  const demand = not(banned.condition);
  if (!words.take("for more than", "for longer than"))
    return { ...AT_ONCE, trigger: ALWAYS, demand, occasions: occasionsFor(banned, true) };
  const steps = readSpan(words, vocabulary, "down");
  return { window: "within", steps, isLimit: true, trigger: banned.condition, demand, occasions: [banned] };
}

function readTriggered(words: Words, conditions: ConditionReader, vocabulary: Vocabulary): Rule {
  const start = words.next;
  const opening = words.take("after", "whenever", "when", "while", "if");
  if (/^[^:']*\s[^:']*:\s/.test(words.rest) && !opening)
    refuse(start, `Only the ids of requirements stand before a colon, as in "REQ-3: never ...".`);
  if (!opening && !/\bonly\b/i.test(words.rest)) refuse(start, `A property reads like ${FORMS}.`);
  const occasion = conditions.read();
  const [tense] = conditions.tenses;
  if (tense) refuse(tense.place, `What triggers a property is true in one step, so write "is" here.`);
  const order = opening
    ? words.take(", then", ",", "then")
    : words.take("only after", "only while", "only when", "only if");
  if (!order) words.expected(opening ? '"," and what must follow' : '"only after" or "only while"');

  const rule = { trigger: occasion.condition, occasions: [occasion], demand: conditions.read().condition };
  if (opening && words.take("within"))
    return { ...rule, window: "within", steps: readSpan(words, vocabulary, "down") };
  const looksBack = order === "only after" || conditions.tenses.some(({ verb }) => verb === "has been");
  if ((opening || looksBack) && words.take("for at least", "for")) {
    const steps = readSpan(words, vocabulary, "up");
    return looksBack
      ? { ...rule, window: "since", steps }
      : { ...rule, window: "during", steps: Math.max(steps - 1, 0) };
  }
  if (looksBack) words.expected('"for" and a time');
  if (opening === "after") words.expected('"within" or "for", and a time');
  return { ...AT_ONCE, ...rule };
}

/** A verb must not promise more than the rule checks. */
export function refuseOtherTenses(
  { window, steps, isLimit, trigger }: Rule,
  { tenses }: ConditionReader,
): void {
  const isMomentary =
    window === "within" && (steps > 0 || leavesOf(trigger).some(({ kind }) => kind === "was"));
  for (const { verb, place } of isLimit ? [] : tenses) {
    if (verb === "has been" && window !== "since")
      refuse(place, `"has been" belongs in "A only after B has been on for 100 ms".`);
    if (verb === "stays" && isMomentary)
      refuse(place, `This checks one step. Write "is", or "stays" with "for" and a time.`);
  }
}
