/** What can stand before a `=`. */
import { COMMAND_ATTRIBUTES } from "../../compiler/blocks.js";
import { childrenOf, FOLDER, type Outline } from "../../compiler/check/outline.js";
import type { Site } from "./site.js";
import { argumentThing, attributeThing, paramThing, type Thing, type Things } from "./things.js";

export function slotsOf(site: Site): Things {
  const { spec, keyword, block } = site;
  const hasAdapter = spec?.target === "adapter" && block?.target !== undefined;
  const isExcluded = (name: string): boolean =>
    hasAdapter &&
    (name === "confirm" || COMMAND_ATTRIBUTES.some((each) => each === name)) &&
    !(keyword === "action" && name === "inputs");
  const passed = keyword === "profile" ? settingsOf(site) : argumentsOf(site);
  const folder = passed.get(FOLDER);
  return new Map([
    ...passed,
    ...(folder ? [["dir", { ...folder, slot: { ...folder.slot, isRequired: false } }] as const] : []),
    ...(spec?.attributes ?? []).flatMap((name) =>
      isExcluded(name) ? [] : [[name, attributeThing(name, keyword)] as const],
    ),
  ]);
}

function argumentsOf({ target, keyword }: Site): Things {
  if (keyword === "policy" || !target) return new Map();
  const { outline, adapter } = target;
  if (!outline)
    return new Map(
      Object.entries(adapter?.args ?? {}).map(([name, argument]) => [name, argumentThing(name, argument)]),
    );
  return new Map(
    outline.params.map((param) => {
      const thing = paramThing(param);
      const takes = outline.kind === "adapter" ? "outputs" : undefined;
      return [param.name.text, { ...thing, slot: { isRequired: thing.slot?.isRequired ?? false, takes } }];
    }),
  );
}

/** A profile sets the params of its workflows, and those that their `use`s leave alone. */
function settingsOf({ drafts: { program }, workflow }: Site): Things {
  const own = workflow?.thing?.outline;
  const reached = new Set<Outline>(own ? [own] : program.workflows.values());
  const params = new Set([...reached].flatMap((each) => each.params));
  for (const each of reached) {
    for (const use of childrenOf(each, "use")) {
      const used = use.target && program.workflowNamed(use.target.text);
      if (used) reached.add(used);
      for (const param of used?.params ?? []) if (!use.arguments.has(param.name.text)) params.add(param);
    }
  }
  const settings = new Map<string, Thing>();
  for (const param of params) {
    const first = settings.get(param.name.text) ?? {
      ...paramThing(param),
      slot: { isRequired: false },
      declarations: [],
    };
    settings.set(param.name.text, { ...first, declarations: [...first.declarations, param.name] });
  }
  return settings;
}
