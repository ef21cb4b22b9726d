import type { Expr } from "../../plan/expr.js";
import type { Command, Quoting } from "../../plan/plan.js";
import { isList, toText, toWords, type Value } from "../../plan/value.js";
import type { Invocation } from "./spawn.js";

/** The shell's `$0`, with which its own messages start. */
export const SHELL_NAME = "trellis-sh";

export interface ExpandedCommand extends Omit<Invocation, "cwd"> {
  /** As a person would type it. It is only shown, never run. */
  readonly text: string;
}

/** Fills a command's holes. The shell gets each value in a variable, so no value is ever parsed as code. */
export function expandCommand(command: Command, valueOf: (expr: Expr) => Value): ExpandedCommand {
  if (command.kind === "argv") {
    const args = command.args.flatMap((arg) => toWords(valueOf(arg)));
    return {
      program: command.program,
      args,
      env: {},
      text: [command.program, ...args].map(quoteWord).join(" "),
    };
  }
  const env: Record<string, string> = {};
  let [script, text, count] = ["", "", 0];
  for (const part of command.parts) {
    if (typeof part === "string") {
      script += part;
      text += part;
      continue;
    }
    const value = valueOf(part.value);
    const words =
      part.quoting === "bare" && (isList(value) || value === null) ? toWords(value) : [toText(value)];
    const references = words.map((word) => {
      const name = `TRELLIS_VALUE_${++count}`;
      env[name] = word;
      return REFERENCE[part.quoting](name);
    });
    script += references.join(" ");
    text += words.map(SHOWN[part.quoting]).join(" ");
  }
  return { program: "/bin/sh", args: ["-c", "--", script, SHELL_NAME], env, text };
}

const REFERENCE: Readonly<Record<Quoting, (variable: string) => string>> = {
  bare: (variable) => `"\${${variable}}"`,
  double: (variable) => `\${${variable}}`,
  single: (variable) => `'"\${${variable}}"'`,
};

const SHOWN: Readonly<Record<Quoting, (word: string) => string>> = {
  bare: quoteWord,
  double: (word) => word.replace(/["\\$`]/g, "\\$&"),
  single: (word) => word.replaceAll("'", "'\\''"),
};

export function quoteWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
