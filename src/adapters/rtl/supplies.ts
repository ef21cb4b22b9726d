import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { invalidCall } from "../outcome.js";
import { statOf } from "../stat.js";
import type { FileSearch } from "./file-search.js";

/** Tools run in `dir`, which lies inside `top` and holds the folder `own`. */
interface Folders {
  readonly top: string;
  readonly dir: string;
  readonly own: string;
}

const MAX_SIBLINGS = 10_000;

/** The project's files that a tool asks for by a name that it computes. They are put on the stage under that name. */
export class Supplies {
  readonly benchFolders: string[] = [];
  private readonly searched = new Set(["."]);
  /** What to copy, by the name that it was asked for. */
  private readonly supplied = new Map<string, string>();
  private readonly kindsAsked = new Set<string>();
  private readonly outputFolders = new Set<string>();

  constructor(
    private readonly folders: Folders,
    private readonly files: FileSearch,
    private readonly sourceFor: (name: string, file: string) => string,
  ) {}

  searchIn(folder: string): void {
    this.searched.add(folder);
  }

  has(name: string): boolean {
    return existsSync(path.resolve(this.folders.dir, name));
  }

  /** Provides a file that a tool asked for. False if that changes nothing. */
  supply(name: string): boolean {
    if (path.isAbsolute(name)) {
      this.files.find(name);
      return false;
    }
    if (name.startsWith(`${this.folders.own}/`) || this.has(name)) return false;
    const file = this.files.findOnly(name, this.searchPath());
    if (file === undefined) return false;
    this.requireWithin(name);
    this.supplied.set(name, this.sourceFor(name, file));
    this.copy(name);
    return true;
  }

  /** As `supply`. A second file of one kind from one folder brings the rest, since each miss restarts a simulation. */
  supplyRunning(name: string): boolean {
    const [folder, extension] = [path.dirname(name), path.extname(name)];
    if (!this.supply(name)) return false;
    const kind = `${folder}/*${extension}`;
    if (this.kindsAsked.has(kind)) {
      const found = this.files.find(name, this.searchPath()) ?? name;
      const siblings = readdirSync(path.dirname(found)).filter((each) => path.extname(each) === extension);
      for (const sibling of siblings.slice(0, MAX_SIBLINGS)) this.supply(`${folder}/${sibling}`);
    }
    this.kindsAsked.add(kind);
    return true;
  }

  /** Any string that names a file may be a computed name. Supplying it now saves a second run. */
  foresee(text: string): void {
    if (path.isAbsolute(text) && /\w/.test(text) && statOf(text)?.isDirectory()) {
      throw invalidCall(`Files named from the absolute folder ${text} cannot be tracked. Make it relative.`);
    }
    if (this.searchPath().some((folder) => statOf(path.resolve(this.files.root, folder, text))?.isFile())) {
      this.supply(text);
    }
  }

  /** Makes the folder of a file that a simulation writes. False if that changes nothing. */
  makeRoomFor(name: string): boolean {
    const folder = path.dirname(name);
    if (path.isAbsolute(name) || this.has(folder) || this.outputFolders.has(folder)) return false;
    this.requireWithin(name);
    this.outputFolders.add(folder);
    return true;
  }

  /** Removes all that a simulation wrote, so that the next one cannot read it. */
  reset(): void {
    const { top, dir, own } = this.folders;
    for (let kept = path.join(dir, own); kept !== top; kept = path.dirname(kept)) {
      for (const entry of readdirSync(path.dirname(kept))) {
        if (entry !== path.basename(kept)) rmSync(path.join(kept, "..", entry), { recursive: true });
      }
    }
    for (const folder of this.outputFolders) mkdirSync(`${dir}/${folder}`, { recursive: true });
    for (const name of this.supplied.keys()) this.copy(name);
  }

  private searchPath(): string[] {
    return [...this.searched, ...this.benchFolders];
  }

  private requireWithin(name: string): void {
    if (path.join(this.folders.dir, name).startsWith(this.folders.top + path.sep)) return;
    throw invalidCall(`${name} climbs more than three folders. Name it from the project's root.`);
  }

  private copy(name: string): void {
    // Not normalised, since the system walks through every folder that the name passes.
    mkdirSync(`${this.folders.dir}/${path.dirname(name)}`, { recursive: true });
    const target = path.join(this.folders.dir, name);
    copyFileSync(this.supplied.get(name) ?? name, target);
    chmodSync(target, 0o644);
  }
}
