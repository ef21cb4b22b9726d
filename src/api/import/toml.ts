import { parse, TomlError } from "smol-toml";
import { SETTINGS_LIMITS, slipIn, type Datum, type Problems } from "../../compiler/rule-files/datum.js";
import type { SourceFile, Span } from "../../compiler/source.js";

type Path = readonly (string | number)[];

const SPACE = /(?:\s+|#[^\n]*)*/y;
const ONE_LINE_STRING = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'`;
const KEY = new RegExp(String.raw`${ONE_LINE_STRING}|[\w-]+`, "y");
const SCALAR = new RegExp(
  String.raw`"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|${ONE_LINE_STRING}|[^,\]}#\r\n]+`,
  "y",
);

/** A TOML file's values with their places, or nothing after a mistake. */
export function readToml(file: SourceFile, problems: Problems): Datum | undefined {
  if (!problems.accepts(file)) return undefined;
  try {
    const data = parse(file.text, { integersAsBigInt: "asNeeded", maxDepth: SETTINGS_LIMITS.nesting });
    return new Places(file).datumOf(data, []);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const linesBefore = file.text.split("\n", error.line - 1);
    const at = linesBefore.reduce((sum, line) => sum + line.length + 1, error.column - 1);
    const why = error.message.replace(/^Invalid TOML document: |\n.*/gs, "");
    return problems.error(file.span(at, at), `This is not valid TOML: ${why}`, slipIn(file));
  }
}

/** Finds where each key and value stands in a valid file. The parser gives no positions. */
class Places {
  private readonly keys = new Map<string, Span>();
  private readonly values = new Map<string, Span>();
  /** The index of the latest table of each `[[list]]`. */
  private readonly latest = new Map<string, number>();
  private at = 0;

  constructor(private readonly file: SourceFile) {
    let table: Path = [];
    while (this.skip() < file.text.length) {
      if (this.takes("[")) table = this.header();
      else this.pair(table);
    }
  }

  datumOf(value: unknown, path: Path): Datum {
    const span = this.values.get(JSON.stringify(path)) ?? this.keyAt(path);
    if (Array.isArray(value))
      return { kind: "list", span, items: value.map((item, index) => this.datumOf(item, [...path, index])) };
    if (typeof value !== "object" || value === null || value instanceof Date)
      return { kind: "scalar", span, text: value instanceof Date ? value.toISOString() : String(value) };
    const fields = Object.entries(value).map(([key, inner]) => ({
      key: { value: key, span: this.keyAt([...path, key]) },
      value: this.datumOf(inner, [...path, key]),
    }));
    return { kind: "table", span, fields };
  }

  private keyAt(path: Path): Span {
    return this.keys.get(JSON.stringify(path)) ?? this.file.span(0, 0);
  }

  private header(): Path {
    const start = this.at - 1;
    const isList = this.takes("[");
    let path = this.key([]);
    if (isList) {
      const index = (this.latest.get(JSON.stringify(path)) ?? -1) + 1;
      this.latest.set(JSON.stringify(path), index);
      path = [...path, index];
      this.takes("]");
    }
    this.takes("]");
    this.values.set(JSON.stringify(path), this.file.span(start, this.at));
    return path;
  }

  private key(table: Path): Path {
    const path = [...table];
    do {
      const index = this.latest.get(JSON.stringify(path));
      if (index !== undefined) path.push(index);
      const span = this.read(KEY);
      path.push(...Object.keys(parse(`${this.file.text.slice(span.start, span.end)} = 0`)));
      if (path.length > SETTINGS_LIMITS.nesting)
        this.refuse(`it nests more than ${SETTINGS_LIMITS.nesting} deep`);
      if (!this.keys.has(JSON.stringify(path))) this.keys.set(JSON.stringify(path), span);
    } while (this.takes("."));
    return path;
  }

  private pair(table: Path): void {
    const path = this.key(table);
    this.takes("=");
    this.value(path);
  }

  private value(path: Path): void {
    const start = this.skip();
    if (this.takes("[")) this.each("]", (index) => this.value([...path, index]));
    else if (this.takes("{")) this.each("}", () => this.pair(path));
    else this.read(SCALAR);
    this.values.set(JSON.stringify(path), this.file.span(start, this.at));
  }

  private each(closing: string, read: (index: number) => void): void {
    for (let index = 0; !this.takes(closing); index++) {
      read(index);
      this.takes(",");
    }
  }

  private takes(symbol: string): boolean {
    const found = this.file.text[this.skip()] === symbol;
    if (found) this.at++;
    return found;
  }

  private skip(): number {
    SPACE.lastIndex = this.at;
    this.at += SPACE.exec(this.file.text)?.[0].length ?? 0;
    return this.at;
  }

  private read(pattern: RegExp): Span {
    const start = (pattern.lastIndex = this.skip());
    this.at += pattern.exec(this.file.text)?.[0].length ?? this.refuse("a key or a value is expected");
    return this.file.span(start, this.at);
  }

  private refuse(why: string): never {
    throw new TomlError(why, { toml: this.file.text, ptr: this.at });
  }
}
