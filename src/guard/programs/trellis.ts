/** Trellis's own commands: those that are a person's, and those that write a file. */
import { objection } from "../rulings.js";
import type { Shell } from "../shell/shell.js";
import { isKnown, isListed, shown } from "../text.js";
import { has, valuesOf, type Invocation } from "./invocation.js";
import { named } from "./writers.js";

const FOR_PEOPLE =
  "approve reject cancel resolve resume rollback prune init import wave.accept hook.install hook.uninstall worktree.remove ci.release";

export function trellis(command: Invocation, parent: Shell): void {
  if (has(command, "--help", "--version")) return;
  const { verbs, operands } = command;
  const name = verbs.join(".");
  const what = `running ${shown(["trellis", ...command.args].join(" "))}`;
  if (!isKnown(name))
    return parent.doubt(`${what}, a command of Trellis that cannot be known`, "Write it out");
  const runs = name === "run" || name === "verify";
  const rewrites = name === "fmt" && !has(command, "--check");
  if (isListed(FOR_PEOPLE, name) || rewrites || (runs && has(command, "--new", "--plan"))) {
    const advice = "Ask a person to run it. `trellis next` says what you can do meanwhile";
    return parent.log.rule(
      objection("deny", "trellis.people", `${what}, which is for a person to decide`, advice),
    );
  }
  if (runs && !has(command, "--dry-run")) judgeRun(command, what, parent);
  const shell = parent.fork(valuesOf(command, "--directory").at(-1));
  shell.touch("write", named(valuesOf(command, "--output")));
  if (name === "scenario.new") shell.touch("write", withoutSources(command).slice(0, 1));
  if (name === "wave.convert") shell.touch("write", operands.slice(1, 2));
}

function judgeRun(command: Invocation, what: string, shell: Shell): void {
  const { held } = shell.log.rails;
  const workflows = [...command.operands.slice(0, 1), ...valuesOf(command, "--workflow")];
  if (held.length === 0) return;
  if (!workflows.every(isKnown))
    return shell.doubt(`${what}, whose workflow cannot be known`, "Write out its name");
  // A new work tree has no run, and so no task that would hold the agent there.
  const leaves = has(command, "--worktree", "--worktree-name", "--rules");
  if (!leaves && workflows.length > 0 && !workflows.some((each) => held.includes(each))) return;
  const why = `${what} while ${held.map(shown).join(" and ")} has tasks under way`;
  const advice = "Use `trellis next` to see the task, and `trellis done` to have it checked";
  shell.log.rule(objection("deny", "trellis.held", why, advice));
}

/** `--sources` takes every word up to the next option. */
function withoutSources({ args, options, operands }: Invocation): string[] {
  const start = options.find(({ name }) => name === "--sources")?.at ?? args.length;
  const sources = args.slice(start + 1, options.find(({ at }) => at > start)?.at);
  return operands.filter((word) => !sources.includes(word));
}
