import { posix } from "node:path";
import type { Snapshot } from "./change.js";
import { isCode, isDeclaration, isManifest, withoutExtension } from "./kinds.js";
import { jsonOf, recordOf, stringsIn } from "./syntax.js";

const OUTPUT_FOLDER =
  /^_?(?:dist|build|out|output|lib|esm?|es\d+|[cm]js|umd|types|typings|dts|commonjs|module)(?:[-_.]\w+)?\//;
const FORMAT_SUFFIX = /(?:\.(?:esm?|[cm]js|umd|min|module|modern))+$/;
const SOURCE_FOLDERS = ["src", "source", "lib", "."];

/** The packages of one snapshot, and the sources behind what they publish. */
export class Packages {
  private readonly byStem = new Map<string, string[]>();
  private readonly manifests = new Map<string, Record<string, unknown>>();

  constructor(private readonly snapshot: Snapshot) {
    for (const [path, text] of snapshot) {
      if (isManifest(path)) this.manifests.set(posix.dirname(path), jsonOf(text));
      if (isCode(path)) this.byStem.set(withoutExtension(path), [...this.filesNamed(path), path]);
    }
  }

  /** The files that differ from this one only in their extension. */
  filesNamed(path: string): string[] {
    return this.byStem.get(withoutExtension(path)) ?? [];
  }

  /** The folder of the nearest `package.json`. */
  ownerOf(path: string): string {
    const folder = posix.dirname(path);
    return folder === "." || this.manifests.has(folder) ? folder : this.ownerOf(folder);
  }

  isUnpublished(folder: string): boolean {
    const manifest = this.manifests.get(folder) ?? {};
    return manifest["private"] === true && targetsOf(manifest).every(([, targets]) => targets.length === 0);
  }

  /** The source that a package of this project gives for an import by name. */
  imported(specifier: string): string | undefined {
    for (const [folder, { name }] of this.manifests) {
      if (typeof name !== "string" || !`${specifier}/`.startsWith(`${name}/`)) continue;
      const subpath = `.${specifier.slice(name.length)}`;
      const files = this.entriesOf(folder)?.get(subpath) ?? this.sourcesOf(folder, subpath);
      return files.find((file) => !isDeclaration(file)) ?? files[0];
    }
    return undefined;
  }

  /** The sources of each subpath. Nothing if the package states none, or one that cannot be traced to a source. */
  entriesOf(folder: string): Map<string, string[]> | undefined {
    const entries = new Map<string, string[]>();
    for (const [subpath, targets] of targetsOf(this.manifests.get(folder) ?? {})) {
      const code = targets.filter((target) => isCode(target) || !/\.\w+$/.test(target));
      const found = code.flatMap((target) => this.expand(folder, subpath, target));
      if (code.length > 0 && found.length === 0) return undefined;
      for (const [name, file] of found) entries.set(name, [...new Set([...(entries.get(name) ?? []), file])]);
    }
    return entries.size > 0 ? entries : undefined;
  }

  /** The sources that a built file, such as `dist/esm/a.js`, comes from. */
  sourcesOf(folder: string, target: string): string[] {
    const stems = this.stemsOf(folder, target).flatMap((stem) => [stem, posix.join(stem, "index")]);
    return stems.map((stem) => this.byStem.get(stem)).find((files) => files) ?? [];
  }

  private expand(folder: string, subpath: string, target: string): (readonly [string, string])[] {
    if (!target.includes("*")) return this.sourcesOf(folder, target).map((file) => [subpath, file]);
    for (const stem of this.stemsOf(folder, target)) {
      const [head = "", tail = ""] = stem.split("*");
      const found = [...this.byStem]
        .filter(([name]) => name.startsWith(head) && name.endsWith(tail))
        .flatMap(([name, files]) => {
          const star = name.slice(head.length, name.length - tail.length);
          return files.map((file) => [subpath.replace("*", () => star), file] as const);
        });
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The likeliest first. A file in an output folder is its own source only if it has no other. */
  private stemsOf(folder: string, target: string): string[] {
    const options = recordOf(
      jsonOf(this.snapshot.get(posix.join(folder, "tsconfig.json")))["compilerOptions"],
    );
    const [outDir] = stringsIn(options["outDir"]).map((path) => posix.join(path, "/"));
    const stated = withoutExtension(posix.normalize(target));
    const rests: string[] = [];
    let rest = stated.replace(FORMAT_SUFFIX, "");
    if (outDir && rest.startsWith(outDir)) rests.push((rest = rest.slice(outDir.length)));
    while (OUTPUT_FOLDER.test(rest)) rests.push((rest = rest.replace(OUTPUT_FOLDER, "")));
    const roots = [...stringsIn(options["rootDir"]), ...SOURCE_FOLDERS];
    const under = (path: string): string[] => roots.map((root) => posix.join(folder, root, path));
    return [...rests.flatMap(under), posix.join(folder, stated), ...under(stated)];
  }
}

function targetsOf(manifest: Record<string, unknown>): (readonly [string, string[]])[] {
  const exported = manifest["exports"];
  const subpaths = Object.entries(recordOf(exported)).filter(([key]) => key.startsWith("."));
  if (subpaths.length > 0) return subpaths.map(([subpath, targets]) => [subpath, stringsIn(targets)]);
  return [
    [
      ".",
      stringsIn(exported ?? ["source", "main", "module", "types", "typings"].map((key) => manifest[key])),
    ],
  ];
}
