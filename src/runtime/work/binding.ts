import type { Digest, Manifest } from "../../plan/journal.js";
import { belongsToWholeTree, type AdapterWork, type CommandWork } from "../../plan/plan.js";
import { commandsOf, type Commands } from "../../plan/uses.js";
import type { Tools } from "../engine.js";
import { digestOf } from "../files/digest.js";
import { statOf } from "../files/walk.js";
import { WorkProblem } from "../problem.js";
import { resolveCommand, type Call } from "./call.js";
import { resolveWork } from "./inputs.js";
import { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

/** All that a check's result belongs to, as it is at this moment. */
export interface Binding {
  readonly key: Digest;
  readonly inputs: Manifest;
  readonly inputsDigest: Digest;
  /** The inputs that the command may have made itself. */
  readonly laterScripts: readonly string[];
  /** Files that its `inputs` and its `outputs` both match. They are no part of the key. */
  readonly shared: readonly string[];
  readonly tools: Readonly<Record<string, string>>;
  /** With its secrets masked. */
  readonly call: Call;
  /** The key that it would have with these tools. */
  keyWith(tools: Tools): Digest;
}

/** With `known`, no tool of this machine is asked. */
export async function bindCheck(
  id: string,
  work: CommandWork | AdapterWork,
  workspace: Workspace,
  known?: Tools,
): Promise<Binding> {
  const { plan, state, surroundings } = workspace;
  const indexed = state.index.checks.get(id);
  if (!indexed) throw new Error(`${id} is no check of this plan`);
  const { call, files, laterScripts, shared } = resolveWork(work, indexed.phase, indexed.position, workspace);
  const tools = known ?? (await toolsOf(work, call, workspace));
  const stated = belongsToWholeTree(work) ? [...files, ...(await workspace.wholeTree())] : files;
  const inputs = workspace.tree.manifest([...stated, ...laterScripts]);
  const inputsDigest = digestOf(inputs);
  const effects = state.effectsBefore(id);
  const { platform, arch } = surroundings.elsewhere?.checks.has(id) ? surroundings.elsewhere : process;
  const keyWith = (versions: Tools): Digest =>
    digestOf([
      [surroundings.version, platform, arch],
      [plan.workflow, plan.profile, plan.params],
      [
        indexed.check,
        state.index.keepsStdout(id),
        call.text,
        call.kind === "command" ? call.expect : undefined,
      ],
      effects,
      versions,
      inputsDigest,
    ]);
  return {
    key: keyWith(tools),
    keyWith,
    inputs,
    inputsDigest,
    laterScripts: laterScripts.filter((path) => !stated.includes(path)),
    shared,
    tools,
    call,
  };
}

export async function toolsOf(
  work: CommandWork | AdapterWork,
  call: Call,
  workspace: Workspace,
): Promise<Record<string, string>> {
  const commands = commandsOf(work);
  if (commands) return programsOf(commands, call, workspace);
  if (call.kind !== "adapter") return {};
  const { toolbox, root } = workspace;
  const { adapter, args } = call;
  const tools = [...adapter.tools, ...((await adapter.toolsFor?.(args, root)) ?? [])];
  const versions = tools.map(async (tool) => [tool.program, await toolbox.toolVersion(tool)] as const);
  return { ...Object.fromEntries(await Promise.all(versions)), ...(await adapter.factsOf?.(args, root)) };
}

async function programsOf(
  commands: Commands,
  call: Call,
  workspace: Workspace,
): Promise<Record<string, string>> {
  const { toolbox } = workspace;
  const { command, version, dir } = commands;
  const cwd = call.kind === "command" ? call.invocation.cwd : workspace.root;
  const searchPath = call.kind === "command" ? call.invocation.env["PATH"] : undefined;
  if (dir !== undefined && !statOf(cwd)?.isDirectory()) {
    throw new WorkProblem("fail", `its \`dir\`, ${dir}, is no folder`);
  }
  if (version) {
    const { invocation, text } = resolveCommand(
      version,
      commands,
      new Values(workspace, "masked"),
      workspace,
    );
    return { [text]: await toolbox.printedVersion(invocation, text) };
  }
  return Object.fromEntries(
    command.programs.flatMap((name) => {
      const identity = toolbox.identity(name, cwd, searchPath);
      return identity === undefined ? [] : [[name, identity]];
    }),
  );
}
