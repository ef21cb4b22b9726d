/** Git's commands that name the files that they change. The others are left to `exec` rules. */
import { below, child } from "../paths.js";
import { NO_INPUT, type Shell } from "../shell/shell.js";
import { SOME, UNKNOWN } from "../text.js";
import { move } from "./copiers.js";
import { has, valuesOf, type Invocation } from "./invocation.js";
import { lines, type Behaviour, type Behaviours } from "./process.js";
import { search, someOf } from "./readers.js";

const writesOutput = inRepository((command, shell) => shell.touch("write", valuesOf(command, "--output")));

export const GIT: Behaviours = {
  "git mv": inRepository((command, shell) => (has(command, "--dry-run") ? undefined : move(command, shell))),
  "git rm": inRepository((command, shell) => {
    if (!has(command, "--cached", "--dry-run"))
      shell.touch("delete", pathsOf(command.operands), { extent: "all" });
  }),
  "git checkout": inRepository((command, shell) => restore(checkedOut(command, shell), shell)),
  "git restore": inRepository((command, shell) => {
    if (has(command, "--worktree") || !has(command, "--staged")) restore(command.operands, shell);
  }),
  "git clean": inRepository((command, shell) => {
    if (has(command, "--dry-run") || !has(command, "--force")) return;
    if (command.operands.length > 0) return shell.touch("delete", someOf(pathsOf(command.operands), shell));
    // Git ignores Trellis's records, so these flags would remove them.
    const isSpared = valuesOf(command, "--exclude").some((pattern) => pattern.includes(".trellis"));
    if (has(command, "-x", "-X") && has(command, "-d") && !isSpared && shell.kindOf(".trellis"))
      shell.touch("delete", ".trellis");
  }),
  "git stash": inRepository((command, shell) => {
    const saves = ["push", "save"].includes(command.verbs[1] ?? "push");
    if (saves && has(command, "--all") && shell.kindOf(".trellis")) shell.touch("delete", ".trellis");
  }),
  "git diff": writesOutput,
  "git log": writesOutput,
  "git archive": writesOutput,
  "git grep": inRepository(search),
  "git ls-files": inRepository(
    ({ operands }, shell) =>
      () =>
        lines(someOf(pathsOf(operands), shell)),
  ),
  "git rev-parse": inRepository((command, { cwd, log }) => {
    const isInProject =
      below(log.rails.root, cwd) !== undefined && log.disk.kindOf(child(log.rails.root, ".git"));
    return has(command, "--show-toplevel") && isInProject ? () => lines([log.rails.root]) : undefined;
  }),
  "git submodule foreach": ({ operands }, shell) =>
    shell.machine.interpret(operands.join(" "), shell.fork(UNKNOWN), NO_INPUT),
  "git bisect run": inRepository(({ operands }, shell) => shell.machine.start(operands, shell, NO_INPUT)),
  "git rebase": inRepository((command, shell) => {
    for (const script of valuesOf(command, "--exec")) shell.machine.interpret(script, shell.fork(), NO_INPUT);
  }),
};

/** Adds the options that operands stand for: `+main` is `--force`, `:main` is `--delete`, and a path follows `--`. */
export function withImpliedOptions(command: Invocation, shell: Shell): Invocation {
  if (command.family !== "git") return command;
  const { verbs, operands, options } = command;
  const pushes = (mark: string): boolean =>
    verbs[0] === "push" && operands.some((word) => word.startsWith(mark) && word !== mark);
  const implied = [
    ...(pushes("+") ? ["--force"] : []),
    ...(pushes(":") ? ["--delete"] : []),
    ...(verbs[0] === "checkout" && checkedOut(command, placed(command, shell)).length > 0 ? ["--"] : []),
  ];
  const mayBePath = verbs[0] === "checkout" && !makesBranch(command) && operands[0]?.startsWith(UNKNOWN);
  const guessed = mayBePath ? [{ name: "--", at: -2, isGuess: true }] : [];
  return { ...command, options: [...options, ...implied.map((name) => ({ name, at: -2 })), ...guessed] };
}

function placed({ options, args, verbs }: Invocation, shell: Shell): Shell {
  const end = args.indexOf(verbs[0] ?? "");
  return options.reduce(
    (each, { name, value, at }) => (name === "-C" && at < end ? each.fork(value) : each),
    shell.fork(),
  );
}

function inRepository(behaviour: Behaviour): Behaviour {
  return (command, shell, input) => behaviour(command, placed(command, shell), input);
}

function makesBranch(command: Invocation): boolean {
  return has(command, "-b", "-B", "--orphan", "--track");
}

/** Without `--`, a first operand is a branch unless it is plainly a path. */
function checkedOut(command: Invocation, shell: Shell): readonly string[] {
  const { args, operands } = command;
  if (args.includes("--")) return args.slice(args.indexOf("--") + 1);
  if (makesBranch(command)) return [];
  const [first = ""] = operands;
  const isPath =
    /^\.|^:\/$|\/$|\*/.test(first) || has(command, "--ours", "--theirs") || shell.kindOf(first) === "file";
  return operands.slice(isPath ? 0 : 1);
}

/** Of a folder, only the files that differ are written. */
function restore(operands: readonly string[], shell: Shell): void {
  const paths = pathsOf(operands);
  shell.touch(
    "write",
    paths.map((path) => (shell.kindOf(path) === "folder" ? child(path, SOME) : path)),
    { follow: false },
  );
}

/** Git matches wildcards itself, at any depth. */
function pathsOf(pathspecs: readonly string[]): string[] {
  return pathspecs
    .filter((pathspec) => !/^:(?:[!^]|\(exclude)/.test(pathspec))
    .map((pathspec) => (pathspec.startsWith(":") ? UNKNOWN : pathspec.replace(/^[^/]*\*.*$/s, `./${SOME}`)));
}
