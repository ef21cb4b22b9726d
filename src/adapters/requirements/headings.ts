/** What the heading of a column says that it holds. In each list, an earlier entry wins. */
const REQUIREMENT = "(?:req(?:uirement|t)?s?|anforderung(?:s|en)?|exigences?)";
const NUMBER = "(?:no|nr|num|number|nummer|n°|#)";

const ID_HEADINGS = headings(
  `${REQUIREMENT} ?(?:id|identifier|key|ref|reference|tag|code|${NUMBER})s?|id ${REQUIREMENT}|issue key`,
  "ids?|identifier|identifiant|kennung|key",
  REQUIREMENT,
  "ref|reference|référence|tag|code",
  "(?!parent|test|case|doc|project|issue)\\p{L}+ id",
  `${NUMBER}|item`,
);

const TEXT_HEADINGS = headings(
  `(?:${REQUIREMENT} ?)?(?:text|texte|statement)`,
  REQUIREMENT,
  `(?:${REQUIREMENT} ?)?(?:description|desc|beschreibung|descripción|descrizione)`,
  `(?:${REQUIREMENT} ?)?(?:summary|title|titel|name)`,
);

const GROUP_HEADINGS = headings("section|chapter|category|group|heading|kapitel");

function headings(...patterns: string[]): RegExp[] {
  return patterns.map((pattern) => new RegExp(`^(?:${pattern})$`, "u"));
}

function rankIn(patterns: readonly RegExp[], heading: string): number | undefined {
  const words = heading
    .slice(0, 100)
    .normalize()
    .toLowerCase()
    .replace(/[\s_.:*-]+/g, " ")
    .trim();
  const rank = patterns.findIndex((pattern) => pattern.test(words));
  return rank < 0 ? undefined : rank;
}

export function idRank(heading: string): number | undefined {
  return rankIn(ID_HEADINGS, heading);
}

/** Unlike "Code" or "No.", it can mean nothing else. */
export function surelyHeadsIds(heading: string): boolean {
  return rankIn(ID_HEADINGS.slice(0, 2), heading) !== undefined;
}

export function textRank(heading: string): number | undefined {
  return rankIn(TEXT_HEADINGS, heading);
}

export function headsGroups(heading: string): boolean {
  return rankIn(GROUP_HEADINGS, heading) !== undefined;
}
