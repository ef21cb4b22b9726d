/** What can follow a dot. */
import { instancesOf, type CheckDraft, type Entity, type StepDraft } from "../../compiler/check/drafts.js";
import type { Outline } from "../../compiler/check/outline.js";
import type { Program } from "../../compiler/check/program.js";
import { required } from "../../compiler/check/types.js";
import { COMMAND_OUTPUTS } from "../../compiler/lower/work.js";
import type { Expression, Name } from "../../compiler/syntax/ast.js";
import type { Type } from "../../plan/type.js";
import { mapValues, own } from "../../plan/value.js";
import { blockThing, valueThing, type Thing, type Things } from "./things.js";

const NOTHING: Things = new Map();
const OUTPUT_DOCS = { stdout: "What the command printed.", outputs: "All files that the command wrote." };
const ofEntity = new WeakMap<Entity, Things>();

/** A loop has the parts of its instances. */
export function partsOf({ entity, outline, type, kind }: Thing, program: Program): Things {
  if (entity) {
    const parts = ofEntity.get(entity) ?? partsOfEntity(entity, program);
    ofEntity.set(entity, parts);
    return parts;
  }
  if (kind === "adapter" && outline) return outputThings({}, keysOf(outline, "outputs"));
  return fieldsOf(type);
}

export function fieldsOf(type: Type | undefined): Things {
  const record = type && required(type);
  if (record?.kind !== "record") return NOTHING;
  return new Map(
    Object.entries(record.fields).map(([name, field]) => [
      name,
      { ...valueThing("field", name, field), slot: { isRequired: field.kind !== "optional" } },
    ]),
  );
}

/** What `[ ]` gives. */
export function elementOf(thing: Thing): Thing | undefined {
  return thing.entity ? thing : valueThing("field", "", elementType(thing.type));
}

export function elementType(type: Type | undefined): Type | undefined {
  const container = type && required(type);
  return container?.kind === "list" || container?.kind === "map" ? container.of : undefined;
}

export function fieldType(type: Type | undefined, name: string): Type | undefined {
  const container = type && required(type);
  if (container?.kind === "record") return own(container.fields, name);
  return container?.kind === "map" ? container.of : undefined;
}

export function entityThings(entities: Iterable<readonly [string, Entity | undefined]>): Things {
  const things = new Map<string, Thing>();
  for (const [name, entity] of entities) {
    const [first] = entity ? instancesOf(entity) : [];
    if (first) things.set(name, blockThing(first.outline, entity));
  }
  return things;
}

function partsOfEntity(entity: Entity, program: Program): Things {
  const [instance] = instancesOf(entity);
  if (instance?.kind === "check") return outputsOfCheck(instance, program);
  if (instance?.kind === "step" && instance.outline.kind === "gate") return publishedBy(instance);
  return entityThings(instance?.members ?? []);
}

function outputsOfCheck({ outline, signature, outputs }: CheckDraft, program: Program): Things {
  const declaring = outline.target ? program.adapterBlocks.get(outline.target.text) : outline;
  const keys = declaring ? keysOf(declaring, "outputs") : [];
  const docs = signature ? mapValues(signature.outputs, ({ doc }) => doc) : OUTPUT_DOCS;
  const isCommand = !outline.target && !outline.attributes.has("confirm");
  return outputThings(outputs ?? (isCommand ? COMMAND_OUTPUTS : {}), keys, docs);
}

function publishedBy({ outputs = {}, publishers }: StepDraft): Things {
  return outputThings(
    outputs,
    publishers.flatMap(({ outline }) => keysOf(outline, "publish")),
  );
}

/** `keys` also holds those whose type a mistake hides, and those that are `none` under these params. */
function outputThings(
  typed: Readonly<Record<string, Type>>,
  keys: readonly Name[],
  docs: Readonly<Record<string, string>> = {},
): Things {
  const names = new Set([...keys.map(({ text }) => text), ...Object.keys(typed)]);
  return new Map(
    [...names].map((name) => {
      const declarations = keys.filter(({ text }) => text === name);
      return [name, { ...valueThing("output", name, own(typed, name), declarations), doc: own(docs, name) }];
    }),
  );
}

function keysOf({ attributes }: Outline, name: "outputs" | "publish"): Name[] {
  const keysIn = (value: Expression | undefined): Name[] => {
    if (value?.kind === "if") return [...keysIn(value.yes), ...keysIn(value.no)];
    return value?.kind === "record" ? value.fields.map((field) => field.name) : [];
  };
  return keysIn(attributes.get(name)?.value);
}
