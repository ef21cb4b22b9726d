import type { Adapter } from "../../plan/adapter.js";
import { signatureOf } from "../../plan/declared.js";
import type { Command, Declaration } from "../../plan/plan.js";
import { toWords } from "../../plan/value.js";
import type { Secrets } from "../process/secrets.js";

export function declaredAdapter(name: string, declaration: Declaration, secrets: Secrets): Adapter {
  return {
    signature: signatureOf(name, declaration),
    tools: [],
    run: async (args, host) => (await import("./exchange.js")).exchange(declaration, args, host, secrets),
  };
}

/**
 * The files that a declared command may run. Any of its words may name one, as in `uv run tools/x.py`.
 * A word of a shell command may as well name a file that it writes.
 */
export function scriptsOf(command: Command): Pick<Command, "scripts" | "laterScripts"> {
  const words =
    command.kind === "argv"
      ? command.args.flatMap((arg) => (arg.op === "const" ? toWords(arg.value) : []))
      : command.parts.flatMap((part) => (typeof part === "string" ? shellWords(part) : []));
  const named = words
    .flatMap((word, position) =>
      words[position - 1] === "-m"
        ? [".py", "/__main__.py"].map((ending) => word.replaceAll(".", "/") + ending)
        : [word, word.slice(word.indexOf("=") + 1), `${word}.js`],
    )
    .filter((path) => !path.includes("\0"));
  const { scripts, laterScripts } = command;
  return command.kind === "argv"
    ? { scripts: [...scripts, ...named], laterScripts }
    : { scripts, laterScripts: [...laterScripts, ...named] };
}

function shellWords(script: string): string[] {
  const words = script.matchAll(/"([^"]*)"|'([^']*)'|[^\s"';&|<>()]+/g);
  return Array.from(words, ([bare, double, single]) => double ?? single ?? bare);
}
