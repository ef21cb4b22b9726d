import { ts } from "ts-morph";
import { changedPaths, isSource, pathNow, type Change } from "./change.js";
import type { Issue } from "./issue.js";
import { isDeclaration } from "./kinds.js";
import { Modules } from "./modules.js";
import { Program } from "./program.js";
import { lineOf, nameOf } from "./syntax.js";
import { Uses } from "./uses.js";

interface Value {
  readonly name: string;
  /** Its name where it is declared, which a re-export does not alter. */
  readonly declared: string;
  readonly file: string;
  readonly node: ts.Declaration;
}

/** The new runtime exports that no running test uses, and how many are new. */
export function findUntested(change: Change): { issues: Issue[]; added: number } {
  const paths = changedPaths(change, (path) => isSource(change, path) && !isDeclaration(path));
  const programOf = (modules: Modules, roots: readonly string[]): Program =>
    new Program(modules, roots, { withTypes: false });
  const now = new Modules(change.after, change.root);
  const old = valuesOf(programOf(new Modules(change.before, change.root), paths.before), paths.before).map(
    (value) => ({ ...value, file: pathNow(change, value.file) }),
  );
  const isSame = (a: Value, b: Value): boolean =>
    a.file === b.file && (a.name === b.name || a.declared === b.declared);
  const newIn = (program: Program): Value[] => {
    const all = valuesOf(program, paths.after).filter(({ file }) => paths.after.includes(file));
    const gone = old.filter(
      (a) => paths.before.some((path) => pathNow(change, path) === a.file) && !all.some((b) => isSame(a, b)),
    );
    const isMoved = (value: Value): boolean =>
      value.declared !== "default" && gone.some(({ declared }) => declared === value.declared);
    return all.filter((value) => !old.some((each) => isSame(each, value)) && !isMoved(value));
  };
  if (newIn(programOf(now, paths.after)).length === 0) return { issues: [], added: 0 };
  const tests = [...change.after.keys()].filter(change.isTest);
  const program = programOf(now, [...paths.after, ...tests]);
  const [added, uses] = [newIn(program), new Uses(program, tests)];
  const issues = added
    .filter(({ node }) => !uses.has(node))
    .map(({ name, file, node }): Issue => {
      const message = `No running test with an assertion uses the new export \`${name}\`. Add a test that does, or do not export it.`;
      return { severity: "error", rule: "export-untested", file, line: lineOf(node), name, message };
    });
  return { issues, added: added.length };
}

/** Each value once, under the name that its own file exports it by. */
function valuesOf(program: Program, paths: readonly string[]): Value[] {
  const values = new Map<ts.Node, Value>();
  for (const path of paths)
    for (const [name, { symbol, isValue }] of program.exportsOf(path)) {
      const node = program.declarationOf(symbol);
      if (!isValue || !node || ts.isSourceFile(node)) continue;
      const file = program.pathOf(node);
      if (file === path || !values.has(node))
        values.set(node, { name, declared: nameOf(ts.getNameOfDeclaration(node)) ?? name, file, node });
    }
  return [...values.values()];
}
