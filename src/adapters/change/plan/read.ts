import { itemsOf, type Item } from "./markdown.js";
import { allNamesIn, namesIn } from "./names.js";
import { isFilesTitle, purposeOf, type Purpose } from "./purpose.js";

export interface Listed {
  readonly name: string;
  readonly line: number;
}

export interface PlanList {
  readonly granted: readonly Listed[];
  /** What the plan says that it will not change. */
  readonly withheld: readonly Listed[];
}

const CHANGE = "(?:be |to |need |needs? to |needs? to be )?(?:chang|modif|touch|edit|alter|updat)\\w*";
const REFUSAL = `(?:\\b(?:not|never|no|without)|n['’]t) ${CHANGE}|\\bno need to ${CHANGE}|\\b(?:unchanged|untouched|unmodified|unaffected|off[- ]limits|read[- ]only|as[- ]is)\\b|out[- ]of[- ]scope|not in scope|for (?:reference|context)|reference only|\\bleaves? (?:§ |it |them |these )?alone|(?:不|勿|禁止|无需|无须|不要|不得|不需要|不用|不会|不应|不能|不可|不做|不作)(?:再|去)?(?:修改|改动|更改|变更|改|动|涉及)|保持不变|范围之?外|不在.{0,6}范围|仅供参考|只读`;
/** In a heading, more words put files out of reach than in a remark beside a file. */
const WITHHOLDS = new RegExp(
  `${REFUSAL}|non-?goals?|\\b(?:exclu[ds]\\w+|avoid|forbidden|protected|frozen|references?|do not|don['’]t|not (?:affected|included|involved))\\b|files? (?:to )?(?:read|reviewed|examined|inspected|consulted|keep)|\\b(?:future|later|follow-?ups?|alternatives?|rejected)\\b|参考|排除|非目标`,
  "i",
);
/** A remark withholds when that is all it says, or when it comes before the name. */
const REMARK_WITHHOLDS = new RegExp(
  `^[^§]*(?:${REFUSAL})[^§,;，；]{0,20}§|§[\\s\\d§,:：—–(（*_-]*(?:(?:do|does|must|should|will|is|are|stays?|remains?|keep|kept|leave|left|needs?|it|this file|wo|don|doesn)\\s?){0,3}(?:${REFUSAL}|reference)(?: (?:needed|required|necessary|here|it|this(?: file)?))?\\s*(?:$|[,.;:)）。，；*_—–(-])|\\bleave § alone`,
  "i",
);

/** The files that a plan lists: those under "Files" or "Files to change", or else under any title about files, or else those that start an item. */
export function readPlan(markdown: string): PlanList {
  const items = itemsOf(markdown);
  const titlesOf = (item: Item): string[] => item.titles.map((title) => namesIn(title).remark);
  // A first heading names the task, as in "Do not crash on empty files".
  const top = items.find(({ form }) => form === "heading");
  const isTask = (title: string): boolean =>
    top?.line === items[0]?.line &&
    title === namesIn(top?.text ?? "").remark &&
    /^(?:\S+\s+){3}|[:：]./.test(title) &&
    !/^\W*files\b/i.test(title);
  const contexts = new Map(items.map((item) => [item, titlesOf(item).filter((title) => !isTask(title))]));
  const isWithheld = (item: Item): boolean =>
    (contexts.get(item) ?? []).some((title) =>
      (title.includes("§") ? REMARK_WITHHOLDS : WITHHOLDS).test(title),
    ) || REMARK_WITHHOLDS.test(namesIn(item.text).remark);
  const labelOf = (item: Item): string => /^([^§]*)[:：][\s*_]*§/.exec(namesIn(item.text).remark)?.[1] ?? "";
  const isInline = (item: Item): boolean => isFilesTitle(labelOf(item));
  const purposeFor = (item: Item): Purpose | undefined =>
    purposeOf([...(contexts.get(item) ?? []), labelOf(item)]);
  const open = items.filter(
    (item) => !isWithheld(item) && !isExplanation(item) && purposeFor(item) !== "reading",
  );
  const inSection = open.filter((item) => isInline(item) || contexts.get(item)?.some(isFilesTitle));
  const listed = (candidates: readonly Item[], isSection: boolean): Listed[] =>
    candidates.flatMap((item) => {
      const { names, remark, isLeading } = namesIn(item.text);
      const isBare = /^[§\s,、，]*(?:$|#|\/\/|[:：(（—–-])/.test(remark);
      const isLabelled = /^[^§]{1,30}[:：][\s*_]*§/.test(remark);
      const counts =
        item.form === "code"
          ? isSection && isBare
          : item.form === "prose"
            ? isInline(item) || isBare || (isSection && isLeading)
            : isLeading || isInline(item) || (isSection && isLabelled);
      const folder = folderOf(item.titles);
      const isParent = candidates.some(
        (other) =>
          other.titles.at(-1) === item.text &&
          folderOf(other.titles) !== "" &&
          namesIn(other.text).isLeading &&
          namesIn(other.text).names.length > 0,
      );
      return counts && !isParent
        ? names.map((name) => ({ name: name.startsWith(folder) ? name : folder + name, line: item.line }))
        : [];
    });
  const headings = open
    .filter(({ form, text }) => form === "heading" && /^[\W\d]*files\b/i.test(text))
    .map(({ text }) => purposeOf([text]));
  const changing = listed(
    open.filter((item) => purposeFor(item) === "change"),
    true,
  );
  const sectioned = changing.length > 0 || headings.includes("change") ? changing : listed(inSection, true);
  const hasHeading = headings.some((purpose) => purpose !== "reading");
  return {
    granted: sectioned.length > 0 || hasHeading ? sectioned : listed(open, false),
    withheld: items
      .filter(isWithheld)
      .flatMap((item) => withheldIn(item).map((name) => ({ name, line: item.line }))),
  };
}

/** An item under one that names a file says what to do there. */
function isExplanation({ titles, form }: Item): boolean {
  return (
    form !== "heading" &&
    titles.some((title) => {
      const { names, isLeading } = namesIn(title);
      return isLeading && names.some((name) => !name.endsWith("/"));
    })
  );
}

function withheldIn({ text }: Item): readonly string[] {
  const { names, remark } = namesIn(text);
  return /^[^§]*§/.test(remark) &&
    REMARK_WITHHOLDS.test(remark) &&
    /^[^§]*(?:not|n['’]t|never|不|勿)/i.test(remark)
    ? allNamesIn(text.split(/[;；。]|\. /)[0] ?? "")
    : names;
}

/** The folder that the items around a nested one spell out. */
function folderOf(titles: readonly string[]): string {
  return titles
    .map((title) => namesIn(title))
    .flatMap(({ names, isLeading }) => (isLeading ? names.slice(0, 1) : []))
    .reduce((folder, name) => (name.startsWith(folder) ? name : folder + name), "");
}
