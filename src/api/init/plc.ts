import { posix } from "node:path";
import { listed } from "../../compiler/diagnostics/suggest.js";
import type { Product } from "./product.js";
import { placeForScenarios, requirementsTable, scenariosOf } from "./scenarios.js";
import type { Tree } from "./tree.js";

const COMMENT = /\(\*[^]*?(?:\*\)|$)|\/\*[^]*?(?:\*\/|$)|\/\/.*|'(?:\$.|[^'\n])*'/g;
/** A configuration's `PROGRAM instance WITH task : type` declares nothing. */
const DECLARATION = /\b(PROGRAM|FUNCTION_BLOCK)\s+(?!RETAIN\b)(\w+)\b(?!\s*(?::|WITH\b))/gi;

/** Reads by text alone, so that a program with a mistake is found too. */
export function plcProduct(tree: Tree, isAlone: boolean): Product | undefined {
  const files = tree
    .named(/\.st$/i)
    .map((file) => ({ file, code: tree.text(file).replace(COMMENT, " ") }))
    .filter(({ code }) => /\bEND_(?:PROGRAM|FUNCTION|FUNCTION_BLOCK|TYPE|CONFIGURATION|VAR)\b/i.test(code));
  const units = files.flatMap(({ file, code }) =>
    Array.from(code.matchAll(DECLARATION), ([, kind = "", name = ""]) => ({
      file,
      code,
      name,
      isProgram: /^p/i.test(kind),
    })),
  );
  const isUsed = (name: string): boolean =>
    files.some(({ code }) => new RegExp(String.raw`:\s*${name}\b`, "i").test(code));
  const programs = units.filter(({ isProgram }) => isProgram);
  const tops = programs.length > 0 ? programs : units.filter(({ name }) => !isUsed(name));
  const top = tops.find(({ name }) => isUsed(name)) ?? tops[0];
  if (!top) return undefined;

  // Files that repeat a name, or a configuration, are programs of their own.
  const areOne = (chosen: typeof files): boolean => {
    const names = units
      .filter(({ file }) => chosen.some((each) => each.file === file))
      .map(({ name }) => name.toLowerCase());
    return (
      new Set(names).size === names.length &&
      chosen.filter(({ code }) => /\bEND_CONFIGURATION\b/i.test(code)).length < 2
    );
  };
  const beside = files.filter(({ file }) => posix.dirname(file) === posix.dirname(top.file));
  const sources = [files, beside].find(areOne) ?? [top];
  const found = tree.globsFor(
    scenariosOf(
      sources.flatMap(({ code }) => code.match(/\w+/g) ?? []),
      tree,
    ),
  );
  const place = found.length === 0 ? placeForScenarios(top.name, tree, isAlone) : undefined;
  const scenarios = place ? [place.glob] : found;
  const requirements = found.length > 0 && isAlone ? requirementsTable(tree) : undefined;
  const attributes = {
    sources: tree.globsFor(sources.map(({ file }) => file)),
    top: top.name,
    scenarios,
    requirements,
  };
  const others = tops.filter((each) => each !== top).map(({ name, file }) => `${name} (${file})`);
  return {
    kind: "plc",
    name: top.name,
    summary: `Structured Text with the top \`${top.name}\``,
    blocks: [{ head: "use logic: std.plc", attributes }],
    expectations: scenarios,
    firstScenario: place?.first,
    advice:
      others.length > 0
        ? [`\`${top.name}\` was taken for the top. It could also be ${listed(others, "or")}.`]
        : [],
  };
}
