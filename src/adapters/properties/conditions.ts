/** Reads what is true or false in one step, such as `star is off and speed > 100`. */
import { attempt, type Cell, quoted, refuse } from "../../waveform/index.js";
import type { Probe, Vocabulary } from "../search/rig.js";
import type { Clause } from "./occasions.js";
import { type Condition, not, type Operator } from "./property.js";
import type { Words } from "./words.js";

const MAX_NESTING = 50;
const VERBS = ["is", "has been", "stays", "remains"];
const LEVELS: Readonly<Record<string, string>> = { on: "1", high: "1", off: "0", low: "0" };
const OPERATORS = {
  "=": "=",
  "==": "=",
  "<>": "<>",
  "!=": "<>",
  "<": "<",
  "<=": "<=",
  ">": ">",
  ">=": ">=",
  above: ">",
  below: "<",
  "at least": ">=",
  "at most": "<=",
} as const satisfies Record<string, Operator>;
const SPELLINGS = Object.keys(OPERATORS) as (keyof typeof OPERATORS)[];

const IS_BARE_NAME = /^[^\s()!]+$/;
const SAYS_OFF = /^\S+ (?:is|has been|stays|remains) (?:not on|not high|off|low|false|0)$/i;
const SAY_OF_EACH = `Say it of each signal, as in "star is off and delta is off".`;

export class ConditionReader {
  /** Where each verb that speaks of other steps stands. */
  readonly tenses: { readonly verb: "has been" | "stays"; readonly place: Cell }[] = [];
  private depth = 0;
  private last: Probe | undefined;

  constructor(
    private readonly words: Words,
    private readonly vocabulary: Vocabulary,
    /** Grows by each signal that is named for the first time. */
    private readonly probes: Probe[],
  ) {}

  read(): Clause {
    return this.joined("or", ["or", "||", "|"], () =>
      this.joined("and", ["and", "&&", "&"], () => this.unary()),
    );
  }

  private joined(kind: "and" | "or", joints: readonly string[], readPart: () => Clause): Clause {
    const start = this.words.next;
    const first = readPart();
    const parts = [first];
    while (this.words.take(...joints)) {
      const [place, before] = [this.words.next, parts.at(-1)?.text ?? ""];
      const part = readPart();
      // It could be meant of both.
      if (IS_BARE_NAME.test(before) && SAYS_OFF.test(part.text))
        refuse(place, `Is ${before} meant to be on or off? ${SAY_OF_EACH}`);
      parts.push(part);
    }
    if (parts.length === 1) return first;
    const condition = { kind, operands: parts.map((part) => part.condition) };
    return { condition, text: this.words.since(start), joint: kind, parts };
  }

  private unary(): Clause {
    const { words } = this;
    const start = words.next;
    if (++this.depth > MAX_NESTING) refuse(start, `A property may nest ${MAX_NESTING} deep at most.`);
    let clause: Omit<Clause, "text">;
    if (words.take("not", "!")) {
      const operand = this.unary();
      clause = { condition: not(operand.condition), joint: "not", parts: [operand] };
    } else if (words.take("(")) {
      clause = this.read();
      if (!words.take(")")) words.expected('")"');
    } else clause = { condition: this.test(), parts: [] };
    this.depth--;
    return { ...clause, text: words.since(start) };
  }

  private test(): Condition {
    const { words } = this;
    const name = words.word("a signal");
    const signal = this.signalNamed(name);
    const probe = this.positionOf(signal);
    if (words.next.text.toLowerCase() === "are") refuse(words.next, SAY_OF_EACH);
    const [place, verb] = [words.next, words.take(...VERBS)];
    if (verb && verb !== "is") this.tenses.push({ verb: verb === "has been" ? verb : "stays", place });
    const hasVerb = verb !== undefined;
    const isNegated = hasVerb && words.take("not") !== undefined;
    const spelling = words.take(...SPELLINGS);
    if (hasVerb || spelling) {
      const operator = OPERATORS[spelling ?? "="];
      const word = words.word("a value");
      const other = this.operand(signal, word);
      if ("probe" in other && !spelling)
        refuse(
          word,
          `${quoted(word.text)} is a signal, and no value of ${signal.name}. To compare two signals, write = or <>.`,
        );
      const doubt = [signal, "probe" in other ? this.probes[other.probe] : signal].find(
        (each) => each?.whyUnordered,
      );
      if (doubt?.whyUnordered && operator !== "=" && operator !== "<>") refuse(name, doubt.whyUnordered);
      const comparison = { kind: "compare", probe, operator, other } as const;
      return isNegated ? not(comparison) : comparison;
    }
    if (!signal.isBit)
      refuse(
        name,
        `${signal.name} is not a single bit. Compare it with a value, as in "${name.text} is ...".`,
      );
    const other = { value: signal.read({ ...name, text: "1" }) };
    const [isOn, was] = [
      { kind: "compare", probe, operator: "=", other },
      { kind: "was", probe },
    ] as const;
    const edge = words.take("rises", "falls");
    if (edge) return { kind: "and", operands: edge === "rises" ? [isOn, not(was)] : [not(isOn), was] };
    return isOn;
  }

  private signalNamed(name: Cell): Probe {
    const [found, last] = [attempt(() => this.vocabulary.find(name)), this.last];
    if (found.ok) return (this.last = found.value);
    const isValue = last && attempt(() => last.read(name)).ok;
    return refuse(
      name,
      isValue ? `Name the signal again, as in "${last.name} is ${name.text}".` : found.problem.message,
    );
  }

  /** A value of the signal's type, or else another signal. */
  private operand(signal: Probe, word: Cell): Extract<Condition, { kind: "compare" }>["other"] {
    const level =
      signal.isBit && Object.hasOwn(LEVELS, word.text.toLowerCase()) && LEVELS[word.text.toLowerCase()];
    const read = attempt(() => signal.read({ ...word, text: level || word.text }));
    const named = attempt(() => this.vocabulary.find(word));
    if (read.ok && named.ok && !level)
      refuse(
        word,
        `${quoted(word.text)} is both a value of ${signal.name} and a signal. Write it another way.`,
      );
    if (read.ok) return { value: read.value };
    if (!named.ok) {
      const isName = /^[\p{L}_%][^#']*$/u.test(word.text) && !signal.isBit && signal.kind === "number";
      refuse(word, (isName ? named : read).problem.message);
    }
    if (named.value.kind !== signal.kind)
      refuse(word, `${signal.name} and ${named.value.name} have types that cannot be compared.`);
    return { probe: this.positionOf(named.value) };
  }

  private positionOf(signal: Probe): number {
    const known = this.probes.findIndex(({ key }) => key === signal.key);
    return known >= 0 ? known : this.probes.push(signal) - 1;
  }
}
