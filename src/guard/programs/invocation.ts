import { baseName } from "../paths.js";
import { entryOf, isKnown, splitWords } from "../text.js";
import { ALIASES, familyOf, SYNTAX } from "./syntax.js";

export interface Option {
  /** Its first spelling in the table. */
  readonly name: string;
  readonly value?: string;
  /** Its word's place in `args`. */
  readonly at: number;
  /** It is implied only if a word that cannot be known is of one kind. */
  readonly isGuess?: boolean;
}

/** A command's words, sorted by what they are. */
export interface Invocation {
  /** Its base name. */
  readonly program: string;
  readonly family: string;
  readonly args: readonly string[];
  /** Its subcommands, as in `stash drop`. */
  readonly verbs: readonly string[];
  /** `--` is among them if an operand follows it. */
  readonly options: readonly Option[];
  readonly operands: readonly string[];
  /** Whether the table knows the program. */
  readonly isDescribed: boolean;
  /** If it does not, the places of the operands that follow an option. */
  readonly maybeValues: readonly number[];
  readonly hasUnknown: boolean;
}

interface Meaning {
  readonly names: readonly string[];
  readonly takes: "=" | "?" | undefined;
}

interface Syntax {
  readonly marks: string;
  readonly meanings: ReadonlyMap<string, Meaning>;
}

const NONE: Syntax = { marks: "", meanings: new Map() };
const syntaxes = new Map<string, Syntax>();

export function has({ options }: Invocation, ...names: string[]): boolean {
  return options.some(({ name }) => names.includes(name));
}

export function valuesOf({ options }: Invocation, ...names: string[]): string[] {
  return options.flatMap(({ name, value }) => (value !== undefined && names.includes(name) ? [value] : []));
}

export function readInvocation(words: readonly string[], { isPattern = false } = {}): Invocation {
  const name = baseName(words[0] ?? "");
  const engine = /^(docker|podman)-compose$/.exec(name)?.[1];
  const program = engine ?? name;
  const args = engine ? ["compose", ...words.slice(1)] : words.slice(1);
  const family = familyOf(program);
  const isDescribed = entryOf(SYNTAX, family) !== undefined;
  const [verbs, operands, options, maybeValues]: [string[], string[], Option[], number[]] = [[], [], [], []];
  let [key, syntax, hasEnded] = [family, syntaxOf(family, NONE), false];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (!hasEnded && word === "--") {
      hasEnded = true;
      if (isPattern || at + 1 < args.length) options.push({ name: word, at });
    } else if (!hasEnded && word.length > 1 && word.startsWith("-")) {
      at += readOption(args, at, syntax, isDescribed, options);
    } else if (syntax.marks.includes("+")) {
      const verb = entryOf(ALIASES, `${key} ${word}`) ?? word;
      if (verb === "") continue;
      verbs.push(verb);
      syntax = syntaxOf((key = `${key} ${verb}`), syntax);
    } else {
      const last = options.at(-1);
      if (!isDescribed && last?.at === at - 1 && last.value === undefined) maybeValues.push(operands.length);
      operands.push(word);
      hasEnded ||= syntax.marks.includes("^");
    }
  }
  const hasUnknown = !args.every(isKnown);
  return { program, family, args, verbs, options, operands, isDescribed, maybeValues, hasUnknown };
}

/** @returns how many further words it took */
function readOption(
  args: readonly string[],
  at: number,
  syntax: Syntax,
  isDescribed: boolean,
  into: Option[],
): number {
  const word = args[at] ?? "";
  const add = (spelling: string, meaning: Meaning | undefined, attached: string | undefined): number => {
    const takesNext = meaning?.takes === "=" && attached === undefined;
    const value = takesNext ? args[at + 1] : attached;
    for (const name of meaning?.names ?? [spelling]) into.push({ name, value, at });
    return Number(takesNext);
  };
  const isSingle = syntax.marks.includes("1");
  if (word.startsWith("--") || isSingle || (!isDescribed && !/^-[A-Za-z]{2,4}$/.test(word))) {
    const equals = word.indexOf("=");
    const spelling = word.slice(isSingle && word.startsWith("--") ? 1 : 0, equals < 0 ? undefined : equals);
    return add(spelling, meaningOf(spelling, syntax), equals < 0 ? undefined : word.slice(equals + 1));
  }
  // No program has this many letters to cluster, so the rest is a value.
  for (let index = 1; index < Math.min(word.length, 64); index++) {
    const spelling = `-${word[index]}`;
    const meaning = syntax.meanings.get(spelling);
    if (meaning?.takes) return add(spelling, meaning, word.slice(index + 1) || undefined);
    add(spelling, meaning, undefined);
  }
  return 0;
}

function meaningOf(spelling: string, { marks, meanings }: Syntax): Meaning | undefined {
  const exact = meanings.get(spelling);
  if (exact || !marks.includes("~")) return exact;
  const [first, ...others] = [...meanings]
    .filter(([name]) => name.startsWith(spelling))
    .map(([, each]) => each);
  return first && others.every(({ names }) => names.includes(first.names[0] ?? "")) ? first : undefined;
}

function syntaxOf(key: string, parent: Syntax): Syntax {
  const inherits = parent.marks.includes("*");
  const text = entryOf(SYNTAX, key);
  if (text === undefined) return inherits ? { ...parent, marks: parent.marks.replace("+", "") } : NONE;
  let syntax = syntaxes.get(key);
  if (syntax) return syntax;
  const meanings = new Map(inherits ? parent.meanings : []);
  let marks = inherits ? "*" : "";
  for (const entry of splitWords(text)) {
    if (!entry.startsWith("-")) {
      marks += entry;
      continue;
    }
    const takes = entry.endsWith("=") ? "=" : entry.endsWith("?") ? "?" : undefined;
    const [written = "", meant] = (takes ? entry.slice(0, -1) : entry).split(">");
    const spellings = written.split("|");
    const meaning = { names: meant?.split(",") ?? spellings.slice(0, 1), takes } as const;
    for (const spelling of spellings) meanings.set(spelling, meaning);
  }
  syntaxes.set(key, (syntax = { marks, meanings }));
  return syntax;
}
