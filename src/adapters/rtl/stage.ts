import { existsSync, mkdirSync, readFileSync, type Stats, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { Halt, invalidCall, type Judgement, outcomeOf } from "../outcome.js";
import { findMentions, type Mention, withoutComments } from "./verilog-text.js";

export interface StagedFile {
  /** Relative to the stage, and safe in any script. */
  readonly name: string;
  /** Its text without comments. */
  readonly code: string;
}

const OWN_FOLDER = "_trellis";
const COPY_NAME = new RegExp(String.raw`(?:\./)?${OWN_FOLDER}/\d+_[\w.]*\w`, "g");

/**
 * The folder in which the tools run. It holds copies of the project's files under harmless names,
 * and nothing else. So no file name reaches a tool's script, every tool gets the same file for an
 * include or a memory image, and a tool cannot read a file that `read` does not list.
 */
export class Stage {
  /** Nested, so that a memory image named `../../rom.hex` still lands in the work folder. */
  readonly dir: string;
  /** All the Verilog that was copied, included files too, without comments. */
  readonly code: string[] = [];
  private readonly looked = new Set<string>();
  private readonly copies = new Map<string, { name: string; code: string }>();
  private readonly originals = new Map<string, string>();
  private readonly strings = new Set<string>();
  private readonly foldersOfComputedNames = new Set<string>();
  private includeFolders: readonly string[] = [];

  constructor(readonly host: AdapterHost) {
    this.dir = path.join(host.workDir, "stage", "_", "_", "_");
    mkdirSync(path.join(this.dir, OWN_FOLDER), { recursive: true });
  }

  get read(): string[] {
    return [...this.looked].map((file) => this.relative(file)).sort();
  }

  relative(file: string): string {
    return path.relative(this.host.root, path.resolve(this.host.root, file));
  }

  /** The name, relative to the stage, of a file that Trellis or a tool generates. */
  own(name: string): string {
    return `${OWN_FOLDER}/${name}`;
  }

  pathOf(name: string): string {
    return path.join(this.dir, name);
  }

  write(name: string, text: string): string {
    writeFileSync(this.pathOf(this.own(name)), text);
    return this.own(name);
  }

  /** Copies sources and all that they name. `texts` are the strings among defines and parameters. */
  addSources(
    sources: readonly string[],
    includes: readonly string[],
    texts: readonly string[],
  ): StagedFile[] {
    this.includeFolders = includes.map((folder) => path.resolve(this.host.root, folder));
    for (const text of texts) this.strings.add(text);
    const staged = sources.map((source) => {
      const file = path.resolve(this.host.root, source);
      if (!statOf(file)?.isFile()) throw invalidCall(`The source ${source} is not a file.`);
      return this.copyVerilog(file);
    });
    if (this.foldersOfComputedNames.size > 0) for (const text of this.strings) this.foresee(text);
    return staged;
  }

  /** Provides a file that a tool asked for by a computed name. False if that changes nothing. */
  supply(name: string): boolean {
    if (path.isAbsolute(name)) {
      this.find(name, [this.host.root]);
      return false;
    }
    if (name.startsWith(`${OWN_FOLDER}/`) || existsSync(this.pathOf(name))) return false;
    const file = this.findOnly(name, this.computedSearchPath());
    if (file === undefined) return false;
    if (!this.pathOf(name).startsWith(path.join(this.host.workDir, "stage", path.sep))) {
      throw invalidCall(`${name} climbs more than three folders. Name it from the project's root.`);
    }
    // Not normalised, since the system walks through every folder that the name passes.
    mkdirSync(`${this.dir}/${path.dirname(name)}`, { recursive: true });
    writeFileSync(this.pathOf(name), readFileSync(this.pathOf(this.copyVerilog(file).name)));
    this.originals.set(path.normalize(name), this.relative(file));
    return true;
  }

  /** The place in the project of a place that a tool names; nothing for generated code. */
  locate(
    name: string | undefined,
    line?: string,
    column?: string,
  ): Pick<Finding, "file" | "line" | "column"> {
    const file = this.originals.get(path.normalize(name ?? ""));
    if (file === undefined) return {};
    return {
      file,
      ...(Number(line) > 0 && { line: Number(line) }),
      ...(column && { column: Number(column) }),
    };
  }

  /** For a tool that gives no line: the first match in the copies, or in the one that it names. */
  search(pattern: RegExp, only?: string): Pick<Finding, "file" | "line"> {
    for (const { name } of this.copies.values()) {
      if (only !== undefined && name !== only) continue;
      const code = withoutComments(readFileSync(this.pathOf(name), "latin1"));
      const index = code.search(pattern);
      if (index >= 0) return this.locate(name, String(code.slice(0, index).split("\n").length));
    }
    return this.locate(only);
  }

  lineOf(name: string, line: number): string {
    return readFileSync(this.pathOf(name), "latin1").split("\n")[line - 1] ?? "";
  }

  /** A tool's text, with the project's file names in place of the copies'. */
  restore(text: string): string {
    return text.replace(COPY_NAME, (name) => this.originals.get(path.normalize(name)) ?? name);
  }

  private computedSearchPath(): string[] {
    return [this.host.root, ...this.foldersOfComputedNames, ...this.includeFolders];
  }

  /** Any string that names a file may be a computed name. Supplying it now saves a second run. */
  private foresee(text: string): void {
    if (path.isAbsolute(text) && /\w/.test(text) && statOf(text)?.isDirectory()) {
      throw invalidCall(`Files named from the absolute folder ${text} cannot be tracked. Make it relative.`);
    }
    if (this.computedSearchPath().some((folder) => statOf(path.resolve(folder, text))?.isFile())) {
      this.supply(text);
    }
  }

  private find(name: string, folders: readonly string[]): string | undefined {
    for (const folder of folders) {
      const file = path.resolve(folder, name);
      const stats = statOf(file);
      if (stats?.isDirectory() || name.includes("\0")) continue;
      this.looked.add(file);
      if (stats?.isFile()) return file;
    }
    return undefined;
  }

  /** Tools differ in where they look first for such a name, so the user's own flow may pick either. */
  private findOnly(name: string, folders: readonly string[]): string | undefined {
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

  private reserveName(original: string): string {
    const base =
      path
        .basename(original)
        .replace(/[^\w.]|\.$/g, "_")
        .slice(-80) || "_";
    const name = this.own(`${this.originals.size + 1}_${base}`);
    this.originals.set(name, original);
    return name;
  }

  private copyVerilog(file: string): StagedFile {
    const known = this.copies.get(file);
    if (known) return known;
    // Latin-1 carries every byte through unchanged, whatever the encoding of the comments.
    const text = readFileSync(file, "latin1")
      .replace(/^\xEF\xBB\xBF/, "")
      .replaceAll("\r\n", "\n");
    const copy = { name: this.reserveName(this.relative(file)), code: withoutComments(text) };
    this.copies.set(file, copy);
    this.code.push(copy.code);

    let rewritten = "";
    let position = 0;
    for (const mention of findMentions(copy.code)) {
      if (mention.kind === "computed") this.foldersOfComputedNames.add(path.dirname(file));
      else if (mention.kind === "string") this.strings.add(mention.name);
      else {
        rewritten +=
          text.slice(position, mention.start) + this.replacement(mention, text, path.dirname(file));
        position = mention.end;
      }
    }
    writeFileSync(this.pathOf(copy.name), `${rewritten}${text.slice(position)}\n`, "latin1");
    return copy;
  }

  /** A name that is not found stays missing: that is an error only if the tool gets there. */
  private replacement(mention: Exclude<Mention, { kind: "computed" }>, text: string, folder: string): string {
    // The design's own dump would write where it likes, with no cap.
    if (mention.kind === "dump")
      return `$write("")${text.slice(mention.start, mention.end).replace(/./g, "")}`;
    if (mention.kind === "include") {
      const file = this.find(mention.name, [folder, ...this.includeFolders, this.host.root]);
      return `"${file === undefined ? this.reserveName(mention.name) : this.copyVerilog(file).name}"`;
    }
    const file = this.findOnly(mention.name, [this.host.root, folder, ...this.includeFolders]);
    const name = this.reserveName(file === undefined ? mention.name : this.relative(file));
    if (file !== undefined) writeFileSync(this.pathOf(name), readFileSync(file));
    return `"${name}"`;
  }
}

/** A string from a design need not even be a possible path. */
function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

export async function withStage(
  host: AdapterHost,
  work: (stage: Stage) => Promise<Judgement>,
): Promise<AdapterOutcome> {
  const stage = new Stage(host);
  return outcomeOf(
    () => work(stage),
    () => stage.read,
  );
}
