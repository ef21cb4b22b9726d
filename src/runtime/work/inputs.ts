import { posix } from "node:path";
import type { AdapterWork, CommandWork, Step } from "../../plan/plan.js";
import { toWords } from "../../plan/value.js";
import { scriptsOf } from "../declared/adapter.js";
import { expandGlobs, isAmong } from "../files/globs.js";
import { absolute, statOf } from "../files/walk.js";
import { WorkProblem } from "../problem.js";
import { resolveCall, type Call } from "./call.js";
import { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

export interface ResolvedWork {
  /** With its secrets masked. */
  readonly call: Call;
  /** What it declares or names, its scripts, and what the commands before it wrote, which it may use without saying so. */
  readonly files: readonly string[];
  /** Scripts that it starts after other programs, which may have made them. */
  readonly laterScripts: readonly string[];
  /** Files that its `inputs` and its `outputs` both match. */
  readonly shared: readonly string[];
}

/** The call of a check or an action, and the files that it depends on. */
export function resolveWork(
  work: CommandWork | AdapterWork,
  step: Step,
  position: number,
  workspace: Workspace,
): ResolvedWork {
  const { root } = workspace;
  const values = new Values(workspace, "masked");
  const call = resolveCall(work, values, workspace);
  if (work.kind === "adapter" && work.declared && !work.wholeTree && values.files.size === 0)
    throw new WorkProblem("fail", "its arguments name no file");
  const outputs = work.kind === "command" ? Object.values(work.outputs).map(toWords) : [];
  const isOutput = (path: string): boolean => outputs.some((globs) => isAmong(globs, path));
  const globs = work.inputs && toWords(values.of(work.inputs));
  if (globs?.length === 0) throw new WorkProblem("fail", "its `inputs` name no file");
  const declared = globs ? expandGlobs(root, globs) : [];
  const started = work.kind === "command" ? work.command : work.declared && scriptsOf(work.declared.command);
  if (!started) return { call, files: [...values.files, ...declared], laterScripts: [], shared: [] };

  const dir = (work.kind === "command" && work.dir) || "";
  const existing = (scripts: readonly string[]): string[] =>
    scripts
      .map((path) => (path.startsWith("/") ? path : posix.join(dir, path)))
      .filter((path) => statOf(absolute(root, path))?.isFile() && !isOutput(path));
  const named = [...values.files, ...declared, ...writtenBefore(step, position, workspace)];
  return {
    call,
    files: [...named.filter((path) => !isOutput(path)), ...existing(started.scripts)],
    laterScripts: existing(started.laterScripts),
    shared: named.filter(isOutput),
  };
}

function writtenBefore(step: Step, position: number, { state, writers }: Workspace): string[] {
  if (writers === 0n) return [];
  const earlier = [
    ...state.index.ancestry
      .ancestors(step.id, writers)
      .flatMap((ancestor) => (ancestor.kind === "phase" ? ancestor.checks : [])),
    ...(step.kind === "phase" ? step.checks.slice(0, position) : []),
  ];
  return earlier.flatMap(({ id, work }) =>
    work.kind === "command" ? Object.keys(state.checks.get(id)?.evidence?.written ?? {}) : [],
  );
}
