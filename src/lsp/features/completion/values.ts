import { instancesOf } from "../../../compiler/check/drafts.js";
import { isAssignable, required } from "../../../compiler/check/types.js";
import { isName } from "../../../compiler/syntax/tokens.js";
import type { Type } from "../../../plan/type.js";
import { choicesOf } from "../../model/mentions.js";
import { fieldsOf, partsOf } from "../../model/parts.js";
import { lookUp, type Site } from "../../model/site.js";
import type { Thing, Things } from "../../model/things.js";
import type { Chain, Cursor } from "../cursor.js";
import { expectedAt, follow, type Expected } from "../expected.js";
import { candidate, candidates, words, type Candidate } from "./candidate.js";
import { isBare, setting } from "./members.js";

/** `rest` is what follows the cursor on its line. */
export function completeValue(cursor: Cursor, site: Site, rest: string): Candidate[] {
  const { brackets, owner, afterValue, head } = cursor;
  const expected = expectedAt(cursor, site);
  const top = brackets.at(-1);
  if (head.includes("{") && head[0] !== "param") return [];
  if (owner) return parts(owner, site, expected);
  if (afterValue) return [];
  if (top?.kind === "record" && top.key === undefined) {
    const fields = [...fieldsOf(expected.type)].filter(([name]) => !top.keys.includes(name));
    return fields.map(([name, field]) => setting(name, field, isBare(rest)));
  }
  const keys = top?.kind === "index" ? words("choice", instanceKeys(top.of, site), 0) : [];
  if (expected.attribute === "risk") return candidates(choicesOf(expected.type));
  if (expected.takes === "steps" || expected.takes === "step") {
    const lacksList = expected.takes === "steps" && !top;
    return otherSteps(site).map((each) => (lacksList ? { ...each, text: `[${each.label}]` } : each));
  }
  return [
    ...keys,
    ...constants(expected, site),
    ...(expected.takes === "outputs" ? stepsWithOutputs(site) : []),
  ];
}

function constants({ type, attribute }: Expected, site: Site): Candidate[] {
  const wanted = type && required(type);
  const fits = (thing: Thing): boolean =>
    !wanted || !thing.type || isAssignable(required(thing.type), wanted);
  const literals = [
    ...(wanted?.kind === "bool" || attribute === "approval" ? ["true", "false"] : []),
    ...(type?.kind === "optional" && !choicesOf(type).has("none") ? ["none"] : []),
  ];
  return [
    ...choices(type, site),
    ...words("keyword", literals, 0),
    ...[...merged(site.valueLayers())].map(([name, thing]) => candidate(name, thing, fits(thing) ? 1 : 3)),
    ...words("keyword", ["if"], 4),
  ];
}

/** A choice needs its quotes if it is no name, or if a param has its name. */
function choices(type: Type | undefined, site: Site): Candidate[] {
  return [...choicesOf(type)].map(([option, thing]) => {
    const isPlain =
      isName(option) && !["true", "false", "if"].includes(option) && !lookUp(site.valueLayers(), option);
    return { ...candidate(option, thing, 0), text: isPlain ? undefined : JSON.stringify(option) };
  });
}

function parts(owner: Chain, site: Site, { takes }: Expected): Candidate[] {
  const thing = follow(owner, site);
  if (!thing || (thing.entity && takes === undefined)) return [];
  const all = [...partsOf(thing, site.drafts.program)];
  if (takes === "steps" || takes === "step") return candidates(all.filter(([, { kind }]) => kind === "step"));
  // Of its own phase, a check can read only the checks above it.
  const own = all.findIndex(([, { declarations }]) => declarations[0] === site.block?.name);
  return candidates(own < 0 ? all : all.slice(0, own)).filter(({ label }) => isName(label));
}

export function instanceKeys(loop: Chain, site: Site): string[] {
  const entity = follow(loop, site)?.entity;
  return entity?.kind === "loop" ? [...entity.instances.keys()] : [];
}

function otherSteps(site: Site): Candidate[] {
  return candidates([...merged(site.stepLayers())].filter(([name]) => name !== site.block?.name.text));
}

function stepsWithOutputs(site: Site): Candidate[] {
  const gives = ({ entity, declarations }: Thing): boolean =>
    entity !== undefined &&
    instancesOf(entity)[0]?.outline.kind !== "action" &&
    declarations[0] !== site.block?.name;
  return candidates(
    [...merged(site.stepLayers())].filter(([, thing]) => gives(thing)),
    2,
  );
}

function merged(layers: readonly Things[]): Things {
  return new Map(layers.toReversed().flatMap((layer) => [...layer]));
}
