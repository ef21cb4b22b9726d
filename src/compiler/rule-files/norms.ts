import { constant } from "../../plan/expr.js";
import type { Check, Command } from "../../plan/plan.js";
import { LIMITS } from "../limits.js";
import { analyseTemplate } from "../shell/template.js";
import type { Located, Problems } from "./datum.js";

/** A result that a rule file demands. */
export interface Norm {
  readonly id: string;
  /** Shell text, as it was written. */
  readonly script: string;
  readonly command: Command;
  readonly expect: string | undefined;
  readonly blocking: boolean;
}

/** Shell text with no holes: a `${x}` in it is the shell's own. */
export function commandOf({ value, span }: Located<string>, problems: Problems): Command | undefined {
  if (value.split("\n").every((line) => /^\s*(?:#|$)/.test(line)))
    return problems.error(span, "This command is empty", "It would pass without checking anything.");
  if (value.length > LIMITS.commandCharacters / 2)
    return problems.error(span, "This command is too long", "Move it to a script.");
  const { syntaxError, started } = analyseTemplate([value], [], new Map());
  if (syntaxError !== undefined)
    return problems.error(span, `This command is not valid shell: ${syntaxError}`);
  // Otherwise only the last line would decide whether it passed.
  return { kind: "shell", parts: value.includes("\n") ? ["set -e\n", value] : [value], ...started.names };
}

/** `id` is that of its phase, a dot, and a name. */
export function checkOf({ command, expect, blocking }: Norm, id: string): Check {
  const expected = expect === undefined ? undefined : constant(expect);
  return {
    id,
    blocking,
    covers: [],
    work: { kind: "command", command, outputs: {}, expect: expected, env: {} },
  };
}
