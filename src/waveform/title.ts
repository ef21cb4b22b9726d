/** Which requirements a scenario's titles name. */
import { singleSpaced } from "./rows.js";
import type { Requirement } from "./scenario.js";

interface Title {
  readonly ids: readonly string[];
  readonly text: string;
}

const MAX_ID_LENGTH = 200;
const ID = /^[^\s:,;]+$|^(?:[^\s:,;]+ ){1,2}\d[^\s:,;]*$/;
const BETWEEN_IDS = / ?[,;] ?(?:and )?| (?:&|and) /i;
const LABEL =
  /^(?:notes?|todo|fixme|warning|author|date|time|version|rev(?:ision)?|title|name|description|scenario|project|exported|created|source|https?)$/i;
const LIST_LABEL = /^(?:requirements?|covers)$/i;

/** Whether a title can name it. */
export function isRequirementId(text: string): boolean {
  return text.length <= MAX_ID_LENGTH && ID.test(text);
}

/** `REQ-1`, `3.2` or `SYS 4`, which no one would take for a word. */
export function isNumberedId(text: string): boolean {
  return isRequirementId(text) && /\d/.test(text) && /^(?:\S+$|[\p{Lu} ]+ \d[\d.]*$|[Rr]eq )/u.test(text);
}

/** A word such as `Author`, which starts a line of a title block. */
export function isLabel(text: string): boolean {
  return LABEL.test(text);
}

/** Of lines such as `# REQ-1, REQ-2: text`, with or without the `#`. */
export function requirementIn(lines: readonly string[]): Requirement | undefined {
  const isComment = (line: string): boolean => line.startsWith("#");
  const read = (line: string): Title => parseTitle(line.replace(/^#*[\s,;]*/, ""));
  const comments = lines.filter(isComment).map(read);
  const titles = [...comments, ...lines.filter((line) => !isComment(line)).map(read)];
  return merged(titles) ?? asRequirement(comments.find(({ text }) => text !== ""));
}

/** Of a diagram's title. */
export function requirementInHeading(heading: string): Requirement | undefined {
  const named = merged(heading.split("\n").map(parseTitle));
  return heading.includes("\n") && named?.otherIds ? named : asRequirement(parseTitle(heading));
}

export function idsOf(requirement: Requirement | undefined): string[] {
  return requirement?.id === undefined ? [] : [requirement.id, ...(requirement.otherIds ?? [])];
}

/** As a title that names the same requirements. */
export function describeRequirement(requirement: Requirement): string {
  const ids = idsOf(requirement).join(", ");
  return ids === "" ? requirement.text : `${ids}: ${requirement.text}`.trim();
}

/** Beside a title with a numbered id, `Reviewer: Ann` is a remark. */
function merged(titles: readonly Title[]): Requirement | undefined {
  const named = titles.filter(({ ids }) => ids.length > 0);
  const numbered = named.filter(({ ids }) => ids.some(isNumberedId));
  const isWords = (id: string): boolean => /^\p{L}[\p{Ll}\p{M}\p{Lo}]+(?: .*)?$/u.test(id);
  const others = named.filter(({ ids }) => !ids.some(isNumberedId));
  const kept = [...numbered, ...others.filter(({ ids }) => numbered.length === 0 || !ids.every(isWords))];
  if (kept.length === 0) return undefined;
  const texts = kept.map(({ text }) => text).filter((text) => text !== "");
  return asRequirement({ ids: [...new Set(kept.flatMap(({ ids }) => ids))], text: texts.join("; ") });
}

function asRequirement(title: Title | undefined): Requirement | undefined {
  if (!title) return undefined;
  const [id, ...otherIds] = title.ids;
  if (id === undefined) return title.text === "" ? undefined : { text: title.text };
  return { id, text: title.text, ...(otherIds.length > 0 && { otherIds }) };
}

function parseTitle(written: string): Title {
  const title = singleSpaced(written);
  const [, before = title, after] = /^([^:：]*)[:：][ ,;]*(.*)$/.exec(title) ?? [];
  const label = before.trim();
  if (after === undefined) return bareIds(title) ?? { ids: [], text: title };
  const listed = LIST_LABEL.test(label) ? bareIds(after) : undefined;
  if (listed) return listed;
  const ids = label.split(BETWEEN_IDS);
  const isClock = /^[^:]*(?:^|[ T,;])\d\d?:\d\d/.test(title);
  const isNamed = ids.every(isRequirementId) && (ids.length === 1 || ids.some(isNumberedId));
  return isNamed && !isClock && !isLabel(ids[0] ?? "") ? { ids, text: after } : { ids: [], text: title };
}

/** With no colon after them, only ids that cannot be anything else count. */
function bareIds(text: string): Title | undefined {
  const ids = text.split(BETWEEN_IDS);
  return ids.every((id) => isNumberedId(id) && /^(?:\p{Lu}+|\p{L}.*[-_. ])\d/u.test(id))
    ? { ids, text: "" }
    : undefined;
}
