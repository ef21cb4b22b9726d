import { resolve } from "node:path";
import type { Adapter, Tool } from "../plan/adapter.js";
import { takesSignatures, type AdapterWork, type Plan } from "../plan/plan.js";
import { commandsOf, worksOf } from "../plan/uses.js";
import { PlanIndex } from "./interpreter/plan-index.js";
import { secretVariable } from "./process/secrets.js";
import { findProgram, Toolbox } from "./process/tools.js";
import { argumentsBeforeRun } from "./work/call.js";
import { resultOfProblem } from "./work/execute.js";
import type { Surroundings } from "./work/workspace.js";

/** Something that a plan needs of the machine. */
export interface Need {
  readonly kind: "tool" | "program" | "secret";
  readonly name: string;
  readonly present: boolean;
  /** The version or the path of what is there, or how to get what is not. */
  readonly detail: string;
  /** The checks and actions that use it. */
  readonly usedBy: readonly string[];
}

/** Looks for everything that a plan needs. Of all programs it starts only adapters' tools, for their versions. */
export async function surveyNeeds(
  plan: Plan,
  { root, adapters, secrets, signal }: Surroundings,
): Promise<Need[]> {
  const tools = new Map<string, { tool: Tool; usedBy: string[] }>();
  const programs = new Map<string, { path: string | undefined; usedBy: string[] }>();
  for (const { id, work } of plan.steps.filter(({ leftOut }) => leftOut === undefined).flatMap(worksOf)) {
    for (const tool of work.kind === "adapter" ? await toolsOfAdapter(work, adapters, root) : []) {
      tools.set(tool.program, { tool, usedBy: [...(tools.get(tool.program)?.usedBy ?? []), id] });
    }
    // With a PATH of its own, a program may be what an earlier step builds.
    const commands = commandsOf(work);
    if (!commands || "PATH" in commands.env) continue;
    for (const name of new Set([...commands.command.programs, ...(commands.version?.programs ?? [])])) {
      const found = programs.get(name) ?? {
        path: findProgram(name, resolve(root, commands.dir ?? "")),
        usedBy: [],
      };
      found.usedBy.push(id);
      programs.set(name, found);
    }
  }
  const index = new PlanIndex(plan);
  const signed = [...plan.steps.map(({ id }) => id), ...index.checks.keys()].filter((id) =>
    takesSignatures(index.approversOf(id)),
  );
  if (signed.length > 0)
    programs.set("ssh-keygen", { path: findProgram("ssh-keygen", root), usedBy: signed });
  const toolbox = new Toolbox(root, signal);
  const toolNeeds = [...tools].map(([name, { tool, usedBy }]) =>
    toolbox.toolVersion(tool).then(
      (detail): Need => ({ kind: "tool", name, present: true, detail, usedBy }),
      (error: unknown): Need => ({
        kind: "tool",
        name,
        present: false,
        detail: resultOfProblem(error).summary,
        usedBy,
      }),
    ),
  );
  const programNeeds = [...programs].map(([name, { path, usedBy }]): Need => {
    const detail = path ?? "Install it, or put it on PATH";
    return { kind: "program", name, present: path !== undefined, detail, usedBy };
  });
  const secretNeeds = plan.secrets.map((name): Need => {
    const present = secrets.find(name) !== undefined;
    return {
      kind: "secret",
      name,
      present,
      detail: present ? "set" : `Set ${secretVariable(name)}`,
      usedBy: [],
    };
  });
  return [...(await Promise.all(toolNeeds)), ...programNeeds, ...secretNeeds];
}

export async function toolsOfAdapter(
  work: AdapterWork,
  adapters: readonly Adapter[],
  root: string,
): Promise<Tool[]> {
  const adapter = adapters.find(({ signature }) => signature.name === work.adapter);
  const more = await adapter?.toolsFor?.(argumentsBeforeRun(work, adapter.signature, root), root);
  return [...(adapter?.tools ?? []), ...(more ?? [])];
}
