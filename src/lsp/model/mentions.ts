/** Each name in a file, with what it stands for. */
import { ATTRIBUTES, BLOCKS, type BlockSpec } from "../../compiler/blocks.js";
import { NAMED_TYPES, required } from "../../compiler/check/types.js";
import type { Span } from "../../compiler/source.js";
import {
  plainText,
  type Attribute,
  type Block,
  type Expression,
  type ExpressionOf,
  type Name,
  type Param,
  type TypeSyntax,
} from "../../compiler/syntax/ast.js";
import { types, type Type } from "../../plan/type.js";
import { own } from "../../plan/value.js";
import { elementOf, elementType, fieldsOf, fieldType, partsOf } from "./parts.js";
import { lookUp, type Site } from "./site.js";
import { slotsOf } from "./slots.js";
import { paramThing, valueThing, wordThing, type Thing, type Things } from "./things.js";

export interface Mention {
  readonly span: Span;
  /** Missing where the name stands for nothing. */
  readonly thing: Thing | undefined;
  /** In a reference, where that starts. */
  readonly referenceStart?: number;
}

/** A string that names files. */
export interface PathMention {
  readonly span: Span;
  readonly glob: string;
  /** It starts from its own file's folder, and not from the project's root. */
  readonly isBesideFile: boolean;
}

export interface Mentions {
  /** In the order of the text. */
  readonly names: readonly Mention[];
  readonly paths: readonly PathMention[];
}

/** Attributes whose strings name files, though their type does not say so. */
export const PATH_ATTRIBUTES: readonly (keyof typeof ATTRIBUTES)[] = [
  "rules",
  "write",
  "delete",
  "read",
  "outputs",
];

export function isPathType(type: Type | undefined): boolean {
  return type !== undefined && ["glob", "path", "file"].includes(required(type).kind);
}

export function mentionsIn(file: Site): Mentions {
  const collector = new Collector();
  collector.members(file);
  return { names: collector.names.sort((a, b) => a.span.start - b.span.start), paths: collector.paths };
}

/** Where an expression stands. */
interface Place {
  readonly site: Site;
  readonly expected?: Type;
  /** What the keys of a record here declare. */
  readonly keys?: Things;
  readonly attribute?: string;
}

class Collector {
  readonly names: Mention[] = [];
  readonly paths: PathMention[] = [];

  members(site: Site): void {
    const slots = slotsOf(site);
    for (const member of site.body.members) {
      if (member.kind === "attribute") this.attribute(member, slots.get(member.name.text), site);
      else if (member.kind === "param") this.param(member, site);
      else if (member.kind === "block") this.block(member, site);
      else this.path(member.path, true);
    }
  }

  private attribute({ name, value }: Attribute, slot: Thing | undefined, site: Site): void {
    this.add(name, slot);
    const attribute = slot?.kind === "attribute" ? name.text : undefined;
    const keys = attribute === "outputs" || attribute === "publish" ? site.children() : undefined;
    this.expression(value, { site, expected: slot?.type, keys, attribute });
  }

  private param(param: Param, site: Site): void {
    const thing = paramThing(param);
    this.add(param.name, thing);
    this.type(param.type);
    if (param.default) this.expression(param.default, { site, expected: thing.type });
  }

  private block(block: Block, outer: Site): void {
    const { keyword, name, target, loop } = block;
    const site = outer.enter(block);
    const spec = own<BlockSpec>(BLOCKS, keyword.text);
    this.add(keyword, spec && wordThing("keyword", keyword.text, spec.doc));
    this.add(name, site.thing);
    if (target) this.add(target, site.target);
    if (loop) {
      this.add(loop.variable, lookUp(site.valueLayers(), loop.variable.text));
      this.expression(loop.over, { site: outer });
    }
    this.members(site);
  }

  private type(syntax: TypeSyntax): void {
    if (syntax.kind === "optional") this.type(syntax.of);
    else if (syntax.kind === "named") {
      const { text } = syntax.name;
      const exists = text === "list" || text === "map" || own(NAMED_TYPES, text) !== undefined;
      this.add(syntax.name, exists ? wordThing("type", text) : undefined);
      if (syntax.argument) this.type(syntax.argument);
    } else if (syntax.kind === "record") {
      for (const { name, value } of syntax.fields) {
        this.add(name, valueThing("field", name.text, undefined));
        this.type(value);
      }
    }
  }

  /** Gives the type of a reference, which a comparison expects of its other side. */
  private expression(expression: Expression, place: Place): Type | undefined {
    const { site, expected, attribute } = place;
    const visit = (inner: Expression, type?: Type): Type | undefined =>
      this.expression(inner, { site, expected: type, attribute });
    switch (expression.kind) {
      case "reference":
        return this.reference(expression, place);
      case "string":
        if (isPathType(expected) || PATH_ATTRIBUTES.some((name) => name === attribute))
          this.path(expression, attribute === "rules");
        for (const part of expression.parts) if (typeof part !== "string") this.expression(part, { site });
        break;
      case "list":
        for (const item of expression.items) visit(item, elementType(expected));
        break;
      case "record":
        for (const { name, value } of expression.fields) {
          const type = fieldType(expected, name.text);
          this.add(
            name,
            (place.keys ?? fieldsOf(expected)).get(name.text) ?? valueThing("field", name.text, type),
          );
          visit(value, type);
        }
        break;
      case "not":
        visit(expression.operand, types.bool);
        break;
      case "and":
      case "or":
        for (const operand of expression.operands) visit(operand, types.bool);
        break;
      case "equal":
      case "unequal":
        visit(expression.right, visit(expression.left));
        break;
      case "if":
        this.expression(expression.test, { site, expected: types.bool });
        this.expression(expression.yes, place);
        this.expression(expression.no, place);
        break;
      default:
    }
    return undefined;
  }

  private reference(
    { head, path }: ExpressionOf<"reference">,
    { site, expected, attribute }: Place,
  ): Type | undefined {
    const choice = path.length === 0 ? choicesOf(expected).get(head.text) : undefined;
    // A risk is a literal, whatever params there are.
    const value = attribute === "risk" ? undefined : lookUp(site.valueLayers(), head.text);
    let thing = value ?? choice ?? lookUp(site.stepLayers(), head.text);
    this.add(head, thing, head.span.start);
    for (const selector of path) {
      if (selector.kind === "index") {
        this.expression(selector.key, { site });
        thing &&= elementOf(thing);
      } else {
        thing &&= memberOf(thing, selector.name.text, site);
        this.add(selector.name, thing, head.span.start);
      }
    }
    return thing?.type;
  }

  private path(expression: Expression, isBesideFile: boolean): void {
    const glob = plainText(expression);
    if (glob !== undefined) this.paths.push({ span: expression.span, glob, isBesideFile });
  }

  private add({ span }: Name, thing: Thing | undefined, referenceStart?: number): void {
    this.names.push({ span, thing, referenceStart });
  }
}

export function memberOf(thing: Thing, name: string, { drafts }: Site): Thing | undefined {
  const type = thing.entity ? undefined : fieldType(thing.type, name);
  return partsOf(thing, drafts.program).get(name) ?? (type && valueThing("field", name, type));
}

export function choicesOf(type: Type | undefined): Things {
  const choice = type && required(type);
  const options = choice?.kind === "choice" ? choice.options : [];
  return new Map(options.map((option) => [option, valueThing("choice", option, choice)]));
}
