/** Programs that read the files that their arguments name. */
import { child } from "../paths.js";
import type { Input, Output, Shell } from "../shell/shell.js";
import { SOME } from "../text.js";
import { has, valuesOf, type Invocation } from "./invocation.js";
import { lines, type Behaviour, type Behaviours } from "./process.js";
import { named } from "./writers.js";

const readsAll: Behaviour = ({ operands }, shell) => shell.touch("read", named(operands));

export const READERS: Behaviours = {
  cat: (command, shell, input) => {
    const output = contentOf(command.operands, shell, input);
    return command.program === "cat" ? output : undefined;
  },
  head: readsAll,
  cut: readsAll,
  envsubst: (_command, _shell, input) => input.text,
  sort: (command, shell, input) => {
    shell.touch("write", valuesOf(command, "--output"));
    return contentOf(command.operands, shell, input);
  },
  uniq: ({ operands }, shell, input) => {
    shell.touch("write", named(operands.slice(1, 2)));
    return contentOf(operands.slice(0, 1), shell, input);
  },
  jq: (command, shell) => {
    const skipped = valuesOf(command, "--arg", "--argjson").length + (has(command, "--from-file") ? 0 : 1);
    shell.touch("read", named(command.operands.slice(skipped)));
  },
  grep: search,
  rg: search,
  ls: (command, shell) => {
    const areFiles =
      command.operands.length > 0 && command.options.every(({ name }) => /^-[1dtr]$/.test(name));
    const isListed = (word: string): boolean => has(command, "-d") || shell.kindOf(word) !== "folder";
    return areFiles && command.operands.every(isListed) ? () => lines(command.operands) : undefined;
  },
};

function contentOf(files: readonly string[], shell: Shell, input: Input): Output {
  const outputs = (files.length === 0 ? ["-"] : files).map((file) =>
    file === "-" ? input.text : shell.read(file),
  );
  return () => outputs.map((output) => shell.log.budget.nested(output)).join("");
}

export function search(command: Invocation, shell: Shell): Output | undefined {
  const files = named(command.operands.slice(has(command, "--regexp", "--file", "--files") ? 0 : 1));
  shell.touch("read", [...valuesOf(command, "--file"), ...files]);
  return has(command, "--files-with-matches", "--files") ? () => lines(someOf(files, shell)) : undefined;
}

/** Files stand for themselves, and a folder for some of the files in it. */
export function someOf(paths: readonly string[], shell: Shell): string[] {
  const isFolder = (path: string): boolean =>
    (shell.kindOf(path) ?? (/\.\w+$/.test(path) ? "file" : "folder")) === "folder";
  return (paths.length === 0 ? ["."] : paths).map((path) => (isFolder(path) ? child(path, SOME) : path));
}
