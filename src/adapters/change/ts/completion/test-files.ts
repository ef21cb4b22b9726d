import { ts } from "ts-morph";
import type { Matcher } from "../../arguments.js";
import type { Modules } from "../modules.js";
import { nameOf, parse } from "../syntax.js";
import { Scope } from "./scope.js";
import { TestCalls } from "./test-calls.js";

const ASSERTION_LIBRARY =
  /^(?:node:)?assert(?:\/strict)?$|^(?:vitest|chai|@jest\/globals|@playwright\/test|bun:test)$/;

export interface TestFile {
  readonly source: ts.SourceFile;
  readonly scope: Scope;
  readonly calls: TestCalls;
  /** For each name from an assertion library, its name there. */
  readonly asserts: ReadonlyMap<string, string>;
  /** The names that it imports from the product. */
  readonly subjects: ReadonlySet<string>;
}

/** The test files of one snapshot. A name that one imports from another leads to its definition. */
export class TestFiles {
  private readonly files = new Map<string, TestFile>();

  constructor(
    private readonly modules: Modules,
    private readonly isTest: Matcher,
  ) {}

  get(path: string): TestFile {
    const file = this.files.get(path) ?? this.read(path);
    this.files.set(path, file);
    return file;
  }

  private read(path: string): TestFile {
    const source = parse(path, this.modules.snapshot.get(path) ?? "");
    const [imports, asserts, subjects] = [new Scope(), new Map<string, string>(), new Set<string>()];
    for (const { importClause, moduleSpecifier } of source.statements.filter(ts.isImportDeclaration)) {
      const specifier = nameOf(moduleSpecifier) ?? "";
      const bindings = importClause?.namedBindings;
      const whole = [
        importClause?.name,
        bindings && ts.isNamespaceImport(bindings) ? bindings.name : undefined,
      ].flatMap((name) => name?.text ?? []);
      const named = (bindings && ts.isNamedImports(bindings) ? [...bindings.elements] : []).map(
        ({ name, propertyName }) => [name.text, (propertyName ?? name).text] as const,
      );
      if (ASSERTION_LIBRARY.test(specifier)) {
        for (const name of whole.filter(() => specifier.includes("assert"))) asserts.set(name, "assert");
        for (const [name, original] of named) asserts.set(name, original === "strict" ? "assert" : original);
        continue;
      }
      const target = this.modules.resolveCode(specifier, path);
      const isHelper = target !== undefined && this.modules.snapshot.has(target) && this.isTest(target);
      for (const [name, original] of named) {
        if (isHelper)
          imports.define(name, () => ({
            node: ts.factory.createIdentifier(original),
            scope: this.get(target).scope,
          }));
        else subjects.add(name);
      }
      for (const name of whole) subjects.add(name);
    }
    return {
      source,
      scope: imports.within(source.statements),
      calls: new TestCalls(source),
      asserts,
      subjects,
    };
  }
}
