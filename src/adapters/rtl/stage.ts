import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { invalidCall, type Judgement, outcomeOf } from "../outcome.js";
import { statOf } from "../stat.js";
import { FileSearch } from "./file-search.js";
import { Supplies } from "./supplies.js";
import { findMentions, type Mention, withoutComments } from "./verilog-text.js";
import { vhdlStrings, withoutVhdlComments } from "./vhdl-text.js";

export interface StagedFile {
  /** Relative to the stage, and safe in any script. */
  readonly name: string;
  /** Relative to the project's root. */
  readonly original: string;
  /** Its text without comments. */
  readonly code: string;
}

const OWN_FOLDER = "_trellis";
const COPY_NAME = new RegExp(String.raw`(?:\./)?${OWN_FOLDER}/\d+_[\w.]*\w`, "g");
const MEMORY_IMAGE = /\.(?:hex|v?mem|memh|memb)$/i;
const VERILOG_FILE = /\.(?:s?v[hi]?|inc|h|def)$/i;

/**
 * The folder in which the tools run. It holds copies of the project's files under harmless names,
 * and nothing else. So no file name reaches a tool's script, every tool gets the same file for an
 * include or a memory image, and a tool cannot read a file that `search` has not noted.
 */
export class Stage {
  /** Nested, so that a memory image named `../../rom.hex` still lands in the work folder. */
  readonly dir: string;
  /** All the Verilog that was copied, included files too, without comments. */
  readonly code: string[] = [];
  readonly supplies: Supplies;
  private readonly copies = new Map<string, StagedFile>();
  private readonly originals = new Map<string, string>();
  private readonly strings = new Set<string>();
  private includeFolders: readonly string[] = [];
  private computesNames = false;

  constructor(
    readonly host: AdapterHost,
    readonly files: FileSearch,
    folder = "stage",
  ) {
    const top = path.join(host.workDir, folder);
    this.dir = path.join(top, "_", "_", "_");
    mkdirSync(path.join(this.dir, OWN_FOLDER), { recursive: true });
    this.supplies = new Supplies({ top, dir: this.dir, own: OWN_FOLDER }, files, (name, file) => {
      this.originals.set(path.normalize(name), files.relative(file));
      if (VERILOG_FILE.test(file)) return this.pathOf(this.copyVerilog(file).name);
      return MEMORY_IMAGE.test(file) ? this.copyImage(file, this.reserveName(files.relative(file))) : file;
    });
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

  /** Changes a copy. `edit` must leave every line where it is. */
  rewrite(name: string, edit: (text: string) => string): void {
    writeFileSync(this.pathOf(name), edit(readFileSync(this.pathOf(name), "latin1")), "latin1");
  }

  /** `texts` are strings from outside the code that may name files. */
  prepare(includes: readonly string[], texts: readonly string[]): void {
    this.includeFolders = includes;
    for (const folder of includes) this.supplies.searchIn(folder);
    for (const text of texts) this.strings.add(text);
  }

  /** Copies sources and all that they name. */
  addSources(sources: readonly string[], language: "verilog" | "vhdl"): StagedFile[] {
    const staged = sources.map((source) => {
      const file = path.resolve(this.host.root, source);
      if (!statOf(file)?.isFile()) throw invalidCall(`The source ${source} is not a file.`);
      return language === "vhdl" ? this.copyVhdl(file) : this.copyVerilog(file);
    });
    if (this.computesNames) for (const text of this.strings) this.supplies.foresee(text);
    return staged;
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

  private register(file: string, code: string): StagedFile {
    const original = this.files.relative(file);
    const copy = { name: this.reserveName(original), original, code };
    this.copies.set(file, copy);
    return copy;
  }

  private noteComputedNames(file: string): void {
    this.computesNames = true;
    this.supplies.searchIn(path.dirname(file));
  }

  /** Verilator drops the last word of an image that does not end in a line break. */
  private copyImage(file: string, name: string): string {
    const bytes = readFileSync(file, "latin1");
    writeFileSync(this.pathOf(name), /\S$/.test(bytes.slice(-1)) ? `${bytes}\n` : bytes, "latin1");
    return this.pathOf(name);
  }

  private copyVhdl(file: string): StagedFile {
    const text = readSource(file);
    const copy = this.register(file, withoutVhdlComments(text));
    if (/\bfile\b/i.test(copy.code)) this.noteComputedNames(file);
    for (const string of vhdlStrings(copy.code)) this.strings.add(string);
    writeFileSync(this.pathOf(copy.name), `${text}\n`, "latin1");
    return copy;
  }

  private copyVerilog(file: string): StagedFile {
    const known = this.copies.get(file);
    if (known) return known;
    const text = readSource(file);
    const copy = this.register(file, withoutComments(text));
    this.code.push(copy.code);

    let rewritten = "";
    let position = 0;
    for (const mention of findMentions(copy.code)) {
      if (mention.kind === "computed") this.noteComputedNames(file);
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
      const file = this.files.find(mention.name, [folder, ...this.includeFolders, "."]);
      return `"${file === undefined ? this.reserveName(mention.name) : this.copyVerilog(file).name}"`;
    }
    const file = this.files.findOnly(mention.name, [
      ".",
      folder,
      ...this.includeFolders,
      ...this.supplies.benchFolders,
    ]);
    const name = this.reserveName(file === undefined ? mention.name : this.files.relative(file));
    if (file !== undefined) this.copyImage(file, name);
    return `"${name}"`;
  }
}

/** Latin-1 carries every byte through unchanged, whatever the encoding of the comments. */
function readSource(file: string): string {
  return readFileSync(file, "latin1")
    .replace(/^\xEF\xBB\xBF/, "")
    .replaceAll("\r\n", "\n");
}

export async function withStage(
  host: AdapterHost,
  work: (stage: Stage) => Promise<Judgement>,
): Promise<AdapterOutcome> {
  const files = new FileSearch(host.root);
  return outcomeOf(
    () => work(new Stage(host, files)),
    () => files.read,
  );
}
