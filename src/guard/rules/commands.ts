import type { Act, ExecAct } from "../acts.js";
import type { Ruling } from "../rails.js";
import { fingerprint } from "../repeats.js";
import { fits, isListed, shown, splitWords } from "../text.js";
import { matchStage, readPattern, type CommandPattern } from "./command-patterns.js";
import { cached, firstMatch, type Hearing } from "./hearing.js";

const patternsOf = cached(readPattern);

const WITH_TARGETS =
  "rm rimraf rmdir shred touch truncate find curl wget make npm.install npm.uninstall docker.rm docker.rmi " +
  "git.add git.branch git.checkout git.clean git.push git.restore git.rm git.tag";

export function judgeCommand(act: ExecAct, all: readonly Act[], hearing: Hearing): Ruling {
  const { program, args } = act.command;
  const matches = ({ stages }: CommandPattern, part: ExecAct, guesses: boolean): boolean => {
    const last = stages.at(-1);
    if (!last || !matchStage(last, part, hearing.rails, guesses)) return false;
    const isFed = (stage: (typeof stages)[number]): boolean =>
      act.isPiped &&
      all.some((other) => other.kind === "exec" && matchStage(stage, other, hearing.rails, false));
    return stages.slice(0, -1).every(isFed);
  };
  return hearing.rule({
    describe: () => `running ${shown([program, ...args].join(" "))}`,
    mark: () => `exec ${program} ${fingerprint([act.cwd, ...args].join("\n"))}`,
    match: ({ match }) => {
      const patterns = patternsOf(match.exec);
      const parts = patterns.some(({ isExclusion }) => isExclusion) ? [act, ...eachTarget(act)] : [act];
      const find = (guesses: boolean): CommandPattern | undefined =>
        parts
          .map((part) =>
            firstMatch(patterns, (pattern) => matches(pattern, part, guesses && !pattern.isExclusion)),
          )
          .find(Boolean);
      const sure = find(false);
      if (sure || !act.command.hasUnknown) return sure && { pattern: sure.text };
      const possible = find(true);
      return possible && { pattern: possible.text, isUnsure: true };
    },
  });
}

/** The command as if it were given once for each target, since an exception for one excuses no other. */
function eachTarget(act: ExecAct): ExecAct[] {
  const { family, verbs, operands } = act.command;
  const name = [family, ...verbs].join(".");
  if (!isListed(WITH_TARGETS, name)) return [];
  const remote = name === "git.push" ? operands.slice(0, 1) : [];
  return operands
    .slice(remote.length)
    .map((target) => ({ ...act, command: { ...act.command, operands: [...remote, target] } }));
}

/** A pattern that is no command, such as `> /dev/sda`, is looked for in the text. */
export function judgeCommandText(command: string, hearing: Hearing): Ruling {
  const squeezed = (text: string): string => splitWords(text).join("");
  return hearing.rule({
    describe: () => `running ${shown(command)}`,
    mark: () => `exec ${fingerprint(command)}`,
    match: ({ match }) => {
      const found = firstMatch(
        patternsOf(match.exec),
        ({ text, stages, isExclusion }) =>
          stages.length === 0 && fits(`*${squeezed(text.slice(isExclusion ? 1 : 0))}*`, squeezed(command)),
      );
      return found && { pattern: found.text };
    },
  });
}
