/** Completes all that comes before a member's value or body. */
import { BLOCKS, type BlockSpec } from "../../../compiler/blocks.js";
import { required } from "../../../compiler/check/types.js";
import { holds } from "../../../compiler/source.js";
import { SIMPLE_TYPES } from "../../../plan/type.js";
import { own } from "../../../plan/value.js";
import type { Site } from "../../model/site.js";
import { slotsOf } from "../../model/slots.js";
import { targetsFor } from "../../model/targets.js";
import type { Thing } from "../../model/things.js";
import type { Cursor } from "../cursor.js";
import { candidate, candidates, words, type Candidate, type Completions } from "./candidate.js";

const TYPE_NAMES = [...SIMPLE_TYPES, "list", "map", "profile"];

/** `rest` is what follows the cursor on its line. */
export function completeMember(
  { head, typed }: Cursor,
  site: Site,
  rest: string,
  offset: number,
): Completions {
  const offer = (found: readonly Candidate[], replaced = typed.length): Completions => ({
    replaced,
    candidates: found,
  });
  const isMandatory = head[0] === "mandatory";
  const [keyword, name, colon, ...target] = isMandatory ? head.slice(1) : head;
  if (keyword === undefined) {
    const kinds = kindsIn(site, isMandatory, isBare(rest));
    return offer(isMandatory ? kinds : [...unsetSlots(site, offset, isBare(rest)), ...kinds]);
  }
  if (keyword === "param") return offer(/^[:<]$/.test(head.at(-1) ?? "") ? words("type", TYPE_NAMES) : []);
  if (name === undefined) {
    const steps = site.keyword === "use" ? [...site.children()] : [];
    return offer(candidates(steps.filter(([, { outline }]) => outline?.kind === keyword)));
  }
  const isInTarget =
    colon === ":" &&
    target.length % 2 === 0 &&
    target.every((part, index) => (part === ".") === (index % 2 === 1));
  if (isInTarget) {
    const isOwn = (label: string): boolean =>
      (keyword === "use" && label === site.block?.name.text) || (keyword === "profile" && label === name);
    return offer(
      candidates([...targetsFor(site, keyword)].filter(([label]) => !isOwn(label))),
      target.join("").length + typed.length,
    );
  }
  if (head.includes("for")) return offer(head.at(-2) === "for" ? words("keyword", ["in"]) : []);
  return offer(
    own<BlockSpec>(BLOCKS, keyword)?.loops && site.keyword !== "use" ? words("keyword", ["for"]) : [],
  );
}

/** Whether the rest of the member is still to be written. */
export function isBare(rest: string): boolean {
  return /^\s*(?:$|[,}]|\/\/)/.test(rest);
}

function unsetSlots(site: Site, offset: number, withValue: boolean): Candidate[] {
  const set = new Set(
    site.body.members.flatMap(({ kind, name }) =>
      kind === "attribute" && !holds(name.span, offset) ? name.text : [],
    ),
  );
  // Beside the target's own `folder`, its other name would only confuse.
  const slots = [...slotsOf(site)].filter(
    ([name, { kind }]) => !set.has(name) && (name !== "dir" || kind === "attribute"),
  );
  return slots.map(([name, thing]) => setting(name, thing, withValue));
}

export function setting(name: string, thing: Thing, withValue: boolean): Candidate {
  const rank = thing.slot?.isRequired ? 0 : thing.kind === "attribute" ? 2 : 1;
  const plain = candidate(name, thing, rank);
  return withValue ? { ...plain, text: `${name} = `, snippet: `${name} = ${valueSnippet(thing)}` } : plain;
}

function valueSnippet({ type, slot, signature }: Thing): string {
  const wanted = type && required(type);
  const isText = (kind: string | undefined): boolean => ["string", "glob", "path"].includes(kind ?? "");
  if (slot?.takes === "steps") return "[$0]";
  if (wanted?.kind === "list") return isText(wanted.of.kind) ? '["$0"]' : "[$0]";
  if (signature.startsWith("approval:")) return "$0";
  if (wanted?.kind === "map" || wanted?.kind === "record") return "{ $0 }";
  return isText(wanted?.kind) || signature.endsWith(": command") ? '"$0"' : "$0";
}

function kindsIn(site: Site, isMandatory: boolean, withBody: boolean): Candidate[] {
  const isExtending = site.keyword === "use";
  const mayBeMandatory = (kind: string): boolean =>
    !isExtending && own<BlockSpec>(BLOCKS, kind)?.mayBeMandatory === true;
  const kinds = site.spec?.holds ?? [];
  const offered = isMandatory
    ? kinds.filter(mayBeMandatory)
    : [...kinds, ...(kinds.some(mayBeMandatory) ? ["mandatory"] : [])];
  return offered.map((kind) => ({
    label: kind,
    kind: "keyword",
    doc: own<BlockSpec>(BLOCKS, kind)?.doc,
    rank: isExtending ? 3 : 1,
    snippet: withBody ? kindSnippet(kind, isExtending) : undefined,
  }));
}

function kindSnippet(kind: string, isExtending: boolean): string {
  if (kind === "mandatory") return "mandatory $0";
  if (kind === "import") return 'import "$0"';
  if (kind === "param") return "param ${1:name}: ${0:string}";
  const hasTarget = !isExtending && (kind === "use" || kind === "profile");
  return `${kind} \${1:name}${hasTarget ? ": $2" : ""} {\n\t$0\n}`;
}
