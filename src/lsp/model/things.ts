/** What a name can stand for. Hover, completion, navigation and colours all read this one description. */
import {
  APPROVAL,
  ATTRIBUTES,
  RULE_OPTIONS,
  stepOptions,
  WORKFLOW_OPTIONS,
  type AttributeName,
  type AttributeSpec,
  type BlockKind,
} from "../../compiler/blocks.js";
import type { Entity } from "../../compiler/check/drafts.js";
import type { Outline } from "../../compiler/check/outline.js";
import { resolveType } from "../../compiler/check/types.js";
import { Reporter } from "../../compiler/diagnostics/reporter.js";
import { textOf } from "../../compiler/source.js";
import type { Name, Param } from "../../compiler/syntax/ast.js";
import type { AdapterSignature, Argument } from "../../plan/adapter.js";
import { typeName, types, type Type } from "../../plan/type.js";
import { own } from "../../plan/value.js";

export type ThingKind =
  | "keyword"
  | "workflow"
  | "profile"
  | "policy"
  | "rule"
  | "adapter"
  | "step"
  | "check"
  | "param"
  | "variable"
  | "attribute"
  | "output"
  | "field"
  | "choice"
  | "type";

export interface Thing {
  readonly kind: ThingKind;
  /** As its declaration would read. */
  readonly signature: string;
  readonly doc?: string;
  readonly type?: Type;
  /** None for what is built in. A profile's setting can stand for several params. */
  readonly declarations: readonly Name[];
  /** For what a block can set. */
  readonly slot?: Slot;
  readonly entity?: Entity;
  readonly outline?: Outline;
  readonly adapter?: AdapterSignature;
}

export interface Slot {
  readonly isRequired: boolean;
  /** What its value may name, besides constants. */
  readonly takes?: "steps" | "step" | "outputs";
}

export type Things = ReadonlyMap<string, Thing>;

const KINDS: Readonly<Record<BlockKind, ThingKind>> = {
  workflow: "workflow",
  profile: "profile",
  policy: "policy",
  adapter: "adapter",
  use: "step",
  phase: "step",
  checklist: "step",
  gate: "step",
  action: "step",
  check: "check",
  item: "check",
  allow: "rule",
  warn: "rule",
  ask: "rule",
  deny: "rule",
  guide: "rule",
};

/** The types that hover shows for the attributes that have a form of their own. */
const FORMS: Readonly<Record<Extract<AttributeSpec["type"], string>, readonly [text: string, type?: Type]>> =
  {
    steps: ["list<step>"],
    step: ["step"],
    command: ["command"],
    outputs: ["list<path> | map<path>", types.list(types.path)],
    "files by name": ["map<file>", types.map(types.file)],
    approval: [`bool | ${typeName(APPROVAL)}`, APPROVAL],
  };

export function kindOf(keyword: string): ThingKind | undefined {
  return own(KINDS, keyword);
}

export function blockThing(outline: Outline, entity?: Entity): Thing {
  const { kind, name, target, loop, mandatory, doc } = outline;
  const head = `${mandatory ? "mandatory " : ""}${kind} ${name.text}${target ? `: ${target.text}` : ""}`;
  const signature = loop ? `${head} for ${loop.variable.text} in ${textOf(loop.over.span)}` : head;
  return { kind: KINDS[kind], signature, doc, declarations: [name], outline, entity };
}

export function paramThing({ name, type: written, default: fallback, doc }: Param): Thing {
  const type = resolveType(written, new Reporter(Infinity));
  const shownDefault = fallback && type.kind !== "secret" ? ` = ${textOf(fallback.span)}` : "";
  return {
    kind: "param",
    signature: `param ${name.text}: ${typeName(type)}${shownDefault}`,
    doc,
    type,
    declarations: [name],
    slot: { isRequired: !fallback && type.kind !== "optional" },
  };
}

export function attributeThing(name: AttributeName, holder: string): Thing {
  const { type, runtime, doc }: AttributeSpec = ATTRIBUTES[name];
  const known = name === "options" ? optionsOf(holder) : type;
  const [text, valueType] = typeof known === "string" ? FORMS[known] : [typeName(known), known];
  const takes = type === "steps" || type === "step" ? type : runtime && "outputs";
  const isRequired = name === "risk";
  return {
    kind: "attribute",
    signature: `${name}: ${text}`,
    doc,
    type: valueType,
    declarations: [],
    slot: { isRequired, takes },
  };
}

function optionsOf(holder: string): Type {
  if (holder === "workflow") return WORKFLOW_OPTIONS;
  if (holder === "policy" || kindOf(holder) === "rule") return RULE_OPTIONS;
  return stepOptions(holder, holder === "phase");
}

export function adapterThing(adapter: AdapterSignature): Thing {
  return {
    kind: "adapter",
    signature: `${adapter.kind} adapter ${adapter.name}`,
    doc: adapter.doc,
    declarations: [],
    adapter,
  };
}

export function argumentThing(name: string, { type, doc, default: fallback }: Argument): Thing {
  const shownDefault =
    fallback === undefined ? "" : ` = ${fallback === null ? "none" : JSON.stringify(fallback)}`;
  return {
    ...valueThing("param", name, type),
    signature: `${name}: ${typeName(type)}${shownDefault}`,
    doc,
    slot: { isRequired: fallback === undefined, takes: "outputs" },
  };
}

export function valueThing(
  kind: ThingKind,
  name: string,
  type: Type | undefined,
  declarations: readonly Name[] = [],
): Thing {
  const isKnown = type !== undefined && type.kind !== "unknown";
  return { kind, signature: isKnown ? `${name}: ${typeName(type)}` : name, type, declarations };
}

export function wordThing(kind: ThingKind, word: string, doc?: string): Thing {
  return { kind, signature: word, doc, declarations: [] };
}
