import { NAMED_TYPES } from "../../compiler/check/types.js";
import type { Type } from "../../plan/type.js";
import { own } from "../../plan/value.js";
import { memberOf } from "../model/mentions.js";
import { elementOf, elementType, fieldType } from "../model/parts.js";
import { lookUp, type Site } from "../model/site.js";
import { slotsOf } from "../model/slots.js";
import type { Slot, Thing } from "../model/things.js";
import type { Chain, Cursor } from "./cursor.js";

export interface Expected {
  readonly type: Type | undefined;
  readonly takes: Slot["takes"];
  /** The attribute of the language whose value this is. */
  readonly attribute: string | undefined;
}

/** What may stand at the cursor, inside a value. */
export function expectedAt({ head, brackets, compared }: Cursor, site: Site): Expected {
  const [first = "", name] = head;
  const slot = head.length === 1 ? slotsOf(site).get(first) : undefined;
  const ofParam =
    first === "param" && name !== undefined
      ? (lookUp(site.valueLayers(), name)?.type ?? own(NAMED_TYPES, head[3] ?? ""))
      : undefined;
  const type = brackets.reduce((outer: Type | undefined, bracket) => {
    if (bracket.kind === "list") return elementType(outer);
    if (bracket.kind === "record") return bracket.key === undefined ? outer : fieldType(outer, bracket.key);
    return bracket.kind === "group" ? outer : undefined;
  }, slot?.type ?? ofParam);
  const isConstant = brackets.some(({ kind }) => kind === "index");
  return {
    type: compared ? follow(compared, site)?.type : type,
    takes: isConstant ? undefined : slot?.slot?.takes,
    attribute: slot?.kind === "attribute" ? first : undefined,
  };
}

export function follow([head = "", ...rest]: Chain, site: Site): Thing | undefined {
  return rest.reduce(
    (thing: Thing | undefined, name) =>
      thing && (name === undefined ? elementOf(thing) : memberOf(thing, name, site)),
    lookUp([...site.valueLayers(), ...site.stepLayers()], head),
  );
}
