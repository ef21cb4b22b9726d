/** Programs that start the command in their arguments. */
import { NO_INPUT, type Input, type Output, type Shell } from "../shell/shell.js";
import { LIMITS } from "../limits.js";
import { splitWords, UNKNOWN } from "../text.js";
import { has, readInvocation, valuesOf, type Invocation } from "./invocation.js";
import { quoted, type Behaviour, type Behaviours } from "./process.js";

/** `skipped` operands come before the command, as the duration does in `timeout 5 make`. */
export function wrapper(skipped = 0): Behaviour {
  return (command, shell, input) => {
    const folder = valuesOf(command, "--chdir", "--directory", "--cwd", "--dir").at(-1);
    return startAfterSettings(command.operands.slice(skipped), shell.fork(folder), input);
  };
}

function startAfterSettings(words: readonly string[], shell: Shell, input: Input): Output {
  let start = 0;
  for (const word of words) {
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (name === undefined && word !== "--" && word !== "-") break;
    if (name !== undefined) shell.variables.set(name, [value]);
    start++;
  }
  return shell.machine.start(words.slice(start), shell, input);
}

const inContainer: Behaviour = (command, shell, input) => {
  const words = [...valuesOf(command, "--entrypoint"), ...command.operands.slice(1)];
  return startAfterSettings(words, shell.remote(), input);
};

export const WRAPPERS: Behaviours = {
  doas: wrapper(),
  nice: wrapper(),
  ionice: wrapper(),
  stdbuf: wrapper(),
  exec: wrapper(),
  strace: wrapper(),
  caffeinate: wrapper(),
  sshpass: wrapper(),
  "xvfb-run": wrapper(),
  timeout: wrapper(1),
  taskset: wrapper(1),
  "direnv exec": wrapper(1),
  "uv run": wrapper(),
  uvx: wrapper(),
  "poetry run": wrapper(),
  "bundle exec": wrapper(),
  "conda run": wrapper(),
  dotenv: (command, shell, input) => wrapper(Number(command.operands[0] === "run"))(command, shell, input),
  // `builtin cd` changes this very shell.
  nohup: ({ program, operands }, shell, input) =>
    startAfterSettings(operands, program === "builtin" ? shell : shell.fork(), input),
  command: (command, shell, input) =>
    has(command, "-v", "-V") ? undefined : shell.machine.start(command.operands, shell, input),
  time: (command, shell, input) => {
    shell.touch("write", valuesOf(command, "--output"));
    return wrapper()(command, shell, input);
  },
  env: (command, shell, input) => {
    const operands = [...valuesOf(command, "--split-string").flatMap(splitWords), ...command.operands];
    return wrapper()({ ...command, operands }, shell, input);
  },
  sudo: (command, shell, input) => {
    if (has(command, "--list")) return undefined;
    if (has(command, "--edit")) return shell.touch("write", command.operands);
    const isShell = command.operands.length === 0 && has(command, "--shell", "--login");
    return wrapper()(isShell ? { ...command, operands: ["sh"] } : command, shell, input);
  },
  flock: (command, shell, input) => {
    const [, flag, script = ""] = command.operands;
    if (flag !== "-c" && flag !== "--command") return wrapper(1)(command, shell, input);
    return shell.machine.interpret(script, shell.fork(), input);
  },
  watch: (command, shell, input) =>
    has(command, "--exec")
      ? wrapper()(command, shell, input)
      : shell.machine.interpret(command.operands.join(" "), shell.fork(), input),
  ssh: ({ operands }, shell, input) => {
    if (operands.length === 0) return undefined;
    // Options may follow the host too.
    const words = readInvocation(["ssh", ...operands.slice(1)]).operands;
    if (words.length === 0) return shell.machine.start(["sh"], shell.remote(), input);
    return shell.machine.interpret(words.join(" "), shell.remote(), input);
  },
  "docker exec": inContainer,
  "docker run": inContainer,
  "docker compose exec": inContainer,
  "docker compose run": inContainer,
  "kubectl exec": inPod,
  "kubectl run": inPod,
  xargs,
  parallel,
};

function inPod({ args, operands }: Invocation, shell: Shell, input: Input): Output {
  const words = args.includes("--") ? args.slice(args.indexOf("--") + 1) : operands.slice(1);
  return startAfterSettings(words, shell.remote(), input);
}

function itemsOf(command: Invocation, shell: Shell, input: Input, byLine: boolean): string[] {
  const [file] = valuesOf(command, "--arg-file");
  const text = has(command, "--delimiter") ? UNKNOWN : file === undefined ? input.text() : shell.read(file)();
  const items = byLine ? text.split("\n").filter((line) => line !== "") : splitWords(text);
  return items.length === 0 ? [UNKNOWN] : items;
}

function xargs(command: Invocation, shell: Shell, input: Input): void {
  const mark = valuesOf(command, "-I", "--replace").at(-1) ?? (has(command, "--replace") ? "{}" : undefined);
  if (command.operands.length === 0) return;
  const items = (): string[] => itemsOf(command, shell, input, mark !== undefined || has(command, "--null"));
  startForEach(command.operands, mark, items, shell);
}

function parallel(command: Invocation, shell: Shell, input: Input): void {
  const at = command.operands.indexOf(":::");
  const words = at < 0 ? command.operands : command.operands.slice(0, at);
  const given = command.operands.slice(at + 1).filter((word) => word !== ":::");
  const items = at < 0 ? itemsOf(command, shell, input, true) : given;
  const line = words.join(" ");
  for (const item of items.length > LIMITS.items ? [UNKNOWN] : items) {
    const filled = line.includes("{}")
      ? line.replaceAll("{}", () => quoted(item))
      : `${line} ${quoted(item)}`;
    shell.machine.interpret(line === "" ? item : filled, shell.fork(), NO_INPUT);
  }
}

/** Programs to which the names that they are given make no difference, so the disk need not be searched. */
const HARMLESS = /^(?:ls|echo|stat|file|du|basename|dirname|prettier|eslint|sha\d*sum|md5sum)$/;

/** Starts a command with each item in the place of `mark`, or with all the items at its end. */
export function startForEach(
  words: readonly string[],
  mark: string | undefined,
  list: () => readonly string[],
  shell: Shell,
): void {
  const { program, family } = readInvocation(words.slice(0, 1));
  const onlyReads = /^(?:cat|head|grep|rg|cut)$/.test(family) && !shell.log.wantsReads;
  const items = onlyReads || HARMLESS.test(program) ? [UNKNOWN] : list();
  const start = (filled: readonly string[]): Output => shell.machine.start(filled, shell.fork(), NO_INPUT);
  if (!mark) return void start([...words, ...items]);
  for (const item of items) start(words.map((word) => word.replaceAll(mark, () => item)));
}
