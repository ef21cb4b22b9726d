import { basename } from "node:path";
import picomatch from "picomatch";
import { parse, type Command, type Statement } from "unbash";
import { own } from "../../plan/value.js";

type Scripts = Readonly<Record<string, string>>;

/** One simple command of a script. Anything more, such as a pipeline, is one with no words. */
export interface ScriptCommand {
  readonly words: readonly string[];
  readonly variables: Readonly<Record<string, string>>;
  /** Whether a shell would put something else in place of a `$` or a backquote. */
  readonly expands: boolean;
  /** A `--` for each `npm run` on the way to it. Arguments reach it only after these. */
  readonly separators: readonly string[];
}

/** A call of one of the programs that were asked for. */
export interface ToolCall<Name extends string> {
  readonly program: Name;
  readonly args: readonly string[];
  readonly variables: Readonly<Record<string, string>>;
}

const OPAQUE: ScriptCommand = { words: [], variables: {}, expands: false, separators: [] };
const MANAGERS = ["npm", "pnpm", "yarn"];
const WRAPPERS = [...MANAGERS, "npx", "env", "cross-env", "dotenv", "c8", "nyc", "node", "tsx"];
const MAX_DEPTH = 8;
/** Ends the scripts that `run-s` and its like start, since arguments do not reach those. */
export const NO_OP = ":";

/** A script's commands in order, with those of the scripts that it calls in their place. */
export function commandsOf(name: string, scripts: Scripts, open: readonly string[] = []): ScriptCommand[] {
  const { commands, errors = [] } = parse(own(scripts, name) ?? "");
  if (errors.length > 0 || open.includes(name) || open.length > MAX_DEPTH) return [OPAQUE];
  return commands.flatMap(simpleCommands).flatMap((outer) => {
    const several = scriptsRunBy(outer, scripts)?.flatMap((each) =>
      commandsOf(each, scripts, [...open, name]),
    );
    if (several)
      return [
        ...several.map((inner) => ({ ...inner, variables: { ...outer.variables, ...inner.variables } })),
        { ...OPAQUE, words: [NO_OP] },
      ];
    const called = scriptCalledBy(outer.words, scripts);
    if (!called) return [outer];
    return commandsOf(called.name, scripts, [...open, name]).map((inner, index, all) => ({
      words: index === all.length - 1 && inner !== OPAQUE ? [...inner.words, ...called.args] : inner.words,
      variables: { ...outer.variables, ...inner.variables },
      expands: outer.expands || inner.expands,
      separators: [...called.separators, ...inner.separators],
    }));
  });
}

/** Finds one of `programs` at the start of a command, or behind `npx`, `cross-env` and their like. */
export function toolCalledBy<Name extends string>(
  { words, variables }: ScriptCommand,
  programs: readonly Name[],
): ToolCall<Name> | undefined {
  const names = words.map((word) => basename(word).replace(/\.[cm]?js$/, ""));
  const isWrapped = WRAPPERS.includes(names[0] ?? "");
  for (const [at, name] of names.slice(0, isWrapped ? undefined : 1).entries()) {
    const program = programs.find((each) => each === name);
    const isPathOfOther = words[at] !== name && !words[at]?.includes("node_modules/");
    if (program === undefined || isPathOfOther) continue;
    const set = words.slice(0, at).flatMap((word) => {
      const [, key, value = ""] = /^(\w+)=(.*)$/s.exec(word) ?? [];
      return key === undefined ? [] : [[key, value] as const];
    });
    return { program, args: words.slice(at + 1), variables: { ...variables, ...Object.fromEntries(set) } };
  }
  return undefined;
}

/** How often an option is among the arguments, with or without `=value`. */
export function timesGiven(args: readonly string[], option: string): number {
  return args.filter((arg) => arg.split("=")[0] === option).length;
}

function simpleCommands({ command, background }: Statement): ScriptCommand[] {
  const parts = command.type === "AndOr" ? command.commands : [command];
  return parts.map((part) => (part.type === "Command" && !background ? simpleCommand(part) : OPAQUE));
}

function simpleCommand({ name, args, prefix }: Command): ScriptCommand {
  const assigned = prefix.flatMap((each) =>
    each.type === "Assignment" && each.value.type === "Word" ? [[each.name, each.value] as const] : [],
  );
  const words = [...(name ? [name] : []), ...args];
  return {
    words: words.map((word) => (word.type === "Word" ? word.value : word.text)),
    variables: Object.fromEntries(assigned.map(([key, { value }]) => [key, value])),
    expands: [...words, ...assigned.map(([, value]) => value)].some(({ text }) => /[$`]/.test(text)),
    separators: [],
  };
}

/** The scripts of a call of `run-s`, `run-p` or `npm-run-all`, if each of its patterns plainly names some. */
function scriptsRunBy(command: ScriptCommand, scripts: Scripts): string[] | undefined {
  const call = toolCalledBy(command, ["run-s", "run-p", "npm-run-all", "npm-run-all2"]);
  if (!call || command.expands || call.args.includes("--")) return undefined;
  const matches = call.args
    .filter((word) => !word.startsWith("-"))
    .map((pattern) => {
      // In these patterns a colon is what a slash is in a glob.
      const isMatch = pattern === "" ? () => false : picomatch(pattern.replaceAll(":", "/"));
      return Object.keys(scripts).filter((name) => isMatch(name.replaceAll(":", "/")));
    });
  return matches.length > 0 && matches.every(({ length }) => length > 0) ? matches.flat() : undefined;
}

function scriptCalledBy(
  [manager = "", ...words]: readonly string[],
  scripts: Scripts,
): { name: string; args: string[]; separators: string[] } | undefined {
  const said = words.filter((word) => word !== "-s" && word !== "--silent");
  const [name = "", ...rest] = said[0] === "run" || said[0] === "run-script" ? said.slice(1) : said;
  if (!MANAGERS.includes(manager) || own(scripts, name) === undefined) return undefined;
  if (manager !== "npm") return { name, args: rest, separators: [] };
  if (rest.length === 0) return { name, args: [], separators: ["--"] };
  // Any other word is npm's own, such as `--workspaces`, and may lead to another package's script.
  return rest[0] === "--" ? { name, args: rest.slice(1), separators: [] } : undefined;
}
