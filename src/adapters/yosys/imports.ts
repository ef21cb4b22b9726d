import { blank, type Edit } from "../rtl/verilog-text.js";

/** The names that each package declares. */
export type Packages = ReadonlyMap<string, ReadonlySet<string>>;

const UNIT = /\b(module|package)\b[^]*?\bend\1\b/g;
const PACKAGE = /\bpackage\s+(?:automatic\s+)?(\w+)\s*;([^]*?)\bendpackage\b/g;
const IMPORT = /\bimport\s+\w+\s*::[^;]*;/g;
const DIRECTIVE = /`define\b(?:\\\n|.)*|`(?:ifn?def|elsif|undef)\s+\w+/g;
/** Takes in whatever shows that a word is no plain name: `.port`, `` `MACRO ``, `8'hF`, `p::name`. */
const WORD = /\\\S+|(?:[.`']|\.\s+)?[\w$]+(?:\s*::\s*[\w$]+)?/g;
const SUBROUTINE = /\b(function|task)\b([^;(]*)[^]*?\bend\1\b/g;
const KEYWORDS = "parameter|localparam|typedef|input|output|inout|wire|reg|logic|bit|int|integer|genvar";
const DECLARATION = new RegExp(String.raw`(?=\b(?:${KEYWORDS})\b([^;)]*))`, "g");
const LAST_NAME = /([A-Za-z_][\w$]*)\s*$/;

export function findPackages(code: string): Packages {
  return new Map([...code.matchAll(PACKAGE)].map(([, name = "", body = ""]) => [name, declaredNames(body)]));
}

/**
 * Writes out each imported name as `p::name`, since Yosys reads no `import` in a module. A name that
 * is missed stays undeclared, and a prefix on a declaration is a syntax error, so neither can pass.
 */
export function spellOutImports(source: string, packages: Packages): Edit[] {
  const code = source.replace(DIRECTIVE, blank);
  const imports = [...code.matchAll(IMPORT)];
  if (imports.length === 0) return [];
  const rest = code.replace(IMPORT, blank);
  const outside = code.replace(UNIT, blank);
  const prefixes = [...code.matchAll(UNIT)].flatMap(({ 0: unit, index: start }) => {
    const homes = new Map([
      ...importedNames(outside.slice(0, start), packages),
      ...importedNames(unit, packages),
    ]);
    const body = rest.slice(start, start + unit.length);
    for (const name of declaredNames(body)) homes.delete(name);
    return [...body.matchAll(WORD)].flatMap(({ 0: word, index }) => {
      const home = homes.get(word);
      return home === undefined ? [] : { start: start + index, length: 0, text: `${home}::` };
    });
  });
  const removals = imports.map(({ 0: text, index }) => ({
    start: index,
    length: text.length,
    text: blank(text),
  }));
  return [...prefixes, ...removals];
}

/** A name that two imports offer has no home, since an `ifdef` may choose between them. */
function importedNames(code: string, packages: Packages): Map<string, string | undefined> {
  const homes = new Map<string, string | undefined>();
  for (const [statement] of code.matchAll(IMPORT)) {
    for (const [, home = "", item = ""] of statement.matchAll(/(\w+)\s*::\s*([\w$]+|\*)/g)) {
      for (const name of item === "*" ? (packages.get(home) ?? []) : [item]) {
        homes.set(name, homes.has(name) && homes.get(name) !== home ? undefined : home);
      }
    }
  }
  return homes;
}

/** Not those inside a function or a struct, which belong to it alone. */
function declaredNames(body: string): Set<string> {
  const flat = withoutNested(body, /\[[^[\]]*\]/g);
  const subroutines = [...flat.matchAll(SUBROUTINE)].map(([, , header = ""]) => header);
  const own = flat.replace(SUBROUTINE, ";");
  const enums = [...own.matchAll(/\benum\b[^{;]*\{([^;]*)\}/g)].map(([, members = ""]) => members);
  const variables = withoutNested(own, /\{[^{}]*\}|\((?<=[=+*/-][\s\w$]*\()[^()]*\)/g);
  const lists = [...enums, ...[...variables.matchAll(DECLARATION)].map(([, list = ""]) => list)];
  const items = lists.flatMap((list) => withoutNested(list, /\{[^{}]*\}|\([^()]*\)/g).split(","));
  return new Set(
    [...subroutines, ...items].flatMap((item) => LAST_NAME.exec(item.split("=")[0] ?? "")?.[1] ?? []),
  );
}

function withoutNested(text: string, innermost: RegExp): string {
  let rest = text;
  for (let before = ""; rest !== before; rest = rest.replace(innermost, " ")) before = rest;
  return rest;
}
