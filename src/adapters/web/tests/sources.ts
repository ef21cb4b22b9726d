import { join, posix } from "node:path";
import { fieldsOf, git } from "../../change/git.js";
import { isInTestFolder, isManifest, isNamedAsTest } from "../../change/ts/kinds.js";
import { readText } from "../installed.js";
import type { Site } from "../site.js";
import { statOf } from "../../stat.js";

export const CODE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const SPECIFIER = /\b(?:from|import|require|importActual|requireActual)\s*\(?\s*["']([^"'\n?]+)[^"'\n]*["']/g;

export function isTest(path: string): boolean {
  return CODE.test(path) && (isNamedAsTest(path) || isInTestFolder(path));
}

/** A file's name with no folder and no last extension. */
export function stemOf(path: string): string {
  return posix.basename(path).replace(CODE, "");
}

/** The files of a package that git does not ignore, each named from the package's folder. */
export class Sources {
  private readonly texts = new Map<string, string>();
  private readonly byName = new Map<string, string[]>();
  /** Each path under which a file can be imported. */
  private readonly modules = new Set<string>();
  private readonly packages: readonly string[];

  private constructor(
    private readonly folder: string,
    readonly files: readonly string[],
  ) {
    for (const file of files) {
      const module = file.replace(/\.d\.ts$/, "").replace(CODE, "");
      for (const path of stemOf(file) === "index" ? [module, posix.dirname(file)] : [module]) {
        const alike = this.byName.get(posix.basename(path)) ?? [];
        alike.push(file);
        this.byName.set(posix.basename(path), alike);
        this.modules.add(path);
      }
    }
    this.packages = files
      .filter(isManifest)
      .flatMap((file) => /"name"\s*:\s*"([^"]+)"/.exec(this.text(file))?.[1] ?? []);
  }

  static async of({ folder, host }: Site): Promise<Sources> {
    const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
    const files = fieldsOf(await git({ root: folder, signal: host.signal }, listing));
    return new Sources(
      folder,
      files.filter((file) => !/(?:^|\/)(?:node_modules|\.trellis)\//.test(file)),
    );
  }

  text(file: string): string {
    const path = join(this.folder, file);
    const text = this.texts.get(file) ?? (statOf(path)?.isFile() ? readText(path) : "");
    this.texts.set(file, text);
    return text;
  }

  /** These files and all that they may import. An alias is matched by the file's name alone. */
  reachedFrom(files: readonly string[]): Set<string> {
    const reached = new Set(files);
    for (const file of reached)
      for (const specifier of this.specifiersIn(file)) {
        const target = targetOf(specifier, file);
        for (const each of this.byName.get(posix.basename(target)) ?? [])
          if (!specifier.startsWith(".") || each.startsWith(target) || target === ".") reached.add(each);
      }
    return reached;
  }

  /** An import of a file that git ignores, or of a package that `package.json` leads back into this folder. */
  unseenImportIn(file: string): string | undefined {
    return this.specifiersIn(file).find((specifier) => {
      if (!specifier.startsWith("."))
        return this.packages.some((name) => `${specifier}/`.startsWith(`${name}/`));
      const target = targetOf(specifier, file);
      return target === "." || !this.modules.has(target);
    });
  }

  private specifiersIn(file: string): string[] {
    return CODE.test(file) ? Array.from(this.text(file).matchAll(SPECIFIER), ([, text = ""]) => text) : [];
  }
}

function targetOf(specifier: string, file: string): string {
  const path = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : specifier;
  return path.replace(/\/$/, "").replace(CODE, "");
}
