/** Programs that take shell text, or a script's file. */
import { baseName } from "../paths.js";
import { NO_INPUT, type Input, type Output, type Shell } from "../shell/shell.js";
import { isKnown, shown, UNKNOWN } from "../text.js";
import { has, readInvocation, valuesOf, type Invocation } from "./invocation.js";
import type { Behaviour, Behaviours } from "./process.js";

function scriptsIn(option: string): Behaviour {
  return (command, shell, input) => {
    for (const script of valuesOf(command, option)) shell.machine.interpret(script, shell.fork(), input);
  };
}

export const SHELLS: Behaviours = {
  sh,
  eval: ({ args }, shell, input) => shell.machine.interpret(args.join(" "), shell, input),
  source: ({ program, args: [file, ...args] }, shell, input) =>
    file === undefined ? undefined : runFile(program, file, args, shell, input),
  trap: ({ operands: [script = "", ...signals] }, shell) => {
    if (signals.length > 0 && script !== "-") shell.machine.interpret(script, shell.fork(), NO_INPUT);
  },
  su: (command, shell, input) => {
    if (has(command, "--command")) return scriptsIn("--command")(command, shell, input);
    return shell.machine.start(has(command, "--user") ? command.operands : ["sh"], shell.fork(), input);
  },
  script: scriptsIn("--command"),
  "nix-shell": scriptsIn("--run"),
  concurrently: ({ operands }, shell) => {
    for (const script of operands)
      shell.machine.interpret(script.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "), shell.fork(), NO_INPUT);
  },
  node: (command, shell, input) =>
    has(command, "--eval", "--print") ? undefined : runOther(command, shell, input),
  python: (command, shell, input) => (has(command, "-c") ? undefined : runOther(command, shell, input)),
};

/** What such a script does is not seen, but a rule may name it. */
function runOther({ operands }: Invocation, shell: Shell, input: Input): void {
  const [script, ...args] = operands;
  if (script === undefined || !isKnown(baseName(script))) return;
  const name = baseName(script).replace(/^(npm|npx)-cli\.js$/, "$1");
  const command = readInvocation([name, ...args]);
  if (/^(?:trellis|npm|npx)$/.test(command.family)) shell.machine.start([name, ...args], shell.fork(), input);
  else if (!command.isDescribed) shell.log.add({ kind: "exec", command, cwd: shell.cwd, isPiped: false });
}

function sh(given: Invocation, parent: Shell, input: Input): Output | undefined {
  // `+e` and `+o name` are options too.
  const hasPlus = /^\+\w+$/.test(given.operands[0] ?? "");
  const command = hasPlus
    ? readInvocation(["sh", ...given.args.map((word) => word.replace(/^\+(?=\w+$)/, "-"))])
    : given;
  if (has(command, "-n", "--version")) return undefined;
  const [first, ...rest] = command.operands;
  const shell = parent.fork();
  if (has(command, "-c")) {
    shell.variables.set("0", rest.slice(0, 1)).set("@", rest.slice(1));
    return first === undefined ? undefined : shell.machine.interpret(first, shell, input);
  }
  if (first === undefined || has(command, "-s"))
    return runFile(given.program, "-", command.operands, shell, input);
  return runFile(given.program, first, rest, shell, input);
}

function runFile(
  program: string,
  file: string,
  args: readonly string[],
  shell: Shell,
  input: Input,
): Output | undefined {
  const isInput = file === "-" || file === "/dev/stdin";
  if (isInput ? input.isPiped : file.startsWith("/dev/fd/"))
    shell.doubt(
      `piping a script into ${shown(program)}`,
      "Run the commands themselves, or save the script and read it first",
    );
  else if (!isKnown(baseName(file)))
    shell.doubt(
      `running ${shown(`${program} ${file}`)}, a script that cannot be known`,
      "Write out its name",
    );
  else if (!isInput)
    shell.log.add({ kind: "exec", command: readInvocation([file, ...args]), cwd: shell.cwd, isPiped: false });
  const script = (isInput ? input.text : shell.read(file))();
  if (script === UNKNOWN) return undefined;
  if (args.length > 0) shell.variables.set("@", args);
  return shell.machine.interpret(script, shell, isInput ? NO_INPUT : input);
}
