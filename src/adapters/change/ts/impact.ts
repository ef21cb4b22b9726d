import { posix } from "node:path";
import { ts } from "ts-morph";
import { changedPaths, isSource, type Change, type Snapshot } from "./change.js";
import { TestCalls } from "./completion/test-calls.js";
import type { ChangedExport, Impact } from "./impact-report.js";
import { isCode, isDeclaration, isNamedAsTest } from "./kinds.js";
import { Modules } from "./modules.js";
import { contains, descendants, literalOf, nameOf, parse } from "./syntax.js";
import { Program } from "./program.js";

export function findImpact(change: Change): Impact {
  const [old, now] = [new Modules(change.before, change.root), new Modules(change.after, change.root)];
  const changed = [...new Set(change.files.flatMap(({ path, oldPath }) => [path, oldPath]))].filter(
    change.isJudged,
  );
  const imports = importsIn(change.after, old, now);
  const importers = new Map<string, string[]>();
  for (const [path, targets] of imports)
    for (const target of targets) importers.set(target, [...(importers.get(target) ?? []), path]);
  const affected = [...closure(changed, importers)]
    .filter((path) => change.after.has(path) && isCode(path))
    .sort();
  const tests = affected.filter((path) => change.isTest(path) && holdsTests(path, change.after));
  const reached = closure(tests, imports);
  return {
    exports: changedExports(change, old, now),
    dependents: affected.filter(
      (path) =>
        !change.isTest(path) &&
        imports
          .get(path)
          ?.some((target) => target !== path && (changed.includes(target) || affected.includes(target))),
    ),
    tests,
    untested: changed
      .filter(
        (path) =>
          change.after.has(path) && isSource(change, path) && !isDeclaration(path) && !reached.has(path),
      )
      .sort(),
  };
}

/** An import that now leads nowhere leads to the file that was deleted. One of a style sheet or of data is taken as written. */
function importsIn(snapshot: Snapshot, old: Modules, now: Modules): Map<string, string[]> {
  const targetOf = (specifier: string, path: string): string =>
    now.resolveCode(specifier, path) ??
    old.resolveCode(specifier, path) ??
    posix.join(path, "..", specifier.replace(/\?.*/s, ""));
  return new Map(
    [...snapshot]
      .filter(([path]) => isCode(path))
      .map(([path, text]) => [
        path,
        ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => targetOf(fileName, path)),
      ]),
  );
}

function closure(start: readonly string[], edges: ReadonlyMap<string, readonly string[]>): Set<string> {
  const seen = new Set(start);
  for (const path of seen) for (const next of edges.get(path) ?? []) seen.add(next);
  return seen;
}

function holdsTests(path: string, snapshot: Snapshot): boolean {
  if (isNamedAsTest(path) && !path.includes("__tests__/")) return true;
  const source = parse(path, snapshot.get(path) ?? "");
  const calls = new TestCalls(source);
  return contains(source, (node) => calls.of(node) !== undefined);
}

function changedExports(change: Change, old: Modules, now: Modules): ChangedExport[] {
  const paths = changedPaths(change, (path) => isSource(change, path));
  const [before, after] = [
    new Program(old, paths.before, { withTypes: false }),
    new Program(now, paths.after, { withTypes: false }),
  ];
  return change.files.flatMap(({ path, oldPath }) => {
    const a = paths.before.includes(oldPath) ? codeOfExports(before, oldPath) : new Map<string, string>();
    const b = paths.after.includes(path) ? codeOfExports(after, path) : new Map<string, string>();
    return [...new Set([...b.keys(), ...a.keys()])]
      .filter((name) => a.get(name) !== b.get(name))
      .map((name): ChangedExport => ({
        file: path,
        name,
        status: !a.has(name) ? "added" : b.has(name) ? "changed" : "removed",
      }));
  });
}

/** For each export, its code and that of all in its file that it uses, without layout and comments. */
function codeOfExports(program: Program, path: string): Map<string, string> {
  const source = program.source(path);
  const topLevel = new Map<string | undefined, ts.Node[]>();
  for (const node of source?.statements.flatMap((each): readonly ts.Node[] =>
    ts.isVariableStatement(each) ? each.declarationList.declarations : [each],
  ) ?? []) {
    const name = nameOf((node as ts.NamedDeclaration).name);
    if (name !== undefined) topLevel.set(name, [...(topLevel.get(name) ?? []), node]);
  }
  const codeOf = (declarations: readonly ts.Node[]): string => {
    const [nodes, words] = [new Set(declarations), [] as unknown[]];
    for (const root of nodes)
      for (const node of descendants(root)) {
        words.push(
          literalOf(node) ?? (node as Partial<ts.Identifier>).text ?? node.kind,
          (node as Partial<ts.PrefixUnaryExpression>).operator,
        );
        if (ts.isIdentifier(node) && root.getSourceFile() === source)
          for (const used of topLevel.get(node.text) ?? []) nodes.add(used);
      }
    return words.join();
  };
  return new Map(
    [...program.exportsOf(path)].map(([name, { symbol }]) => [
      name,
      codeOf(symbol.declarations?.filter((node) => !ts.isSourceFile(node)) ?? []),
    ]),
  );
}
