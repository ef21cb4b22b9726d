import type { Input, Output, Shell } from "../shell/shell.js";
import type { Invocation } from "./invocation.js";

/** Logs what a program would do, and gives what it would print if that can be known. */
export type Behaviour = (command: Invocation, shell: Shell, input: Input) => Output | void;

/** By a program's family, with its subcommands if it has any. */
export type Behaviours = Readonly<Record<string, Behaviour>>;

export function lines(texts: readonly string[]): string {
  return texts.map((text) => `${text}\n`).join("");
}

/** For a script, in which each must stay one word. */
export function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
