import { own } from "../../plan/value.js";
import { LIMITS } from "../limits.js";
import { StartedFiles } from "./started-files.js";

/** One word of a simple command. */
export interface Word {
  /** Its text, unless a value or an expansion is part of it. */
  readonly literal: string | undefined;
  /** How it starts, up to the first value. */
  readonly prefix: string;
  /** The hole whose value reaches it. */
  readonly hole: number | undefined;
  /** It may become several words or none, and so move the words after it. */
  readonly spreads: boolean;
}

export interface CodeUse {
  readonly hole: number;
  readonly place: string;
  readonly help: string;
}

export interface CommandFacts {
  readonly started: StartedFiles;
  /** With no shell, `echo` and its like are programs too. */
  readonly inShell: boolean;
  readonly codeUses: CodeUse[];
  /** The interpreter that takes its program from standard input, if any. */
  stdinReader?: string;
  syntaxError?: string;
  /** What it hands to `sh -c`, with the hole that reaches that script's arguments. */
  readonly shellScripts: { readonly text: string; readonly hole: number | undefined }[];
}

export const TOO_DEEP = "it nests too deeply";

interface Wrapper {
  /** Options whose value is the next word. */
  readonly valued?: readonly string[];
  /** Words between its options and the program. */
  readonly operands?: number;
}

/** Programs that start the program named after their own options. */
const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  builtin: {},
  busybox: {},
  chroot: { operands: 1 },
  command: {},
  doas: { valued: ["-u", "-C"] },
  env: { valued: ["-u", "--unset", "-C", "--chdir"] },
  exec: { valued: ["-a"] },
  flock: { valued: ["-w", "--timeout", "-E"], operands: 1 },
  ionice: { valued: ["-c", "-n"] },
  nice: { valued: ["-n", "--adjustment"] },
  nohup: {},
  npx: { valued: ["-p", "--package"] },
  setsid: {},
  stdbuf: { valued: ["-i", "-o", "-e"] },
  sudo: { valued: ["-u", "--user", "-g", "--group", "-C", "-D", "-p", "-R", "-T", "-U"] },
  taskset: { operands: 1 },
  time: { valued: ["-f", "--format", "-o", "--output"] },
  timeout: { valued: ["-s", "--signal", "-k", "--kill-after"], operands: 1 },
  xargs: { valued: ["-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s"] },
  "xvfb-run": { valued: ["-e", "-f", "-n", "-p", "-s", "-w"] },
};

