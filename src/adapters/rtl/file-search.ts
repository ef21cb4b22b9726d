import { readFileSync } from "node:fs";
import path from "node:path";
import { Halt } from "../outcome.js";
import { statOf } from "../stat.js";

/** Finds a project's files, and notes every place that it looked in: a file that appears there changes the result. */
export class FileSearch {
  private readonly looked = new Set<string>();

  constructor(readonly root: string) {}

  get read(): string[] {
    return [...this.looked].map((file) => this.relative(file)).sort();
  }

  relative(file: string): string {
    return path.relative(this.root, path.resolve(this.root, file));
  }

  /** The first that exists, absolute. */
  find(name: string, folders: readonly string[] = [this.root]): string | undefined {
    for (const folder of folders) {
      const file = path.resolve(this.root, folder, name);
      const stats = statOf(file);
      if (stats?.isDirectory() || name.includes("\0")) continue;
      this.looked.add(file);
      if (stats?.isFile()) return file;
    }
    return undefined;
  }

  /** Tools differ in where they look first for such a name, so the user's own flow may pick either. */
  findOnly(name: string, folders: readonly string[]): string | undefined {
    const [file, ...others] = folders.flatMap((folder) => this.find(name, [folder]) ?? []);
    if (file === undefined) return undefined;
    const rival = others.find((other) => other !== file && !readFileSync(other).equals(readFileSync(file)));
    if (rival === undefined) return file;
    const both = `${this.relative(file)} or ${this.relative(rival)}`;
    const message = `"${name}" could be ${both}, and they differ. Rename or remove one.`;
    throw new Halt("fail", "a file name is ambiguous", [
      { severity: "error", message, file: this.relative(file) },
    ]);
  }
}
