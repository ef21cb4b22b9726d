/** One simple command: its assignments, its words and its redirections. */
import type { Assignment, Command, Redirection } from "unbash";
import { tidied } from "../paths.js";
import { isKnown, shown, UNKNOWN } from "../text.js";
import { NO_OUTPUT, type Input, type Output } from "./shell.js";
import type { Expander } from "./words.js";

export function runCommand(
  command: Command,
  expander: Expander,
  input: Input,
  run: (words: readonly string[], input: Input) => Output,
): Output {
  const { shell } = expander;
  const words = command.name ? expander.fields(command.name) : [];
  for (const argument of command.args) {
    if (argument.type === "Assignment") assign(argument, expander);
    else for (const field of expander.fields(argument)) words.push(field);
  }
  const assignments = command.prefix.filter((each) => each.type === "Assignment");
  const before = assignments.map(({ name }) => [name, shell.variables.get(name)] as const);
  return redirected(command.redirects, expander, input, (fed) => {
    for (const assignment of assignments) assign(assignment, expander);
    if (words.length === 0) return NO_OUTPUT;
    const isComputed = /^"?(?:\$\(|`)[^]*[)`]"?$/.test(command.name?.text ?? "");
    if (isComputed || !isKnown(words[0]?.split("/").at(-1) ?? ""))
      shell.doubt(
        `running ${shown(command.name?.text ?? "")}, a program that cannot be known`,
        "Write out its name",
      );
    const output = run(words, fed);
    for (const [name, values] of before) shell.variables.set(name, values ?? [UNKNOWN]);
    return output;
  });
}

function assign({ name, value, append, index }: Assignment, expander: Expander): void {
  const { variables } = expander.shell;
  const old = append ? (variables.get(name) ?? [UNKNOWN]) : [];
  const values =
    value.type === "ArrayValue"
      ? [...old, ...value.elements.flatMap((element) => expander.fields(element))]
      : [(old[0] ?? "") + expander.text(value)];
  if (index) expander.text(index);
  variables.set(name, index ? [UNKNOWN] : values);
}

export function redirected(
  redirects: readonly Redirection[],
  expander: Expander,
  input: Input,
  run: (input: Input) => Output,
): Output {
  const { shell } = expander;
  const written: { target: string; path: string; takesOutput: boolean; appends: boolean }[] = [];
  for (const redirect of redirects) {
    const { descriptor, operator } = redirect;
    const number = descriptor && (descriptor.type === "FileDescriptor" ? descriptor.value : -1);
    const feed = (text: Output, isPiped = false): void => {
      if (!number) input = { text, isPiped };
    };
    if (redirect.type !== "Redirect") {
      const text =
        redirect.type === "HereDoc" ? expander.document(redirect) : `${expander.text(redirect.target)}\n`;
      feed(() => text);
      continue;
    }
    for (const target of redirect.target ? expander.fields(redirect.target) : []) {
      if (operator === "<") feed(shell.read(target), target.startsWith("/dev/fd/"));
      else if (operator === "<&" || (operator === ">&" && /^(?:\d*-?|\0)$/.test(target))) continue;
      else {
        const takesOutput = operator !== "<>" && (number ?? 1) === 1;
        written.push({ target, path: shell.pathOf(target), takesOutput, appends: operator.endsWith(">>") });
      }
    }
  }
  const output = run(input);
  // After the command, so that a rule about the command is the one that is named.
  for (const { path, takesOutput, appends } of written.filter(({ target }) => target !== "")) {
    shell.touch("write", path);
    const { contents } = shell.machine;
    const old = appends ? shell.machine.contents.get(tidied(path)) : undefined;
    if (takesOutput) contents.set(tidied(path), old ? () => shell.log.budget.nested(old) + output() : output);
  }
  return written.some(({ takesOutput }) => takesOutput) ? NO_OUTPUT : output;
}
