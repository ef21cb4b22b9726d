import type { AdapterSignature } from "../../plan/adapter.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { LIMITS } from "../limits.js";
import { lowerDeclaration, type DeclaredAdapter } from "../lower/declaration.js";
import { SourceFile } from "../source.js";
import { plainText, type Document, type Import, type Name } from "../syntax/ast.js";
import { parse } from "../syntax/parser.js";
import { childrenOf, Outliner, reportDuplicate, type Contents, type Outline } from "./outline.js";

/** All that the compiler knows of the world. */
export interface CompilerHost {
  /** The path of the file that `importer` imports as `written`. One file has one path. */
  resolve(written: string, importer: string): string;
  read(path: string): { readonly text: string } | { readonly problem: string };
  /** The files that a glob matches, which is written in `importer`. */
  match(glob: string, importer: string): readonly string[];
  /** The names that `std.` can be followed by. */
  stdlibNames(): readonly string[];
  stdlibText(name: string): string;
  readonly adapters: readonly AdapterSignature[];
}

/** A file with everything that it imports. Their workflows, profiles, policies and adapters share one namespace. */
export class Program {
  readonly workflows = new Map<string, Outline>();
  readonly profiles = new Map<string, Outline>();
  readonly policies = new Map<string, Outline>();
  readonly adapterBlocks = new Map<string, Outline>();
  /** One with a mistake is `undefined`. */
  readonly adapters = new Map<string, DeclaredAdapter | undefined>();
  /** Every file that was parsed, those of the stdlib too. */
  readonly documents: Document[] = [];
  readonly lostNames = new Set<string>();
  /** False when a file's nesting is a guess, and all further checks would be too. */
  sound = true;
  /** False when an import failed, so that an unknown workflow may be in it. */
  complete = true;
  private readonly loaded = new Set<string>();
  private readonly stdlib = new Map<string, Outline | undefined>();

  constructor(
    readonly entry: SourceFile,
    readonly host: CompilerHost,
    readonly reporter: Reporter,
    /** Takes guessed nesting as sound. An editor finds its way by that, and shows none of what is reported. */
    private readonly trustsGuesses = false,
  ) {
    this.load(entry, []);
    for (const [name, block] of this.sound ? this.adapterBlocks : [])
      this.adapters.set(name, lowerDeclaration(block, { program: this, reporter }));
  }

  /** The workflow that follows the colon of a `use`. Reports if there is none. */
  findWorkflow({ text: name, span }: Name): Outline | undefined {
    const workflow = this.workflowNamed(name);
    if (!workflow && this.complete && !this.lostNames.has(name)) {
      const known = [...this.workflows.keys(), ...this.host.stdlibNames().map((each) => `std.${each}`)];
      const meant = known.find((each) => each === `std.${name}`);
      this.reporter.report("unknown-name", span, { what: "workflow", name, known, meant });
    }
    return workflow;
  }

  workflowNamed(name: string): Outline | undefined {
    return name.startsWith("std.") ? this.stdlibWorkflow(name.slice(4)) : this.workflows.get(name);
  }

  private stdlibWorkflow(name: string): Outline | undefined {
    if (!this.stdlib.has(name) && this.host.stdlibNames().includes(name)) {
      const file = new SourceFile(`std/${name}.trellis`, this.host.stdlibText(name), true);
      this.stdlib.set(name, childrenOf(this.read(file), "workflow")[0]);
    }
    return this.stdlib.get(name);
  }

  private load(file: SourceFile, importers: readonly string[]): void {
    this.loaded.add(file.path);
    const contents = this.read(file);
    for (const member of contents.imports) this.import(member, [...importers, file.path]);
    for (const child of contents.children) {
      const table = this.tableOf(child);
      const first = table.get(child.name.text);
      if (first) reportDuplicate(this.reporter, child.name, first.name);
      else table.set(child.name.text, child);
    }
  }

  private tableOf({ kind }: Outline): Map<string, Outline> {
    if (kind === "adapter") return this.adapterBlocks;
    return kind === "workflow" ? this.workflows : kind === "profile" ? this.profiles : this.policies;
  }

  private read(file: SourceFile): Contents {
    const document = parse(file, this.reporter);
    const { body, lostNames } = document;
    const sound = document.sound || this.trustsGuesses;
    this.documents.push(document);
    this.sound &&= sound;
    for (const name of lostNames) this.lostNames.add(name);
    return new Outliner(this.reporter, this.lostNames).file(
      sound ? body : { ...body, members: [], damaged: true },
    );
  }

  private import({ path: { span }, path: expression }: Import, importers: readonly string[]): void {
    const written = plainText(expression);
    const fail = (why: string): void => {
      this.complete = false;
      this.reporter.report("import-failed", span, {
        path: span.file.text.slice(span.start + 1, span.end - 1),
        why,
      });
    };
    if (written === undefined) return fail("a path cannot hold `${ }`");
    const path = this.host.resolve(written, span.file.path);
    if (importers.includes(path)) {
      return this.reporter.report("import-cycle", span, {
        chain: [...importers.slice(importers.indexOf(path)), path],
      });
    }
    if (this.loaded.has(path)) return;
    if (importers.length > LIMITS.nesting) this.reporter.abort("too-deep", span, { limit: LIMITS.nesting });
    if (this.loaded.size >= LIMITS.files)
      this.reporter.abort("too-large", span, { what: "files", limit: LIMITS.files });
    const read = this.host.read(path);
    if ("problem" in read) fail(read.problem);
    else this.load(new SourceFile(path, read.text), importers);
  }
}
