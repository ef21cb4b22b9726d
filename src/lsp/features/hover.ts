import {
  NEVER,
  instancesOf,
  usesAround,
  type CheckDraft,
  type Entity,
  type StepDraft,
} from "../../compiler/check/drafts.js";
import { holds, type Span } from "../../compiler/source.js";
import { LEVELS } from "../../plan/plan.js";
import { typeName } from "../../plan/type.js";
import type { Drafts } from "../model/drafts.js";
import type { Mention } from "../model/mentions.js";
import type { View } from "../model/project.js";
import type { Thing } from "../model/things.js";

export function mentionAt(view: View, offset: number): Mention | undefined {
  return view.mentions().names.findLast(({ span }) => holds(span, offset));
}

export function hover(view: View, offset: number): { span: Span; markdown: string } | undefined {
  const { span, thing } = mentionAt(view, offset) ?? {};
  if (!span || !thing) return undefined;
  const target = thing.entity && thing.outline?.target?.text;
  const { program } = view.site.drafts;
  const targetDoc =
    target &&
    (
      program.workflowNamed(target) ??
      program.adapterBlocks.get(target) ??
      program.host.adapters.find(({ name }) => name === target)
    )?.doc;
  const parts = [
    codeBlock(thing.signature),
    describe({ ...thing, doc: thing.doc ?? targetDoc }),
    thing.entity && profilesOf(thing.entity, view.site.drafts),
  ];
  return { span, markdown: parts.filter(Boolean).join("\n\n") };
}

/** Its documentation, and what it must be given and what it gives. */
export function describe({ doc, kind, adapter, outline }: Thing): string {
  const ofWorkflow = kind === "workflow" ? (outline?.params ?? []) : [];
  const required = [
    ...Object.entries(adapter?.args ?? {}).flatMap(([name, argument]) =>
      argument.default === undefined ? name : [],
    ),
    ...ofWorkflow.flatMap(({ name, type, default: fallback }) =>
      fallback || type.kind === "optional" ? [] : name.text,
    ),
  ];
  const outputs = Object.entries(adapter?.outputs ?? {}).map(
    ([name, { type }]) => `${name}: ${typeName(type)}`,
  );
  const listing = (lead: string, names: readonly string[]): string =>
    names.length > 0 ? `${lead}: ${names.map((name) => `\`${name}\``).join(", ")}.` : "";
  return [doc && asProse(doc), listing("Must be given", required), listing("Gives", outputs)]
    .filter(Boolean)
    .join("\n\n");
}

/** Only code spans are markup, so a comment cannot make the editor load an image or show HTML. */
function asProse(doc: string): string {
  return doc.replace(/(?<!`)`[^`\n]+`(?!`)|[\\`*_[\]<>#&|~]/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}

function codeBlock(code: string): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}trellis\n${code}\n${fence}`;
}

function profilesOf(entity: Entity, drafts: Drafts): string {
  const [first] = instancesOf(entity);
  if (!first) return "";
  const step = first.kind === "check" ? first.step : first;
  const { outline: workflow } = (usesAround(step).at(-1) ?? step).within;
  const isPart = ({ id }: StepDraft | CheckDraft): boolean =>
    id.startsWith(entity.id) && /^(?:$|[.[])/.test(id.slice(entity.id.length));
  const profiles = drafts.profiles(workflow).map((profile) => {
    const drafted = drafts.under(workflow, profile);
    const steps = [...(drafted?.steps.keys() ?? [])];
    const parts =
      first.kind === "check" ? steps.flatMap(({ checks }) => checks).filter(isPart) : steps.filter(isPart);
    const lowest = parts.reduce((level, part) => Math.min(level, drafted?.runsFrom(part) ?? NEVER), NEVER);
    return { name: `\`${profile.name}\``, runs: lowest <= LEVELS.indexOf(profile.level) };
  });
  const names = profiles.filter(({ runs }) => runs).map(({ name }) => name);
  const lead = step.kind === "step" && step.handler ? "Runs after a failure" : "Runs";
  const terms = first.outline.attributes.has("when") ? ", unless a param changes its `when`" : "";
  return names.length > 0 ? `${lead} in: ${names.join(", ")}${terms}.` : `Runs in no profile${terms}.`;
}
