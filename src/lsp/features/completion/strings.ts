import { dirname, extname, resolve } from "node:path";
import { entriesOf } from "../../../api/authoring/files.js";
import { isSourceFile } from "../../../api/project.js";
import { choicesOf, isPathType, PATH_ATTRIBUTES } from "../../model/mentions.js";
import type { View } from "../../model/project.js";
import type { Site } from "../../model/site.js";
import type { Cursor } from "../cursor.js";
import { expectedAt } from "../expected.js";
import { candidates, NONE, words, type Candidate, type Completions } from "./candidate.js";
import { instanceKeys } from "./values.js";

export function completeString(cursor: Cursor, site: Site, { project, file }: View): Completions {
  const { typed, head, inValue, brackets } = cursor;
  const [top, own] = [brackets.at(-1), project.pathOf(file)];
  if (!inValue)
    return head.join() === "import"
      ? paths(typed, dirname(own), (path) => isSourceFile(path) && path !== own)
      : NONE;
  if (top?.kind === "index") {
    const keys = instanceKeys(top.of, site).flatMap((key) => (key.startsWith('"') ? key.slice(1, -1) : []));
    return { replaced: typed.length, candidates: words("choice", keys) };
  }
  const { type, attribute } = expectedAt(cursor, site);
  const isCommandWord = attribute === "run" && /^\.\.?\/\S*$/.test(typed);
  if (isPathType(type) || isCommandWord || PATH_ATTRIBUTES.some((name) => name === attribute)) {
    const base = attribute === "rules" ? dirname(own) : project.entry.root;
    return paths(typed.replace(/^!/, ""), base, () => true, type?.kind === "glob");
  }
  return { replaced: typed.length, candidates: candidates(choicesOf(type)) };
}

/** The entries of the folder that has been typed. Hidden ones are offered once a dot is. */
function paths(
  typed: string,
  base: string,
  isWanted: (path: string) => boolean,
  withGlobs = false,
): Completions {
  const begun = typed.slice(typed.lastIndexOf("/") + 1);
  const folder = resolve(base, typed.slice(0, typed.length - begun.length));
  const entries = entriesOf(folder).filter(
    ({ name, isFolder }) =>
      (begun.startsWith(".") || !name.startsWith(".")) && (isFolder || isWanted(resolve(folder, name))),
  );
  const endings = new Set(
    entries.flatMap(({ name, isFolder }) => (withGlobs && !isFolder && extname(name)) || []),
  );
  const entry = (label: string, kind: Candidate["kind"], rank: number): Candidate => ({
    label,
    kind,
    rank,
    text: escaped(label),
  });
  return {
    replaced: begun.length,
    candidates: [
      ...[...endings].map((ending) => entry(`*${ending}`, "file", 0)),
      ...entries.map(({ name, isFolder }) =>
        isFolder ? entry(`${name}/`, "folder", 1) : entry(name, "file", 2),
      ),
    ],
  };
}

/** A file's name stays text inside the string. */
function escaped(name: string): string {
  return name
    .replace(/["\\]|\$\{/g, "\\$&")
    .replaceAll("\n", "\\n")
    .replaceAll("\r", "\\r");
}
