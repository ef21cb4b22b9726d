import { Project, ts } from "ts-morph";
import { isCode } from "./kinds.js";
import type { Modules } from "./modules.js";
import { parse } from "./syntax.js";

/** Where ts-morph keeps its own copy of TypeScript's standard library. */
const LIBRARY = "/node_modules/typescript/lib";

/** Fixed, so that a change of the project's options cannot hide a change of its types. */
const OPTIONS: ts.CompilerOptions = {
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  noEmit: true,
  strict: true,
  target: ts.ScriptTarget.ESNext,
};

const libraryFiles = new Map<string, ts.SourceFile>();
let libraryHost: ts.ModuleResolutionHost | undefined;

export interface Export {
  /** With every alias followed. */
  readonly symbol: ts.Symbol;
  /** Whether it exists when the program runs. */
  readonly isValue: boolean;
}

export interface ProgramOptions {
  /** Without types, names are resolved and no library is read, which is much quicker. */
  readonly withTypes: boolean;
  /** Installed files, which the programs of both sides share. */
  readonly installed?: Map<string, ts.SourceFile>;
}

/** Some files of a snapshot and all that they import, with a checker. */
export class Program {
  readonly checker: ts.TypeChecker;
  private readonly program: ts.Program;

  constructor(
    readonly modules: Modules,
    paths: readonly string[],
    options: ProgramOptions,
  ) {
    this.program = ts.createProgram({
      rootNames: paths.map((path) => modules.fileOf(path)),
      options: { ...OPTIONS, noLib: !options.withTypes, types: options.withTypes ? ["node"] : [] },
      host: compilerHost(modules, options),
    });
    this.checker = this.program.getTypeChecker();
  }

  source(path: string): ts.SourceFile | undefined {
    return this.program.getSourceFile(this.modules.fileOf(path));
  }

  pathOf(node: ts.Node): string {
    return this.modules.pathOf(node.getSourceFile().fileName);
  }

  /** A symbol's first declaration in the project. */
  declarationOf(symbol: ts.Symbol | undefined): ts.Declaration | undefined {
    return symbol?.declarations?.find((node) => this.modules.snapshot.has(this.pathOf(node)));
  }

  target(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  exportsOf(path: string): Map<string, Export> {
    const { checker } = this;
    const source = this.source(path);
    // The checker gives no symbol for a CommonJS file, though the binder has made one.
    const module =
      source && (checker.getSymbolAtLocation(source) ?? (source as { symbol?: ts.Symbol }).symbol);
    if (!module) return new Map();
    const whole = module.exports?.get(ts.InternalSymbolName.ExportEquals);
    const values = checker.getTypeOfSymbol(whole ? this.target(whole) : module);
    const isObject = whole !== undefined && (values.getSymbol()?.flags ?? 0) & ts.SymbolFlags.ObjectLiteral;
    const named = [...checker.getExportsOfModule(module), ...(isObject ? values.getProperties() : [])];
    const exports = new Map<string, Export>();
    for (const symbol of named.filter(({ name }) => name !== "export=" && name !== "prototype")) {
      const isValue = checker.getPropertyOfType(values, symbol.name) !== undefined;
      exports.set(symbol.name, { symbol: this.target(symbol), isValue });
    }
    if (whole && !isObject) exports.set("default", { symbol: this.target(whole), isValue: true });
    return exports;
  }
}

function compilerHost(
  modules: Modules,
  { withTypes, installed = new Map() }: ProgramOptions,
): ts.CompilerHost {
  const resolve = (specifier: string, from: string): ts.ResolvedModuleFull | undefined => {
    const path = withTypes ? modules.resolve(specifier, from) : modules.resolveCode(specifier, from);
    if (path === undefined || !isCode(path)) return undefined;
    const extension = /(?:\.d)?\.\w+$/.exec(path)?.[0] ?? "";
    const isOwn = modules.snapshot.has(path);
    return isOwn || withTypes
      ? { resolvedFileName: modules.fileOf(path), extension, isExternalLibraryImport: !isOwn }
      : undefined;
  };
  const read = (
    file: string,
    host: ts.ModuleResolutionHost,
    cache?: Map<string, ts.SourceFile>,
  ): ts.SourceFile | undefined => {
    if (cache?.has(file)) return cache.get(file);
    const text = host.readFile(file);
    const source = text === undefined ? undefined : parse(file, text);
    if (source) cache?.set(file, source);
    return source;
  };
  return {
    ...modules.host,
    getSourceFile: (file) => {
      if (!file.startsWith(`${LIBRARY}/`))
        return read(file, modules.host, modules.snapshot.has(modules.pathOf(file)) ? undefined : installed);
      libraryHost ??= new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
      return read(file, libraryHost, libraryFiles);
    },
    resolveModuleNameLiterals: (literals, file) =>
      literals.map(({ text }) => ({ resolvedModule: resolve(text, modules.pathOf(file)) })),
    getDefaultLibFileName: (options) => `${LIBRARY}/${ts.getDefaultLibFileName(options)}`,
    getCurrentDirectory: () => modules.root,
    getCanonicalFileName: (file) => file,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile: () => undefined,
  };
}
