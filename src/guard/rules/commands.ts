import type { Act, ExecAct } from "../acts.js";
import type { Ruling } from "../rails.js";
import { fingerprint } from "../repeats.js";
import { fits, shown, splitWords } from "../text.js";
import { matchStage, readPattern, type CommandPattern } from "./command-patterns.js";
import { cached, firstMatch, type Hearing } from "./hearing.js";

const patternsOf = cached(readPattern);

export function judgeCommand(act: ExecAct, all: readonly Act[], hearing: Hearing): Ruling {
  const { program, args } = act.command;
  const matches = ({ stages }: CommandPattern, guesses: boolean): boolean => {
    const last = stages.at(-1);
    if (!last || !matchStage(last, act, hearing.rails, guesses)) return false;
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
      const sure = firstMatch(patterns, (pattern) => matches(pattern, false));
      if (sure || !act.command.hasUnknown) return sure && { pattern: sure.text };
      const possible = firstMatch(patterns, (pattern) => matches(pattern, !pattern.isExclusion));
      return possible && { pattern: possible.text, isUnsure: true };
    },
  });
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
