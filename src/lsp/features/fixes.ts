import { instancesOf } from "../../compiler/check/drafts.js";
import { required } from "../../compiler/check/types.js";
import type { Diagnostic, Remedy } from "../../compiler/diagnostics/diagnostic.js";
import { listed } from "../../compiler/diagnostics/suggest.js";
import { textOf, type Span } from "../../compiler/source.js";
import type { Attribute } from "../../compiler/syntax/ast.js";
import { RISKS } from "../../plan/plan.js";
import type { Type } from "../../plan/type.js";
import type { View } from "../model/project.js";
import type { Site } from "../model/site.js";
import { slotsOf } from "../model/slots.js";
import { cursorAt } from "./cursor.js";
import { afterEdits, newError } from "./edits.js";
import { expectedAt } from "./expected.js";
import { addElements, addMembers, type Insertion } from "./insertion.js";
import { fieldType } from "../model/parts.js";

export interface Fix extends Insertion {
  readonly title: string;
  /** No other choice is as likely. */
  readonly isPreferred: boolean;
}

const MAX_CHOICES = 5;

export function fixesFor(diagnostic: Diagnostic, view: View): Fix[] {
  const { remedy, code } = diagnostic;
  const span = view.file.span(diagnostic.span.start, diagnostic.span.end);
  if (remedy?.kind === "respell") return respell(span, remedy);
  if (remedy?.kind === "set") return setAll(span, remedy.names, view);
  if (remedy?.kind === "need") return need(blockNamedAt(span, view), remedy.steps, view);
  return code === "not-earlier" ? needSource(span, view) : [];
}

function respell(span: Span, { written, meant }: Extract<Remedy, { kind: "respell" }>): Fix[] {
  const at = textOf(span).indexOf(written);
  const word = span.file.span(span.start + at, span.start + at + written.length);
  return at < 0 ? [] : [{ title: `Change to \`${meant}\``, span: word, text: meant, isPreferred: true }];
}

/** A value is left empty where it can be, so that the next message asks for it. A risk is never chosen for the author. */
function setAll(span: Span, names: readonly string[], view: View): Fix[] {
  const site = blockNamedAt(span, view);
  const inner = site?.body.span ?? span.file.span(span.start + 1, span.end - 1);
  const fix = (title: string, members: readonly string[], isPreferred: boolean): Fix => ({
    title,
    isPreferred,
    ...addMembers(inner, members),
  });
  if (site && names.includes("risk"))
    return RISKS.map((risk) => fix(`Add \`risk = ${risk}\``, [`risk = ${risk}`], false));
  if (site && names.includes("needs")) return lastSteps(site).flatMap((steps) => need(site, steps, view));
  const typeOf = (name: string): Type | undefined => {
    if (site) return slotsOf(site).get(name)?.type;
    const around = view.site.at(span.start);
    return fieldType(expectedAt(cursorAt(around, span.start), around).type, name);
  };
  return [
    fix(
      `Add ${listed(names)}`,
      names.map((name) => `${name} = ${emptyValue(typeOf(name))}`),
      true,
    ),
  ];
}

export function emptyValue(type: Type | undefined): string {
  const wanted = type && required(type);
  switch (wanted?.kind) {
    case "list":
      return wanted.of.kind === "record" || wanted.of.kind === "number" ? "[]" : `[${emptyValue(wanted.of)}]`;
    case "map":
    case "record":
      return "{}";
    case "number":
      return "0";
    case "bool":
      return "false";
    case "duration":
      return "1s";
    case "choice":
      return JSON.stringify(wanted.options[0] ?? "");
    default:
      return '""';
  }
}

/** For a gate with no `needs`: the steps that nothing needs, together and then each alone. */
function lastSteps(gate: Site): string[][] {
  const steps = [...(gate.parent?.children() ?? [])].flatMap(([name, { entity }]) => {
    const [first] = entity ? instancesOf(entity) : [];
    const isLater = first?.outline.kind === "action" || (first?.kind === "step" && first.handler);
    return !first || isLater || name === gate.block?.name.text
      ? []
      : [{ name, needs: first.outline.attributes.get("needs") }];
  });
  const needed = new Set(steps.flatMap(({ needs }) => headsOf(needs)));
  const last = steps
    .filter(({ name, needs }) => !needed.has(name) && !headsOf(needs).includes(gate.block?.name.text ?? ""))
    .map(({ name }) => name);
  return [...(last.length > 1 ? [last] : []), ...last.slice(0, MAX_CHOICES).map((name) => [name])];
}

function headsOf(needs: Attribute | undefined): string[] {
  return needs?.value.kind === "list"
    ? needs.value.items.flatMap((item) => (item.kind === "reference" ? item.head.text : []))
    : [];
}

/** The step is named as the reference names it, so that `build[name]` stays that. */
function needSource(reference: Span, view: View): Fix[] {
  const parts = view.mentions().names.filter(({ referenceStart }) => referenceStart === reference.start);
  const after = parts[parts.findLastIndex(({ thing }) => thing?.kind === "step") + 1];
  if (!after || after === parts[0]) return [];
  const step = view.file.text.slice(reference.start, after.span.start).replace(/\s*\.\s*$/, "");
  let site: Site | undefined = view.site.at(reference.start);
  while (site && site.parent?.keyword !== "workflow") site = site.parent;
  return need(site, [step], view);
}

/** Offered only if the workflow then has no new kind of mistake, such as a cycle. */
function need(site: Site | undefined, steps: readonly string[], { project, file }: View): Fix[] {
  const needs = site?.body.members.find(
    (member): member is Attribute => member.kind === "attribute" && member.name.text === "needs",
  )?.value;
  if (!site?.block || (needs && needs.kind !== "list")) return [];
  const insertion = needs
    ? addElements(needs.span, needs.items.at(-1)?.span, steps)
    : addMembers(site.body.span, [`needs = [${steps.join(", ")}]`]);
  const after = afterEdits(project, [{ path: project.pathOf(file), ...insertion }]);
  if (newError(project, after) !== undefined) return [];
  return [
    {
      title: `Add ${listed(steps)} to the \`needs\` of \`${site.block.name.text}\``,
      isPreferred: true,
      ...insertion,
    },
  ];
}

function blockNamedAt({ start }: Span, view: View): Site | undefined {
  const outer = view.site.at(start);
  const block = outer.body.members.find(({ name }) => name.span.start === start);
  return block?.kind === "block" ? outer.enter(block) : undefined;
}
