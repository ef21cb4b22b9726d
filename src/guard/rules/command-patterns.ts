/** A pattern of an `exec` rule is read as a command is, so that it matches every spelling of that command. */
import type { ExecAct } from "../acts.js";
import { baseName, below, joined, tidied, withHome } from "../paths.js";
import { readInvocation, type Invocation, type Option } from "../programs/invocation.js";
import type { Rails } from "../rails.js";
import { fits, isKnown, UNKNOWN } from "../text.js";

export interface CommandPattern {
  readonly text: string;
  readonly isExclusion: boolean;
  /** The commands of a pipeline. Empty if it is neither a command nor a pipeline. */
  readonly stages: readonly Stage[];
}

interface Stage {
  readonly program: string;
  readonly words: readonly string[];
  /** By the command's program, since `*` may stand for several. Most patterns are never read further. */
  readonly forms: Map<string, Form>;
}

interface Form {
  readonly wanted: Invocation;
  /** For each `!flag`, the options that it means. */
  readonly absent: readonly (readonly Option[])[];
}

export function readPattern(text: string): CommandPattern {
  const isExclusion = text.startsWith("!");
  const tokens = text.slice(isExclusion ? 1 : 0).match(/(?:"[^"]*"|'[^']*'|[^\s|<>;&])+|\S/g) ?? [];
  if (tokens.some((token) => /^[<>;&]$/.test(token))) return { text, isExclusion, stages: [] };
  const lists: string[][] = [[]];
  for (const token of tokens) {
    if (token === "|") lists.push([]);
    else lists.at(-1)?.push(token.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  }
  const stages = lists.map((words) => {
    const [first = "", ...rest] = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !/^\w+=/.test(word)),
      ),
    );
    const isCompose = first === "docker-compose";
    const program = isCompose ? "docker" : baseName(first);
    return { program, words: isCompose ? ["compose", ...rest] : rest, forms: new Map<string, Form>() };
  });
  return { text, isExclusion, stages };
}

/** With `guesses`, what cannot be known is taken at its worst. */
export function matchStage(stage: Stage, act: ExecAct, rails: Rails, guesses: boolean): boolean {
  const { command } = act;
  const isVariant = command.program.startsWith(stage.program) && isVariantOf(stage.program, command.program);
  if (!isVariant && !fits(stage.program, command.program)) return false;
  const { wanted, absent } = formOf(stage, command.program);
  const has = (option: Option): boolean => hasOption(command, option, guesses);
  if (!wanted.options.every(has) || absent.some((options) => options.every(has))) return false;
  return hasOperands(wanted, act, rails, guesses, stage.program === "*");
}

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
function isVariantOf(name: string, program: string): boolean {
  return /^(?:[\d.]+|\.\w+)$/.test(program.slice(name.length)) && /^(?:python3?|pip3?|mkfs|fsck)$/.test(name);
}

function formOf({ words, forms }: Stage, program: string): Form {
  let form = forms.get(program);
  if (form) return form;
  const isAbsent = (word: string): boolean => word.startsWith("!-");
  // `-f*` is how a list of prefixes says `-f`.
  const plain = words.filter((word) => !isAbsent(word)).map((word) => word.replace(/^(-\w+)\*$/, "$1"));
  const wanted = readInvocation([program, ...plain], { isPattern: true });
  const absent = words
    .filter(isAbsent)
    .map((word) => readInvocation([program, ...wanted.verbs, word.slice(1)], { isPattern: true }).options);
  if (forms.size < 100) forms.set(program, (form = { wanted, absent }));
  return form ?? { wanted, absent };
}

function hasOption({ options, args }: Invocation, wanted: Option, guesses: boolean): boolean {
  return options.some(({ name, value, at, isGuess }) => {
    if (isGuess && !guesses) return false;
    if (!fits(wanted.name, name) && !(wanted.name.endsWith("*") && fits(wanted.name, args[at] ?? "")))
      return false;
    return wanted.value === undefined || fits(wanted.value, value ?? args[at + 1] ?? "");
  });
}

/** Subcommands must stand in their places. The pattern's other operands must come in its order. */
function hasOperands(
  wanted: Invocation,
  act: ExecAct,
  rails: Rails,
  guesses: boolean,
  floats: boolean,
): boolean {
  const { command } = act;
  const given = [...command.verbs, ...command.operands];
  const patterns = [...wanted.verbs, ...wanted.operands];
  let next = 0;
  for (const [index, pattern] of patterns.entries()) {
    if (pattern === "*") {
      floats = true;
      continue;
    }
    const isVerb =
      index < wanted.verbs.length || (!command.isDescribed && /^[a-z][\w:-]*\*?$/i.test(pattern));
    const matches = (word: string): boolean =>
      isVerb
        ? fits(pattern, word) || (guesses && !isKnown(word) && fits(word.replaceAll(UNKNOWN, "*"), pattern))
        : namesSame(pattern, guesses ? ifUnset(word) : word, act.cwd, rails);
    for (let word = given[next]; ; word = given[++next]) {
      if (word === undefined) return hasAttached(command, patterns.slice(index));
      if (matches(word)) break;
      if (isVerb && !floats && !command.maybeValues.includes(next)) return false;
    }
    next++;
  }
  return true;
}

/** With its variable unset, `"$DIR"/*` starts at the file system's root. */
function ifUnset(word: string): string {
  return word.startsWith(`${UNKNOWN}/`) ? word.slice(1) : word;
}

/** Where a program's options are not known, `--env prod` in a pattern may be `--env=prod` in the command. */
function hasAttached({ isDescribed, options }: Invocation, patterns: readonly string[]): boolean {
  return (
    !isDescribed && patterns.every((pattern) => options.some(({ value }) => value && fits(pattern, value)))
  );
}

/** A path in the project counts from its root too, and is never taken for one outside. */
function namesSame(pattern: string, word: string, cwd: string, { root, home }: Rails): boolean {
  const path = tidied(joined(cwd, word));
  const inside = below(root, path);
  const glob = withHome(pattern, home);
  if (glob.startsWith("/")) {
    const isMeant = inside === undefined || below(root, glob) !== undefined;
    return isMeant && fits(tidied(glob), path);
  }
  if (fits(glob, word)) return true;
  return word !== "" && inside !== undefined && fits(tidied(glob), inside);
}