const SHELL = /^(?:a|ba|da|k|mk|z)?sh$/;
const SHELL_VARIABLE = /^\$\{?\w*SH(?:ELL)?\b/i;
const SHELL_CODE_OPTION = /^-[a-zA-Z]*c/;

/** Interpreters, each with the options that take program text and those that take another value. */
const INTERPRETERS: readonly { name: RegExp; code: RegExp; valued: readonly string[] }[] = [
  {
    name: /^node(?:js)?$/,
    code: /^(?:-[ep]+$|--eval|--print)/,
    valued: ["-r", "--require", "--import", "--input-type"],
  },
  { name: /^python[\d.]*$/, code: /^-[bBdEiIOqsSuv]*c/, valued: ["-W", "-X"] },
  { name: /^(?:perl|ruby)$/, code: /^-[0-9alnpsw]*[eE]/, valued: ["-I", "-r"] },
  { name: /^php$/, code: /^-r/, valued: ["-d", "-c"] },
  { name: /^(?:tclsh|lua)[\d.]*$/, code: /^-e/, valued: [] },
];

/** Tools with an option that takes a script, wherever it stands. */
const SCRIPT_OPTIONS: Readonly<Record<string, RegExp>> = {
  su: /^(?:-c|--command)/,
  runuser: /^(?:-c|--command)/,
  script: /^(?:-[a-z]*c|--command)/,
  flock: /^(?:-c$|--command)/,
  yosys: /^(?:-q?p|--commands)/,
  openocd: /^(?:-c|--command)/,
};

const SSH_VALUED = "BbcDEeFIiJLlmOopQRSWw".split("").map((letter) => `-${letter}`);
const AS_ARGUMENT =
  "Pass it as an argument, or through `env`, to code that is written out and uses it only as data.";

/** Finds what a simple command starts, and each value that it would run or read as code. */
export function inspectWords(words: readonly Word[], facts: CommandFacts, depth = 0): void {
  if (depth > LIMITS.nesting) return void (facts.syntaxError ??= TOO_DEEP);
  const [first, ...args] = words;
  if (!first) return;
  const refuse = (suspects: readonly (Word | undefined)[], place: string, help = AS_ARGUMENT): void => {
    for (const word of suspects)
      if (word?.hole !== undefined) facts.codeUses.push({ hole: word.hole, place, help });
  };
  const spreading = (count: number): Word[] => args.slice(0, count).filter(({ spreads }) => spreads);
  refuse([first], "as the program", "Write the program's name out, and use `if` to choose between commands.");
  if (first.literal === undefined) {
    if (SHELL_VARIABLE.test(first.prefix))
      inspectStartedShell([{ ...first, literal: "sh" }, ...args], facts, depth + 1);
    return;
  }
  facts.started.program(
    first.literal,
    args.map(({ literal }) => literal),
    facts.inShell,
  );
  const name = baseName(first);
  const wrapper = own(WRAPPERS, name);
  const interpreter = INTERPRETERS.find((each) => each.name.test(name));
  const scriptOption = own(SCRIPT_OPTIONS, name);
  if (scriptOption) refuse(optionValues(args, scriptOption), `in a script for \`${name}\``);

  if (wrapper) {
    if (name === "command" && /^-[vV]/.test(args[0]?.prefix ?? "")) return;
    if (name === "env" && args.some(({ prefix }) => /^(?:-S|--split-string)/.test(prefix)))
      refuse(args, "inside `env -S`");
    let position = skipOptions(args, wrapper.valued) + (wrapper.operands ?? 0);
    while (/^\w+=/.test(args[position]?.prefix ?? "")) position++;
    refuse(
      spreading(position),
      `before the program that \`${name}\` starts, if it is a list`,
      "Put it in quotes to make it one word.",
    );
    const scriptsBefore = facts.shellScripts.length;
    inspectWords(args.slice(position), facts, depth + 1);
    // `xargs -I{} sh -c 'echo {}'` pastes its input into the script.
    const replace = name === "xargs" ? args.findIndex(({ prefix }) => /^-[Ii]/.test(prefix)) : -1;
    const option = args[replace]?.prefix;
    const mark = option === "-I" ? args[replace + 1]?.prefix : option && (option.slice(2) || "{}");
    if (mark && facts.shellScripts.slice(scriptsBefore).some(({ text }) => text.includes(mark)))
      facts.stdinReader = "xargs";
  } else if (["eval", "watch", "alias", "let"].includes(name)) {
    refuse(args, `inside \`${name}\``);
  } else if (["trap", ".", "source"].includes(name)) {
    refuse([args[skipOptions(args)]], `inside \`${name}\``);
    if (name !== "trap" && args[0]?.literal !== undefined) facts.started.script(args[0].literal);
  } else if (name === "ssh") {
    refuse(
      args.slice(skipOptions(args, SSH_VALUED) + 1),
      "in a command for `ssh`, whose shell reads it again",
      "Send it on standard input.",
    );
  } else if (/^[gmn]?awk$/.test(name)) {
    const program = args[skipOptions(args, ["-v", "-F", "-f"])];
    if (!args.some(({ prefix }) => prefix.startsWith("-f")))
      refuse([program], "in an `awk` program", "Pass it with `-v name=...`.");
  } else if (SHELL.test(name) || interpreter) {
    const position = skipOptions(
      args,
      interpreter?.valued ?? ["-o", "+o", "-O", "-eo", "-euo", "-euxo", "-exo"],
    );
    const [options, operand] = [args.slice(0, position), args[position]];
    const codeOption = options.find(({ prefix }) => (interpreter?.code ?? SHELL_CODE_OPTION).test(prefix));
    const takesStdin = options.some(({ literal }) => literal === "-" || (!interpreter && literal === "-s"));
    if (codeOption) {
      const hole = args.slice(position + 1).find((word) => word.hole !== undefined)?.hole;
      if (!interpreter && operand) facts.shellScripts.push({ text: operand.prefix, hole });
      const repeated = interpreter ? optionValues(args, interpreter.code) : [];
      refuse(
        [codeOption, operand, ...repeated],
        `inside \`${name} ${/^-+\w*/.exec(codeOption.prefix)?.[0]}\``,
      );
    } else if (!operand || takesStdin) facts.stdinReader = name;
    else if (operand.literal !== undefined) facts.started.script(operand.literal);
    else if (!interpreter && operand.spreads)
      refuse([operand], `as the script of \`${name}\`, if it is a list`);
  } else if (name !== "echo" && name !== "printf") {
    inspectNestedCommand(name, args, facts, depth + 1);
  }
}

/** `find -exec`, and a shell that any other program starts, as in `docker run image sh -c`. */
function inspectNestedCommand(name: string, args: readonly Word[], facts: CommandFacts, depth: number): void {
  let from = 0;
  for (const [position, word] of args.entries()) {
    if (position < from) continue;
    if (name === "find" && /^-(?:exec|ok)(?:dir)?$/.test(word.literal ?? "")) {
      for (from = position + 1; from < args.length && !/^[;+]$/.test(args[from]?.literal ?? "");) from++;
      inspectWords(args.slice(position + 1, from), facts, depth);
    } else if (SHELL.test(baseName(word)) && args[position + 1]?.prefix.startsWith("-")) {
      return inspectStartedShell(args.slice(position), facts, depth);
    }
  }
}

/** What such a shell starts may be on another machine, so only its use of values counts. */
function inspectStartedShell(words: readonly Word[], facts: CommandFacts, depth: number): void {
  inspectWords(words, { ...facts, started: new StartedFiles() }, depth);
}

function baseName({ literal = "" }: Word): string {
  return literal.slice(literal.lastIndexOf("/") + 1);
}

/** The position of the first word that is neither an option nor an option's value. */
function skipOptions(args: readonly Word[], valued: readonly string[] = []): number {
  let position = 0;
  for (let word = args[0]; word && /^[-+]/.test(word.prefix); word = args[position]) {
    position += valued.includes(word.literal ?? "") ? 2 : 1;
    if (word.literal === "--") break;
  }
  return position;
}

/** The words that hold the option's value: the next one, or its own when the value is attached. */
function optionValues(args: readonly Word[], option: RegExp): (Word | undefined)[] {
  return args.flatMap((word, position) => {
    if (!option.test(word.prefix)) return [];
    return word.literal === undefined ? [word] : [args[position + 1]];
  });
}
