/** What can follow a colon. */
import { BLOCKS, type BlockSpec } from "../../compiler/blocks.js";
import { childrenOf, type Outline } from "../../compiler/check/outline.js";
import type { Program } from "../../compiler/check/program.js";
import type { Block } from "../../compiler/syntax/ast.js";
import { LEVELS } from "../../plan/plan.js";
import { own } from "../../plan/value.js";
import type { Drafts } from "./drafts.js";
import type { Site } from "./site.js";
import { adapterThing, blockThing, wordThing, type Thing, type Things } from "./things.js";

const LEVEL_DOCS = {
  fast: "Quick feedback. It opens no gate whose stages it leaves out.",
  standard: "The default profile.",
  strict: "The profile that leaves nothing out.",
};

/** For a block of this kind that stands at `site`. With `only`, no other workflow of the stdlib is read. */
export function targetsFor(site: Site, keyword: string, only?: string): Things {
  const { program } = site.drafts;
  const target = own<BlockSpec>(BLOCKS, keyword)?.target;
  if (target === "adapter") return adapters(program, keyword === "action" ? "action" : "check", only);
  if (target === "profile") return profiles(site);
  if (target === undefined) return new Map();
  const names =
    only === undefined
      ? [...program.workflows.keys(), ...program.host.stdlibNames().map((name) => `std.${name}`)]
      : [only];
  const fits = (name: string, { children }: Outline): boolean =>
    target === "workflow" || (name.startsWith("std.") && children.every(({ kind }) => kind === "policy"));
  return new Map(
    names.flatMap((name) => {
      const workflow = program.workflowNamed(name);
      return workflow && fits(name, workflow) ? [[name, blockThing(workflow)]] : [];
    }),
  );
}

/** The workflow, profile, policy or adapter that has a block's name. */
export function declaredIn({ program }: Drafts, { keyword, name }: Block): Thing | undefined {
  if (keyword.text === "profile") return profileThing(name.text, program);
  if (keyword.text === "adapter") return adapters(program, "check", name.text).get(name.text);
  const table = keyword.text === "policy" ? program.policies : program.workflows;
  const outline = name.span.file.isStdlib ? program.workflowNamed(`std.${name.text}`) : table.get(name.text);
  return outline && blockThing(outline);
}

function adapters(program: Program, kind: "check" | "action", only: string | undefined): Things {
  const isWanted = (name: string): boolean => only === undefined || name === only;
  const declared = kind === "check" ? [...program.adapterBlocks].filter(([name]) => isWanted(name)) : [];
  const builtIn = program.host.adapters.filter((adapter) => adapter.kind === kind && isWanted(adapter.name));
  return new Map([
    ...declared.map(
      ([name, outline]) =>
        [name, { ...blockThing(outline), adapter: program.adapters.get(name)?.signature }] as const,
    ),
    ...builtIn.map((adapter) => [adapter.name, adapterThing(adapter)] as const),
  ]);
}

function profiles(site: Site): Things {
  const { program } = site.drafts;
  const workflow = site.workflow?.thing?.outline;
  const names = [...program.profiles.values(), ...(workflow ? childrenOf(workflow, "profile") : [])].map(
    ({ name }) => name.text,
  );
  return new Map([
    ...names.flatMap((name) => {
      const thing = profileThing(name, program);
      return thing ? [[name, thing] as const] : [];
    }),
    ...LEVELS.map((level) => [level, wordThing("profile", level, LEVEL_DOCS[level])] as const),
  ]);
}

/** A workflow that is used takes its own profile of the same name, so all that share a name are one. */
function profileThing(name: string, program: Program): Thing | undefined {
  const all = [
    ...program.profiles.values(),
    ...[...program.workflows.values()].flatMap((workflow) => childrenOf(workflow, "profile")),
  ];
  const named = all.filter((profile) => profile.name.text === name);
  const [first] = named;
  return first && { ...blockThing(first), declarations: named.map((profile) => profile.name) };
}
