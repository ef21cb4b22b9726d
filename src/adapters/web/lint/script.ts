import { basename } from "node:path";
import { own } from "../../../plan/value.js";
import { invalidCall } from "../../outcome.js";
import { commandsOf, NO_OP, toolCalledBy, type ScriptCommand, type ToolCall } from "../scripts.js";
import { LINTER_NAMES, type LinterName } from "./linters.js";

/** These start other commands, among which a linter may be. */
const STARTS_OTHERS =
  /^(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|concurrently|turbo|nx|lerna|wireit|next|ng|vue-cli-service|make|xargs|(?:ba|z)?sh|.*\.sh)$/;
const NEVER_LINTS = ["prettier", "oxfmt", "dprint", "biome", "tsc", "vue-tsc", "echo"];

export interface LintScript {
  readonly calls: readonly ToolCall<LinterName>[];
  /** The programs of its other commands. */
  readonly notRun: readonly string[];
}

/** Refuses a script that may lint in a way that cannot be seen, unless the workflow has `chosen` its linter. */
export function readLintScript(
  name: string,
  scripts: Readonly<Record<string, string>>,
  chosen: readonly LinterName[],
): LintScript {
  const commands = [`pre${name}`, name, `post${name}`].flatMap((each) => commandsOf(each, scripts));
  const changesFolder = commands.some(({ words }) => words[0] === "cd");
  const [calls, others] = [new Array<ToolCall<LinterName>>(), new Array<ScriptCommand>()];
  for (const command of commands.filter(({ words }) => words[0] !== NO_OP)) {
    const call = toolCalledBy(command, chosen.length > 0 ? chosen : LINTER_NAMES);
    if (!call || (call.program === "biome" && call.args[0] === "format")) others.push(command);
    else if (!command.expands && !changesFolder) calls.push(call);
    else
      throw invalidCall(
        `The \`${name}\` script needs a shell to call ${call.program}. Name a script that calls it plainly; in std.web, with \`lint_script\`.`,
      );
  }
  const notRun = [...new Set(others.map(programOf))];
  if (chosen.length > 0) return { calls, notRun };
  if (name !== "lint" && own(scripts, name) === undefined)
    throw invalidCall(`package.json has no \`${name}\` script.`);
  const hidden = others.find(
    (command) => !toolCalledBy(command, NEVER_LINTS) && (calls.length === 0 || mayHideLinter(command)),
  );
  if (!hidden) return { calls, notRun };
  throw invalidCall(
    `Trellis cannot tell what ${programOf(hidden)} lints in the \`${name}\` script. Name a script that calls ESLint, oxlint or Biome plainly; in std.web, with \`lint_script\`, or give \`lint_command\`. Or set \`linter\` to run only that one.`,
  );
}

function mayHideLinter({ words }: ScriptCommand): boolean {
  const [first, second = ""] = words;
  return (
    first === undefined ||
    STARTS_OTHERS.test(basename(first === "npx" ? second : first)) ||
    words.some((word) => /(?:^|[\s/])(?:eslint|oxlint|biome)(?:$|[\s@])/.test(word))
  );
}

function programOf({ words: [first, second] }: ScriptCommand): string {
  if (first === undefined) return "a compound command";
  return `\`${second !== undefined && /^(?:npx|node|tsx)$/.test(first) ? `${first} ${second}` : first}\``;
}
