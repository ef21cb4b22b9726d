import { resolve } from "node:path";
import type { Adapter, AdapterSignature } from "../../plan/adapter.js";
import { constant } from "../../plan/expr.js";
import type { AdapterWork, Command, CommandWork } from "../../plan/plan.js";
import { coversOf } from "../../plan/requirement.js";
import { mapValues, own, toText, toWords, type ValueRecord } from "../../plan/value.js";
import { expandGlobs } from "../files/globs.js";
import { expandCommand, quoteWord } from "../process/command.js";
import type { Invocation } from "../process/spawn.js";
import type { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

/** A piece of work with its values filled in. `text` is how a person sees it. */
export type Call = { readonly text: string } & (
  | { readonly kind: "command"; readonly invocation: Invocation; readonly expect: string | undefined }
  | { readonly kind: "adapter"; readonly adapter: Adapter; readonly args: ValueRecord }
);

export type CommandCall = Call & { readonly kind: "command" };

export function resolveCall(work: CommandWork | AdapterWork, values: Values, workspace: Workspace): Call {
  if (work.kind === "command") {
    const expect = work.expect && toText(values.of(work.expect));
    return { ...resolveCommand(work.command, work, values, workspace), expect };
  }
  const adapter = workspace.adapter(work);
  const given = mapValues(adapter.signature.args, (argument, name) =>
    values.argument(values.of(own(work.args, name) ?? constant(argument.default ?? null)), argument.type),
  );
  const { takesCovers, takesStart } = adapter.signature;
  const args = {
    ...given,
    ...(takesCovers && { covers: coversOf(workspace.plan) }),
    ...(takesStart && { start: workspace.run.startCommit ?? null }),
  };
  return { kind: "adapter", adapter, args, text: `${work.adapter} ${JSON.stringify(args)}` };
}

/** A command in the folder and environment of the work that it belongs to. */
export function resolveCommand(
  command: Command,
  { dir, env }: Pick<CommandWork, "dir" | "env">,
  values: Values,
  { root }: Workspace,
): CommandCall {
  const { text, ...expanded } = expandCommand(command, (expr) => values.of(expr, dir));
  const variables = mapValues(env, (expr) => toText(values.of(expr, dir)));
  const setting = [
    ...(dir === undefined ? [] : [`cd ${quoteWord(dir)} && `]),
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${quoteWord(value)}; `),
  ];
  const invocation = {
    ...expanded,
    cwd: dir === undefined ? root : resolve(root, dir),
    env: { ...variables, ...expanded.env },
  };
  return { kind: "command", invocation, expect: undefined, text: setting.join("") + text };
}

/** What can be known of an adapter's arguments with nothing run: another step's output is `none`. */
export function argumentsBeforeRun(work: AdapterWork, { args }: AdapterSignature, root: string): ValueRecord {
  return mapValues(args, ({ type, default: fallback = null }, name) => {
    const expr = own(work.args, name) ?? constant(fallback);
    if (expr.op !== "const") return null;
    const isGlobs = type.kind === "list" && type.of.kind === "glob";
    return isGlobs ? expandGlobs(root, toWords(expr.value), { mayBeEmpty: true }) : expr.value;
  });
}
