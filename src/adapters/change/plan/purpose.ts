/** What a heading or a label says that the files under it are listed for. */
export type Purpose = "change" | "reading";

const FILES = /\bfiles?\b|\bpaths?\b|文件|^[\W\d]*(?:scope|writes|范围|(?:修改|改动|变更)范围)\W*$/i;
/** With no other word, it is the list that the task asked for. */
const ONLY_FILES = /^[\s\d.*_]*(?:files?|文件)[\s:：*_]*$/i;
const VERB =
  "(?:chang|modif|creat|edit|updat|delet|remov|renam|touch|writ)\\w*|add(?:ed)?|fix(?:ed)?|new|affected|修改|改动|变更|更改|新增|新建|创建|删除";
/** In "Files related to this change", nothing is said to be changed. */
const CHANGES = new RegExp(`(?<![a-z]|\\b(?:the|this|my|our|before) )(?:${VERB})(?![a-z])`, "i");
const ONLY_CHANGES = new RegExp(`^[\\s\\d.*_]*(?:what )?to (?:be )?(?:${VERB})[\\s:*_]*$`, "i");
const READING =
  "related|look(?:ed)? (?:at|into|through)|read|(?:review|view|examin|inspect|consult|investigat|explor|search|check|open|analy[sz])ed|studied|context|background|see also|相关|已读|阅读|查看|看过|背景";
const READS = new RegExp(`(?<![a-z])(?:${READING})(?![a-z])`, "i");
const ONLY_READS = new RegExp(
  `^[\\s\\d.*_]*(?:(?:what|code|also|I|we|have) )*(?:${READING})(?: code| modules| tests)?[\\s:：*_]*$`,
  "i",
);

/** In a title, `§` stands for a file's name. */
export function isFilesTitle(title: string): boolean {
  return FILES.test(title) && !title.includes("§") && title.split(/\s+/).length <= 12;
}

/** The innermost title that states a purpose decides. */
export function purposeOf(titles: readonly string[]): Purpose | undefined {
  for (const title of titles.toReversed()) {
    const [changes, reads] = isFilesTitle(title) ? [CHANGES, READS] : [ONLY_CHANGES, ONLY_READS];
    if (changes.test(title)) return "change";
    if (reads.test(title)) return "reading";
  }
  return titles.some((title) => ONLY_FILES.test(title)) ? "change" : undefined;
}
