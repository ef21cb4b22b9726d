import type { Rule } from "../../plan/plan.js";
import type { Located, Problems } from "./datum.js";

/** A glob that matches just these characters. */
export function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}()|+$^"\\]|^!/g, "\\$&");
}

/** A path as it is typed on Windows. Elsewhere a backslash only escapes a glob's own characters. */
export function withSlashes(path: string): string {
  return path.replace(/\\(?![[\]{}()!])/g, "/").replace(/^(?:\.\/+)+/, "") || ".";
}

/** As in `.gitignore`, a wildcard with no slash holds in every folder. */
export function globOf({ value, span }: Located<string>, problems: Problems): string {
  const [, not = "", written = ""] = /^(!(?!\())?(.*)$/s.exec(value) ?? [];
  const glob = withSlashes(written);
  if (glob.endsWith("/")) return `${not}${glob}**`;
  if (glob === "." || glob === "**") return `${not}**`;
  if (glob !== written || glob.includes("/") || !/[*?]/.test(glob)) return not + glob;
  problems.note(
    span,
    `\`${glob}\` has no slash, so it is read as \`**/${glob}\`, in every folder`,
    `Write \`./${glob}\` for the top folder alone.`,
  );
  return `${not}**/${glob}`;
}

/** For a rule that forbids: as in `.gitignore`, `a/*` reaches into the folders of `a` too. */
export function forbiddenGlobsOf(written: Located<string>, problems: Problems): string[] {
  const glob = globOf(written, problems);
  if (!glob.endsWith("/*") || glob.startsWith("!") || written.value === "*") return [glob];
  problems.note(written.span, `\`${glob}\` also covers the files in its subfolders`);
  return [glob, `${glob}/**`];
}

/** With no `*` in it, a folder's name is taken as it is, brackets and all. */
export function globOfFolder(folder: string): string {
  const path = withSlashes(folder).replace(/\/+(?:\*\*?)?$/, "");
  return path === "." ? "**" : `${path.includes("*") ? path : escapeGlob(path)}/**`;
}

/** The globs of the paths that start with these characters, as `src/gen` starts `src/generated/a.ts`. */
export function globsOfPrefix(prefix: string): string[] {
  const path = withSlashes(prefix);
  if (path === ".") return ["**"];
  const start = escapeGlob(path);
  return path.endsWith("/") ? [`${start}**`] : [`${start}*`, `${start}*/**`];
}

const SQL_OBJECT = "table|database|schema|index|view|column|user|role|trigger|function|procedure|sequence";
const SQL = new RegExp(
  `^(?:(?:drop|alter|create|rename)\\s+(?:${SQL_OBJECT})|drop|alter|delete\\s+from|(?:insert|replace|merge)\\s+into|truncate\\s+table|update\\s+\\S+\\s+set|grant|revoke)(?![\\w./-])`,
  "i",
);
/** These may as well be programs, unless they are in capitals. */
const SQL_OR_PROGRAM = /^(?:truncate|delete|update|insert|create|select)(?![\w./-])/i;

/** Sorts patterns into shell commands and SQL statements. One that could be either is both. */
export function commandMatch(patterns: readonly string[]): Rule["match"] {
  const [exec, sql]: [string[], string[]] = [[], []];
  for (const pattern of patterns) {
    const mayBeSql = (SQL.test(pattern) || SQL_OR_PROGRAM.test(pattern)) && !/\s-/.test(pattern);
    if (mayBeSql) sql.push(pattern.replace(/[\s*;]+$/, ""));
    if (!mayBeSql || !(SQL.test(pattern) || /^[A-Z]+\b/.test(pattern))) exec.push(pattern);
  }
  return { ...(exec.length > 0 && { exec }), ...(sql.length > 0 && { sql }) };
}
