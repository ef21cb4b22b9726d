import { ts } from "ts-morph";
import type { Change } from "../change.js";
import type { Issue } from "../issue.js";
import { isDeclaration } from "../kinds.js";
import { Modules } from "../modules.js";
import { Program, type Export } from "../program.js";
import { lineOf, nameOf } from "../syntax.js";
import { TypeComparison, type Difference } from "./compare.js";
import { entriesOf, type Entry } from "./entries.js";

const { Class, Enum, Interface, TypeAlias, Module } = ts.SymbolFlags;
const TYPE = Class | Interface | TypeAlias;
const ADVICE = "Undo that, or have the workflow list it in `except`.";

interface Pair {
  readonly entry: Entry;
  readonly name: string;
  readonly old: Export;
  readonly now: Export | undefined;
}

/** How the public exports of the base differ now, and how many there were. */
export function compareSignatures(
  change: Change,
  entryGlobs: readonly string[] = [],
): { issues: Issue[]; exports: number } {
  const [old, now] = [new Modules(change.before, change.root), new Modules(change.after, change.root)];
  const entries = entriesOf(change, entryGlobs, old.packages, now.packages);
  const options = { withTypes: true, installed: new Map<string, ts.SourceFile>() };
  const programOf = (modules: Modules, paths: readonly string[]): Program =>
    new Program(
      modules,
      [
        ...paths,
        ...[...modules.snapshot.keys()].filter((path) => isDeclaration(path) && change.isJudged(path)),
      ],
      options,
    );
  const before = programOf(
    old,
    entries.map((entry) => entry.oldPath),
  );
  const after = programOf(
    now,
    entries.flatMap((entry) => entry.path ?? []),
  );
  const pairs = entries.flatMap((entry) => {
    const exports = entry.path === undefined ? undefined : after.exportsOf(entry.path);
    return [...before.exportsOf(entry.oldPath)].map(([name, each]): Pair => ({
      entry,
      name,
      old: each,
      now: exports?.get(name),
    }));
  });
  const surface = new Surface(before, after, pairs);
  const issues = [
    ...pairs.flatMap((pair) => surface.issuesOf(pair)),
    ...entries.flatMap((entry) => surface.lostStars(entry)),
  ];
  return { issues, exports: pairs.length };
}

class Surface {
  private readonly comparison: TypeComparison;

  constructor(
    private readonly before: Program,
    private readonly after: Program,
    pairs: readonly Pair[],
  ) {
    const successors = new Map(
      pairs.flatMap(({ old, now }) => (now ? [[old.symbol, now.symbol] as const] : [])),
    );
    this.comparison = new TypeComparison(before, after, (old, now) => successors.get(old) === now);
  }

  issuesOf({ entry, name, old, now }: Pair): Issue[] {
    if (!now) {
      const node = this.before.declarationOf(old.symbol);
      const line = node && this.before.pathOf(node) === entry.oldPath ? lineOf(node) : 1;
      const from =
        entry.path === undefined && entry.published
          ? `: ${entry.published.manifest} no longer publishes "${entry.published.subpath}"`
          : "";
      const message = `The public export \`${name}\` is gone${from}. ${ADVICE}`;
      return [
        { severity: "error", rule: "export-removed", file: entry.path ?? entry.oldPath, line, name, message },
      ];
    }
    return this.differences(old, now).map(
      ({ member, what, detail, isCompatible, node = this.after.declarationOf(now.symbol) }) => ({
        severity: isCompatible ? "warning" : "error",
        rule: isCompatible ? "signature-extended" : "signature-changed",
        file: node ? this.after.pathOf(node) : (entry.path ?? entry.oldPath),
        line: node ? lineOf(node) : 1,
        name: name + member,
        message: `\`${name}${member}\` ${what}.${isCompatible ? "" : ` ${ADVICE}`}`,
        detail,
      }),
    );
  }

  /** What `export * from "package"` gives is unknown while that package is not installed. */
  lostStars({ oldPath, path }: Entry): Issue[] {
    const kept = path === undefined ? [] : unknownStars(this.after, path);
    return unknownStars(this.before, oldPath)
      .filter((name) => !kept.includes(name))
      .map((name) => {
        const message = `The exports of "${name}" are no longer passed on. ${ADVICE}`;
        return { severity: "error", rule: "export-removed", file: path ?? oldPath, line: 1, name, message };
      });
  }

  private differences(old: Export, now: Export, outer: readonly ts.Symbol[] = []): readonly Difference[] {
    const { comparison } = this;
    const [a, b] = [old.symbol, now.symbol];
    if (old.isValue && !now.isValue) return [{ member: "", what: "is now only a type" }];
    if (a.flags & TYPE && !(b.flags & (TYPE | Enum))) return [{ member: "", what: "is no longer a type" }];
    const isNamespaceOnly =
      (a.flags & ts.SymbolFlags.Value & ~Module) === 0 && (a.flags & b.flags & Module) !== 0;
    return [
      ...(a.flags & TYPE ? comparison.declared(a, b, a.flags & Class ? "out" : "both") : []),
      ...(old.isValue && !isNamespaceOnly
        ? comparison.types(comparison.old.typeOf(a), comparison.now.typeOf(b), "out")
        : []),
      ...(a.flags & Module && !outer.includes(a) ? this.inNamespace(a, b, [...outer, a]) : []),
    ];
  }

  private inNamespace(old: ts.Symbol, now: ts.Symbol, outer: readonly ts.Symbol[]): Difference[] {
    const membersOf = (program: Program, namespace: ts.Symbol): Map<string, Export> =>
      new Map(
        (namespace.flags & Module ? program.checker.getExportsOfModule(namespace) : [])
          .filter(({ flags }) => !(flags & (ts.SymbolFlags.ClassMember | ts.SymbolFlags.EnumMember)))
          .map((member) => {
            const symbol = program.target(member);
            return [member.name, { symbol, isValue: (symbol.flags & ts.SymbolFlags.Value) !== 0 }];
          }),
      );
    const after = membersOf(this.after, now);
    return [...membersOf(this.before, old)].flatMap(([name, a]) => {
      const b = after.get(name);
      const inner = b
        ? this.differences(a, b, outer)
        : [{ member: "", what: "was removed or is no longer public" }];
      return inner.map((each: Difference) => ({
        ...each,
        member: `.${name}${each.member}`,
        node: each.node ?? this.after.declarationOf(b?.symbol),
      }));
    });
  }
}

function unknownStars(program: Program, path: string, seen = new Set<string>()): string[] {
  if (seen.has(path)) return [];
  seen.add(path);
  return (program.source(path)?.statements ?? []).flatMap((node) => {
    const specifier =
      ts.isExportDeclaration(node) && !node.exportClause ? nameOf(node.moduleSpecifier) : undefined;
    if (specifier === undefined) return [];
    const target = program.modules.resolve(specifier, path);
    return target === undefined ? [specifier] : unknownStars(program, target, seen);
  });
}
