import { posix } from "node:path";
import type { Digest, Manifest } from "../../plan/journal.js";
import type { AdapterWork, Check, CommandWork, Step } from "../../plan/plan.js";
import { toWords } from "../../plan/value.js";
import { digestOf } from "../files/digest.js";
import { absolute, statOf } from "../files/walk.js";
import { WorkProblem } from "../problem.js";
import { resolveCall, resolveCommand, type Call } from "./call.js";
import { Values } from "./values.js";
import { isAmong, type Workspace } from "./workspace.js";

/** All that a check's result belongs to, as it is at this moment. */
export interface Binding {
  readonly key: Digest;
  readonly inputs: Manifest;
  readonly inputsDigest: Digest;
  readonly tools: Readonly<Record<string, string>>;
  /** With its secrets masked. */
  readonly call: Call;
}

export function belongsToWholeTree(work: Check["work"]): boolean {
  return work.kind === "command" && !work.inputs;
}

export async function bindCheck(
  id: string,
  work: CommandWork | AdapterWork,
  workspace: Workspace,
): Promise<Binding> {
  const { plan, state, surroundings } = workspace;
  const indexed = state.index.checks.get(id);
  if (!indexed) throw new Error(`${id} is no check of this plan`);
  const { call, files } = resolveWork(work, indexed.phase, indexed.position, workspace);
  const tools = await toolsOf(work, call, workspace);
  const inputs = workspace.tree.manifest(
    belongsToWholeTree(work) ? [...files, ...(await workspace.wholeTree())] : files,
  );
  const inputsDigest = digestOf(inputs);
  const origin = [
    surroundings.version,
    process.platform,
    process.arch,
    plan.workflow,
    plan.profile,
    plan.params,
  ];
  const expect = call.kind === "command" ? call.expect : undefined;
  const key = digestOf([
    origin,
    indexed.check,
    state.index.keepsStdout(id),
    call.text,
    expect,
    tools,
    inputsDigest,
  ]);
  return { key, inputs, inputsDigest, tools, call };
}

/**
 * The call, and the files that it depends on: those it declares or reads by name, the project's
 * scripts that it runs, and what the commands before it wrote, which it may use without saying so.
 */
export function resolveWork(
  work: CommandWork | AdapterWork,
  step: Step,
  position: number,
  workspace: Workspace,
): { readonly call: Call; readonly files: string[] } {
  const values = new Values(workspace, "masked");
  const call = resolveCall(work, values, workspace);
  const outputs = work.kind === "command" ? Object.values(work.outputs).map(toWords) : [];
  if (work.inputs) {
    const globs = toWords(values.of(work.inputs));
    if (globs.length === 0) throw new WorkProblem("fail", "its `inputs` name no file");
    values.expand(globs, outputs.flat());
  }
  const implied =
    work.kind === "command"
      ? [...scriptsOf(work, workspace), ...writtenBefore(step, position, workspace)]
      : [];
  return {
    call,
    files: [...values.files, ...implied].filter((path) => !outputs.some((globs) => isAmong(globs, path))),
  };
}

function scriptsOf({ command, dir }: CommandWork, { root }: Workspace): string[] {
  return [...command.programs.filter((program) => program.includes("/")), ...command.scripts]
    .map((path) => (path.startsWith("/") ? path : posix.join(dir ?? "", path)))
    .filter((path) => statOf(absolute(root, path))?.isFile());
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

export async function toolsOf(
  work: CommandWork | AdapterWork,
  call: Call,
  workspace: Workspace,
): Promise<Record<string, string>> {
  const { toolbox } = workspace;
  if (call.kind === "adapter") {
    const versions = await Promise.all(call.adapter.tools.map((tool) => toolbox.toolVersion(tool)));
    return Object.fromEntries(
      call.adapter.tools.map(({ program }, index) => [program, versions[index] ?? ""]),
    );
  }
  if (work.kind !== "command") return {};
  const { cwd, env } = call.invocation;
  if (work.dir !== undefined && !statOf(cwd)?.isDirectory())
    throw new WorkProblem("fail", `its \`dir\`, ${work.dir}, is no folder`);
  if (work.version) {
    const { invocation, text } = resolveCommand(
      work.version,
      work,
      new Values(workspace, "masked"),
      workspace,
    );
    return { [text]: await toolbox.printedVersion(invocation, text) };
  }
  // A program named by a path is an input, or is made by the command itself.
  const named = work.command.programs.filter((program) => !program.includes("/"));
  return Object.fromEntries(
    named.flatMap((name) => {
      const identity = toolbox.identity(name, cwd, env["PATH"]);
      return identity === undefined ? [] : [[name, identity]];
    }),
  );
}
