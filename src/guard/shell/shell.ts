import type { Function as Definition } from "unbash";
import type { ActLog, Touch } from "../act-log.js";
import type { Kind } from "../disk-view.js";
import { joined, tidied } from "../paths.js";
import type { Operation } from "../rails.js";
import { objection } from "../rulings.js";
import { UNKNOWN } from "../text.js";

/** What a command prints. It is worked out only if something reads it. */
export type Output = () => string;

export const UNKNOWN_OUTPUT: Output = () => UNKNOWN;
export const NO_OUTPUT: Output = () => "";

export interface Input {
  readonly text: Output;
  readonly isPiped: boolean;
}

export const NO_INPUT: Input = { text: UNKNOWN_OUTPUT, isPiped: false };

/** What all the shells of one call share. */
export interface Machine {
  readonly log: ActLog;
  /** The text of the files and the process substitutions that the call has made. */
  readonly contents: Map<string, Output>;
  /** Judges a script in that very shell. */
  interpret(script: string, shell: Shell, input: Input): Output;
  /** Judges a program and its arguments. */
  start(words: readonly string[], shell: Shell, input: Input): Output;
}

/** What is known of one shell at one point of its script. */
export class Shell {
  /** A variable is a list, like an array; `@` is the script's arguments. One that is not here is unknown. */
  variables = new Map<string, readonly string[]>();
  functions = new Map<string, Definition>();
  folders: readonly string[] = [];
  /** In a container or on another host, where no path is one of this disk. */
  isRemote = false;

  constructor(
    readonly machine: Machine,
    public cwd: string,
  ) {}

  get log(): ActLog {
    return this.machine.log;
  }

  /** A subshell, which may start in another folder. */
  fork(folder?: string): Shell {
    this.log.budget.spend(this.variables.size >> 4);
    const copy = new Shell(this.machine, folder === undefined ? this.cwd : tidied(this.pathOf(folder)));
    copy.variables = new Map(this.variables);
    copy.functions = new Map(this.functions);
    copy.folders = this.folders;
    copy.isRemote = this.isRemote;
    return copy;
  }

  remote(): Shell {
    const shell = new Shell(this.machine, UNKNOWN);
    shell.isRemote = true;
    return shell;
  }

  /** Goes on after one of these has run. What they disagree on is unknown. */
  join([first = this, ...others]: readonly Shell[]): void {
    const agree = (read: (shell: Shell) => unknown): boolean =>
      others.every((each) => read(each) === read(first));
    const variables = [...first.variables].filter(([name]) => agree((each) => each.variables.get(name)));
    this.functions = new Map([first, ...others].flatMap((each) => [...each.functions]));
    this.folders = agree((each) => each.folders) ? first.folders : [];
    this.cwd = agree((each) => each.cwd) ? first.cwd : UNKNOWN;
    this.variables = new Map(variables);
  }

  valuesOf(name: string): readonly string[] | undefined {
    if (name === "PWD") return [this.cwd];
    if (name === "*") return this.variables.get("@");
    if (!/^[1-9]\d*$/.test(name)) return this.variables.get(name);
    const args = this.variables.get("@");
    return args && [args[Number(name) - 1] ?? (args.includes(UNKNOWN) ? UNKNOWN : "")];
  }

  pathOf(word: string): string {
    return joined(this.cwd, word);
  }

  realPathOf(word: string, { follow = true } = {}): string {
    return this.isRemote ? UNKNOWN : this.log.disk.resolve(this.pathOf(word), { follow });
  }

  kindOf(word: string, { follow = true } = {}): Kind {
    return this.log.disk.kindOf(this.realPathOf(word, { follow }));
  }

  touch(operation: Operation, words: string | readonly string[], how?: Touch): void {
    if (this.isRemote) return;
    for (const word of typeof words === "string" ? [words] : words)
      if (word !== "") this.log.touch(operation, this.pathOf(word), how);
  }

  /** Reads a file, whose text is known only if this call made it. */
  read(word: string): Output {
    this.touch("read", word);
    const content = this.machine.contents.get(tidied(this.pathOf(word)));
    if (!content) return UNKNOWN_OUTPUT;
    return () => {
      const text = this.log.budget.nested(content);
      this.log.budget.spend(0, text.length);
      return text;
    };
  }

  doubt(what: string, advice: string): void {
    this.log.rule(objection("ask", "trellis.unknown", what, advice));
  }
}
