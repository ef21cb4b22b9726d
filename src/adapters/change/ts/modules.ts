import { posix } from "node:path";
import { ts } from "ts-morph";
import type { Snapshot } from "./change.js";
import { isDeclaration, isTsconfig } from "./kinds.js";
import { Packages } from "./packages.js";
import { jsonOf } from "./syntax.js";

const RESOLUTION: ts.CompilerOptions = {
  allowJs: true,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  resolveJsonModule: true,
};

/** One snapshot as a file system, and where its imports lead. With a `root`, installed packages come from the disk. */
export class Modules {
  readonly packages: Packages;
  readonly host: ts.ModuleResolutionHost;
  readonly root: string;
  private readonly aliases = new Map<string, ts.CompilerOptions>();
  private readonly resolved = new Map<string, string | undefined>();

  constructor(
    readonly snapshot: Snapshot,
    root?: string,
  ) {
    this.root = root ?? "/project";
    this.packages = new Packages(snapshot);
    const isOnDisk = (file: string): boolean =>
      root !== undefined && (file.includes("/node_modules/") || !file.startsWith(`${root}/`));
    this.host = {
      fileExists: (file) => snapshot.has(this.pathOf(file)) || (isOnDisk(file) && ts.sys.fileExists(file)),
      readFile: (file) =>
        snapshot.get(this.pathOf(file)) ?? (isOnDisk(file) ? ts.sys.readFile(file) : undefined),
      realpath: (file) => (isOnDisk(file) ? (ts.sys.realpath?.(file) ?? file) : file),
    };
  }

  /** The compiler's name for a file of the project. */
  fileOf(path: string): string {
    return posix.resolve(this.root, path);
  }

  pathOf(file: string): string {
    return file.startsWith(`${this.root}/`) ? file.slice(this.root.length + 1) : file;
  }

  /** A path of the snapshot, or an installed file's absolute one. */
  resolve(specifier: string, from: string): string | undefined {
    const key = `${posix.dirname(from)}\0${specifier}`;
    if (!this.resolved.has(key)) this.resolved.set(key, this.search(specifier.replace(/\?.*/s, ""), from));
    return this.resolved.get(key);
  }

  /** Like `resolve`, but the code that runs in place of a declaration file beside it. */
  resolveCode(specifier: string, from: string): string | undefined {
    const path = this.resolve(specifier, from);
    return (
      path &&
      (this.packages.filesNamed(path).find((file) => isDeclaration(path) && !isDeclaration(file)) ?? path)
    );
  }

  /** The options of a `tsconfig.json`, with those that it inherits. */
  optionsOf(path: string): ts.CompilerOptions {
    const host = { ...this.host, useCaseSensitiveFileNames: true, readDirectory: (): string[] => [] };
    const file = this.fileOf(path);
    return ts.parseJsonConfigFileContent(jsonOf(this.snapshot.get(path)), host, posix.dirname(file), {}, file)
      .options;
  }

  private search(specifier: string, from: string): string | undefined {
    const isOwn = this.snapshot.has(from);
    const options = { ...(isOwn && this.aliasesIn(posix.dirname(from))), ...RESOLUTION };
    const file = ts.resolveModuleName(specifier, this.fileOf(from), options, this.host).resolvedModule
      ?.resolvedFileName;
    const found = file && this.pathOf(file);
    if (!isOwn || (found && this.snapshot.has(found))) return found;
    const owner = this.packages.ownerOf(from);
    // Tests may import what the build makes, and a bundler's settings often make `@/` the source folder.
    if (specifier.startsWith("."))
      return (
        found ??
        this.packages.sourcesOf(owner, posix.relative(`/${owner}`, posix.join("/", from, "..", specifier)))[0]
      );
    if (/^[@~]\//.test(specifier)) return this.packages.sourcesOf(owner, specifier.slice(2))[0];
    return this.packages.imported(specifier) ?? found;
  }

  private aliasesIn(folder: string): ts.CompilerOptions {
    const known = this.aliases.get(folder);
    if (known) return known;
    const stated = [...this.snapshot.keys()]
      .filter((path) => isTsconfig(path) && posix.dirname(path) === folder)
      .sort((a, b) => a.length - b.length)
      .map((path) => this.optionsOf(path))
      .find((options) => options.paths ?? options["baseUrl"]);
    const aliases = stated ?? (folder === "." ? {} : this.aliasesIn(posix.dirname(folder)));
    this.aliases.set(folder, aliases);
    return aliases;
  }
}
