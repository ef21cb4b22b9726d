import { ts } from "ts-morph";
import { changedPaths, pathNow, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import { isCode, isFixture } from "../kinds.js";
import { descendants, parse, shortened } from "../syntax.js";
import { Pairing } from "./pairing.js";
import { issue } from "./rules.js";

interface Suppression {
  readonly file: string;
  /** The path that its file has now. */
  readonly home: string;
  readonly line: number;
  readonly directive: string;
  /** The one rule that it silences, or nothing for all. */
  readonly rule: string;
  /** The code on its line and the next. */
  readonly code: string;
}

const DIRECTIVE =
  /(?:\/\/|\/\*|^[ \t]*\*)[\s/*]{0,80}(@ts-(?:ignore|nocheck|expect-error)|(?:es|ox|ts)lint[-:]disable[\w-]*|(?:biome|deno-lint)-ignore[\w-]*|(?:istanbul|[cv]8) ignore|eslint(?= .*:\s*\[?["']?(?:off|0)))(.*)/gm;

export function suppressionIssues(change: Change): Issue[] {
  const paths = changedPaths(change, (path) => isCode(path) && !isFixture(path));
  const pairing = new Pairing(
    paths.before.flatMap((path) =>
      suppressionsIn(path, change.before.get(path) ?? "", pathNow(change, path)),
    ),
    paths.after.flatMap((path) => suppressionsIn(path, change.after.get(path) ?? "", path)),
  );
  const kindOf = ({ directive }: Suppression): string =>
    directive
      .replace("expect-error", "ignore")
      .replace(/-(?:next-)?line$/, "-line")
      .replace(/^ox/, "es");
  const isNoWider = (old: Suppression, now: Suppression): boolean => old.rule === now.rule || old.rule === "";
  pairing.byKey((each) => [kindOf(each), each.code, each.home], isNoWider);
  pairing.byKey((each) => [kindOf(each), each.code], isNoWider);
  pairing.byKey((each) => [kindOf(each), each.home], isNoWider);
  return [...pairing.gained].map(({ file, line, directive, rule }) => {
    const spot = { file, line, name: rule || directive };
    const comment = `\`${shortened(`${directive} ${rule}`)}\``;
    // In a test, this is how one asserts that a call does not compile.
    if (directive === "@ts-expect-error" && change.isTest(file))
      return issue(
        "check-silenced",
        spot,
        `A new ${comment}. Make sure that the error is what the test is about.`,
        "warning",
      );
    return issue(
      "check-silenced",
      spot,
      `A new ${comment} silences a check. Remove it, and mend what the check reports.`,
    );
  });
}

function suppressionsIn(file: string, written: string, home: string): Suppression[] {
  if (written.search(DIRECTIVE) < 0) return [];
  const source = parse(file, written);
  const texts = [...descendants(source)].filter(
    (node) => ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node) || ts.isJsxText(node),
  );
  const characters = source.text.split("");
  for (const node of texts)
    for (let at = node.getStart(); at < node.end; at++)
      if (characters[at] === "/" || characters[at] === "*") characters[at] = " ";
  const text = characters.join("");
  const lines = text.split("\n");
  return [...text.matchAll(DIRECTIVE)].flatMap(({ 0: whole, 1: directive = "", 2: rest = "", index }) => {
    const { line } = source.getLineAndCharacterOfPosition(index + whole.length);
    const own = lines[line]?.replace(/\/[/*].*/, "").trim();
    const code = (own || lines[line + 1] || "").replace(/[\s;'"]/g, "");
    const rules = /lint|biome/.test(directive)
      ? (rest.split(/--|\*\/|: /)[0] ?? "").split(",").map((rule) => rule.trim())
      : [""];
    return rules.map((rule) => ({ file, home, line: line + 1, directive, rule, code }));
  });
}
