const TOKEN =
  /`+([^`]+)`+|\[([^\]]*)\]\(<?([^)>]*)>?\)|["“「]([^"”」]+)["”」]|((?:[^\s`,;，、；：（）。—–→{]|\{[^\s}]*\})+)|\S/gu;
const BARE_FILE =
  /^(?:Makefile|Dockerfile|Containerfile|Justfile|Gemfile|Rakefile|Procfile|LICEN[CS]E|README|CHANGELOG|CODEOWNERS|NOTICE)$/;
const NO_FILE = /^(?:e\.g|i\.e|etc|vs|n\/a|and\/or|(?:node|next|vue|nuxt|three)\.js|v?\d[\d.]*)$/i;
const COMMAND =
  /^(?:node|np[mx]|pnpm|yarn|bun|deno|git|make|sh|bash|python3?|pytest|vitest|jest|tsc|tsx|eslint|cat|trellis)\s/;
/** What may stand between two names of one list, or before the first. */
const JOINER = /^(?:[,;，、；+&→：]|->|=>|and|to|into|和|与|及|以及|到|为|\(?(?:new|新建|新增)\)?)$/i;
const VERBS =
  "add|create|new|modify|modified|edit|update|change|fix|delete|remove|rename|move|touch|write|extend|refactor|files?|tests?|source|docs?|the|in|[amd]";
const CHINESE_VERBS = "修改|新增|新建|创建|添加|删除|更新|编辑|重命名|移动|文件|测试|在";
const LEAD = new RegExp(
  `^[[(*_]*(?:(?:${VERBS})|(?:${CHINESE_VERBS})+)?[\\])*_:]*$|^[^\\p{L}\\d]+$|^\\d+[.)]$`,
  "iu",
);

interface Token {
  readonly text: string;
  readonly name: string | undefined;
}

export interface Names {
  readonly names: readonly string[];
  /** The line without the names. */
  readonly remark: string;
  /** Nothing but a verb or a label stands before the first name. */
  readonly isLeading: boolean;
}

/** The first run of names in a line. Names in the explanation that follows are only mentioned. */
export function namesIn(line: string): Names {
  const tokens = tokensOf(line);
  const start = tokens.findIndex(({ name }) => name !== undefined);
  const names: string[] = [];
  let end = Math.max(start, 0);
  for (
    let token = tokens[end];
    token && (token.name !== undefined || JOINER.test(token.text));
    token = tokens[++end]
  ) {
    if (token.name !== undefined) names.push(token.name);
    if (/[:：.]\**$/.test(token.text) && token.name !== token.text) break;
  }
  const before = tokens.slice(0, Math.max(start, 0)).map(({ text }) => text);
  const remark = tokens.map(({ text, name }) => (name === undefined ? text : "§")).join(" ");
  return { names, remark, isLeading: before.every((word) => LEAD.test(word)) };
}

export function allNamesIn(line: string): string[] {
  return tokensOf(line).flatMap(({ name }) => name ?? []);
}

function tokensOf(line: string): Token[] {
  // Chinese has no spaces between a verb and a name.
  const spaced = line
    .replace(/~~.*?~~/g, "")
    .replace(new RegExp(`(?<=^|\\s)((?:${CHINESE_VERBS})+)(?=[\\w.])`, "gu"), "$1 ")
    .replace(/(\.[a-z]{1,5})(?=\p{Script=Han})/gu, "$1 ");
  return [
    ...spaced.replace(/(?<!`)(\*\*|__)((?:`[^`]+`|\[[^\]]*\]\([^)]*\)):?)\1/g, "$2").matchAll(TOKEN),
  ].map(([text, code, label, target = "", quote, word = ""]) => {
    const link =
      label === undefined
        ? undefined
        : [label.replaceAll("`", ""), decoded(target.replace(/\s+".*|#.*/, ""))];
    const linked =
      link && (link[1]?.endsWith(`/${link[0]}`) && !/^[a-z]+:|^\//i.test(link[1]) ? link.toReversed() : link);
    const candidates = linked ?? [code ?? quote ?? unwrapped(word)];
    return {
      text,
      name: candidates
        .map(withoutPlace)
        .find((each) => isName(each, code !== undefined || (text === line.trim() && /\w/.test(text)))),
    };
  });
}

function decoded(target: string): string {
  try {
    return decodeURI(target);
  } catch {
    return target;
  }
}

function unwrapped(word: string): string {
  return word
    .replace(/(?<=[\w*])[:.!?]+$/u, "")
    .replace(/^(\*\*|\*|'|_(?!_))([^*/].*?):?\1$/, "$2")
    .replace(/^\((.*)\)$/, "$1")
    .replace(/(?<=\.\w+)\(.*$/, "")
    .replace(/\\(?=[_*[\]])/g, "");
}

/** Without a line number or a symbol, as in `a.ts:12` and `a.ts#parse`. */
function withoutPlace(name: string): string {
  return name.trim().replace(/(?<=\.\w+)(?::|#).*$/, "");
}

function isName(text: string, isCode: boolean): boolean {
  if (NO_FILE.test(text) || /:\/\/|[=<>|;"]|\(\)|\s-/.test(text)) return false;
  if (/^[*/]*\*[*/]*$/.test(text) || (isCode && /^\.{0,2}\/?$/.test(text))) return true;
  // Alone in its item, `bin/run` is a path; in a sentence, `read/write` is not.
  const hasExtension = /(?:^|[^.\s])\.(?:[a-zA-Z][\w-]*|\{[\w,]+\}|\*)$/.test(text);
  if (/\s/.test(text)) return hasExtension && !COMMAND.test(text);
  return (
    hasExtension ||
    BARE_FILE.test(text.split("/").at(-1) ?? "") ||
    (isCode ? /.\/|\/./.test(text) : /\w\/(?:\*+)?$/.test(text))
  );
}
