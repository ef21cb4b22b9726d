/** Reads `.f` lists, as simulators take them with `-f`. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { Halt } from "../outcome.js";
import { statOf } from "../stat.js";
import { FileSearch } from "./file-search.js";
import { isFileList } from "./file-kinds.js";
import { blank } from "./verilog-text.js";

/** Paths are relative to the project's root. */
export interface Listed {
  readonly sources: string[];
  readonly libraries: string[];
  readonly includes: string[];
  /** Folders in which a module is looked up as a file of its name, with one of `extensions`. */
  readonly libraryFolders: string[];
  readonly extensions: string[];
  /** A list is the design's own source, so a macro's text here is code. */
  readonly macros: Map<string, string>;
  timescale?: string;
}

interface Word {
  readonly text: string;
  readonly file: string;
  readonly line: number;
}

const MAX_LIST_BYTES = 4 * 1024 * 1024;
const MAX_LISTS = 1000;
const COMMENT_OR_TEXT = /"[^"\n]*"|(?<!\S)(?:\/\/|#|--\s)[^\n]*|(?<=\.\w+)\/\/[^\n]*|(?<!\S)\/\*[^]*?\*\//g;
/** They choose a language or a tool's warnings, which Trellis does itself. */
const WITHOUT_EFFECT =
  /^(?:-sv|-sverilog|\+v2k|-g20(?:01|05|05-sv|09|12)|-W[\w-]+|-vlog01compat|-nologo|-quiet|-full64)$/;

/** Replaces each list among `files` with what it names, in order. */
export function expandLists(files: readonly string[], search: FileSearch): Listed {
  const reader = new ListReader(search);
  for (const file of files) {
    if (isFileList(file)) reader.read(file, []);
    else reader.listed.sources.push(file);
  }
  return reader.listed;
}

/** The files that the lists name; nothing if one is invalid, which the check itself will report. */
export function peekAtLists(files: readonly string[], root: string): string[] {
  try {
    return expandLists(files, new FileSearch(root)).sources;
  } catch (error) {
    if (error instanceof Halt) return [];
    throw error;
  }
}

class ListReader {
  readonly listed: Listed = {
    sources: [],
    libraries: [],
    includes: [],
    libraryFolders: [],
    extensions: [],
    macros: new Map(),
  };
  private readonly done = new Set<string>();

  constructor(private readonly search: FileSearch) {}

  read(file: string, open: readonly string[]): void {
    const start = { text: "", file, line: 1 };
    if (open.includes(file)) refuse(start, `The list names itself, through ${open.join(", ")}.`);
    if (this.done.has(file)) return;
    if (this.done.add(file).size > MAX_LISTS) refuse(start, `A design may have ${MAX_LISTS} lists at most.`);
    const words = wordsOf(start, path.resolve(this.search.root, file)).values();
    for (const word of words) {
      const operand = (): Word => words.next().value ?? refuse(word, `${word.text} needs a value after it.`);
      this.take(word, operand, [...open, file]);
    }
  }

  private take(word: Word, operand: () => Word, open: readonly string[]): void {
    const { listed } = this;
    const [, option = "", glued = ""] = /^(\+\w+\+|-[ID]|--?timescale=?|[-+].*)?(.*)$/.exec(word.text) ?? [];
    const part = (text: string): Word => ({ ...word, text });
    const parts = (): Word[] => (glued.match(/(?:"[^"]*"|[^+])+/g) ?? []).map(part);
    const value = (): Word => (glued === "" ? operand() : part(glued));

    if (option === "" && isFileList(pathOf(word))) this.read(this.file(word), open);
    else if (option === "") listed.sources.push(this.file(word));
    else if (["-f", "-F", "-c"].includes(option)) this.read(this.file(operand()), open);
    else if (option === "-v" || option === "-l") listed.libraries.push(this.file(operand()));
    else if (option === "-y") listed.libraryFolders.push(...this.folders(operand()));
    else if (option === "+libdir+")
      listed.libraryFolders.push(...parts().flatMap((one) => this.folders(one)));
    else if (option === "+libext+") listed.extensions.push(...parts().map(({ text }) => text));
    else if (option === "+incdir+") listed.includes.push(...parts().flatMap((one) => this.folders(one)));
    else if (option === "-I") listed.includes.push(...this.folders(value()));
    else if (option === "+define+") for (const macro of parts()) this.define(macro);
    else if (option === "-D") this.define(value());
    else if (option.includes("timescale")) listed.timescale = timescaleOf(value());
    else if (!WITHOUT_EFFECT.test(option)) {
      refuse(word, `Trellis does not know the option ${word.text}, and would not build what your tool does.`);
    }
  }

  private define(word: Word): void {
    const [, name, text = "1"] = /^([A-Za-z_][\w$]*)(?:=(.*))?$/.exec(word.text.replaceAll('\\"', '"')) ?? [];
    this.listed.macros.set(name ?? refuse(word, `${word.text} is not NAME or NAME=value.`), text);
  }

  /** `-f` reads a name from where the tool runs, and `-F` from beside the list. Either is taken. */
  private file(word: Word): string {
    const name = pathOf(word);
    const found = this.search.findOnly(name, [path.dirname(word.file), "."]);
    if (found !== undefined) return this.search.relative(found);
    const advice = /[*?]/.test(name) ? " A list takes no globs." : "";
    return refuse(word, `${name} is neither beside the list nor in the project's root.${advice}`, "fail");
  }

  /** Both are kept, since a folder may be made later. */
  private folders(word: Word): string[] {
    const places = [path.dirname(word.file), "."].map((base) =>
      path.resolve(this.search.root, base, pathOf(word)),
    );
    return [...new Set(places.map((place) => this.search.relative(place) || "."))];
  }
}

function wordsOf(start: Word, file: string): Word[] {
  if ((statOf(file)?.size ?? 0) > MAX_LIST_BYTES) refuse(start, "A list may be at most 4 MiB.");
  const text = new TextDecoder().decode(readFileSync(file)).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) refuse(start, "This is not UTF-8 text. Save the file as UTF-8.");
  return text
    .replace(COMMENT_OR_TEXT, (token) => (token.startsWith('"') ? token : blank(token)))
    .split("\n")
    .flatMap((row, index) =>
      (row.replace(/\\\s*$/, "").match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => ({
        ...start,
        text: word,
        line: index + 1,
      })),
    );
}

function pathOf(word: Word): string {
  if (/\$[\w({]/.test(word.text)) {
    refuse(
      word,
      `${word.text} depends on the environment, so a result could not be tied to it. Write the path out.`,
    );
  }
  return word.text.replaceAll('"', "").replaceAll("\\", "/");
}

function timescaleOf(word: Word): string {
  const text = word.text.replace(/["'\s]/g, "");
  return /^10{0,2}[munpf]?s\/10{0,2}[munpf]?s$/.test(text)
    ? text
    : refuse(word, `${word.text} is not a timescale such as 1ns/1ps.`);
}

function refuse({ file, line }: Word, message: string, verdict: "invalid" | "fail" = "invalid"): never {
  throw new Halt(verdict, "a file list cannot be used", [{ severity: "error", message, file, line }]);
}
