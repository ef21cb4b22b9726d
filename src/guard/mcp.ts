/** What the name and the arguments of another tool, such as an MCP server's, plainly say that it does. */
import type { ActLog } from "./act-log.js";
import type { Operation } from "./rails.js";
import { isListed } from "./text.js";

const DATABASES =
  "sql db database postgres postgresql pg psql mysql mariadb sqlite sqlite3 mssql duckdb motherduck " +
  "supabase neon bigquery snowflake clickhouse redshift oracle d1 turso planetscale dbhub";
/** Their paths are not on this disk. */
const REMOTE = "github gitlab bitbucket gitea s3 gdrive drive dropbox box notion confluence slack ssh";
const REMOTE_KEYS = "repo owner bucket projectid";
const PATH_KEYS =
  "path paths file files filepath filename relativepath absolutepath targetfile pathinproject";
const SOURCE_KEYS = "source src from sourcepath oldpath";
const DESTINATION_KEYS = "destination dest to target destinationpath targetpath newpath";

export function readArguments(
  names: readonly string[],
  input: unknown,
  touch: (operation: Operation, path: string) => void,
  log: ActLog,
): void {
  const words = names.flatMap(wordsOfName);
  const says = (list: string): boolean => words.some((word) => isListed(list, word));
  const texts = textsIn(input, "", log);
  const under = (keys: string): string[] =>
    texts.filter(({ key, text }) => text !== "" && isListed(keys, key)).map(({ text }) => text);

  const isDatabase = says(DATABASES) || isListed("query execute", words.at(-1) ?? "");
  const sqlKeys = isDatabase && !says("search") ? "query queries statement statements command script " : "";
  for (const text of under(`${sqlKeys}sql sqlquery sqlstatement sqlstatements`))
    log.add({ kind: "sql", text, isMysql: says("mysql mariadb planetscale") });

  if (says(REMOTE) || under(REMOTE_KEYS).length > 0) return;
  if (says("move rename copy")) {
    for (const path of under(SOURCE_KEYS)) touch(says("copy") ? "read" : "delete", path);
    if (under(SOURCE_KEYS).length > 0) for (const path of under(DESTINATION_KEYS)) touch("write", path);
  }
  const isAboutFiles = says("file files filesystem fs directory folder block text lines symbol content");
  if (!isAboutFiles) return;
  const isFolder = says("directory folder");
  for (const path of under(PATH_KEYS)) {
    if (says("delete remove") && !says("lines symbol")) touch("delete", path);
    else if (says("write edit create append replace insert patch update modify save delete"))
      touch("write", isFolder ? `${path}/` : path);
    else if (says("read")) touch("read", path);
  }
}

function wordsOfName(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().split(/[^a-z0-9]+/);
}

/** Every string in a value, with the nearest key, in lower case and without `_` or `-`. */
function textsIn(value: unknown, key: string, log: ActLog): { key: string; text: string }[] {
  if (typeof value === "string") return [{ key, text: value }];
  if (typeof value !== "object" || value === null) return [];
  return log.budget.nested(() =>
    Object.entries(value).flatMap(([name, each]) =>
      textsIn(each, Array.isArray(value) ? key : name.toLowerCase().replace(/[_-]/g, ""), log),
    ),
  );
}
