import { UNKNOWN_OUTPUT, NO_OUTPUT, type Input, type Output, type Shell } from "../shell/shell.js";
import { entryOf, isKnown, shown } from "../text.js";
import { BUILTINS } from "./builtins.js";
import { COPIERS } from "./copiers.js";
import { DATABASES } from "./databases.js";
import { find } from "./find.js";
import { GIT, withImpliedOptions } from "./git.js";
import { has, readInvocation, type Invocation } from "./invocation.js";
import { PACKAGE_MANAGERS, withImpliedRun } from "./packages.js";
import type { Behaviour, Behaviours } from "./process.js";
import { READERS } from "./readers.js";
import { SHELLS } from "./shells.js";
import { trellis } from "./trellis.js";
import { WRAPPERS } from "./wrappers.js";
import { WRITERS } from "./writers.js";

const TABLES: readonly Behaviours[] = [
  BUILTINS,
  WRAPPERS,
  SHELLS,
  PACKAGE_MANAGERS,
  WRITERS,
  COPIERS,
  READERS,
  GIT,
  DATABASES,
  { find, trellis },
];

export function startProgram(words: readonly string[], shell: Shell, input: Input): Output {
  if (words.length === 0) return NO_OUTPUT;
  shell.log.budget.spend(words.length >> 3);
  const command = withImpliedOptions(readInvocation(words), shell);
  if (!isKnown(command.program)) {
    shell.doubt(`running ${shown(words.join(" "))}, a program that cannot be known`, "Write out its name");
    return UNKNOWN_OUTPUT;
  }
  const behaviour = behaviourOf(command);
  // After any other program's `--help`, it may be an argument that is passed on.
  const isHelp = command.isDescribed && has(command, "--help") && command.operands.length === 0;
  if (isHelp && command.family !== "find") return UNKNOWN_OUTPUT;
  for (const form of withImpliedRun(command))
    shell.log.add({ kind: "exec", command: form, cwd: shell.cwd, isPiped: input.isPiped });
  return behaviour?.(command, shell, input) ?? UNKNOWN_OUTPUT;
}

/** That of the longest run of subcommands that has one. */
function behaviourOf({ family, verbs }: Invocation): Behaviour | undefined {
  for (let count = verbs.length; count >= 0; count--) {
    const key = [family, ...verbs.slice(0, count)].join(" ");
    for (const table of TABLES) {
      const behaviour = entryOf(table, key);
      if (behaviour) return behaviour;
    }
  }
  return undefined;
}
