import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseAllDocuments,
  type ErrorCode,
  type Node,
  type Pair,
} from "yaml";
import type { SourceFile, Span } from "../source.js";
import { SETTINGS_LIMITS, slipIn, type Datum, type Field, type Problems } from "./datum.js";

const QUOTE = "Put the text in quotes: `*`, `!`, `&`, `@` and `: ` have a meaning in YAML.";
const HELP: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: QUOTE,
  BAD_SCALAR_START: QUOTE,
  BLOCK_AS_IMPLICIT_KEY: `Check the indentation. ${QUOTE}`,
  TAG_RESOLVE_FAILED: QUOTE,
  BAD_DQ_ESCAPE: "Double the backslash, or use single quotes.",
  TAB_AS_INDENT: "Indent with spaces.",
};

/** The documents of a YAML or JSON file, or nothing after a mistake. Empty ones are left out. */
export function readYaml(file: SourceFile, problems: Problems): Datum[] | undefined {
  if (!problems.accepts(file)) return undefined;
  const format = /\.json$/i.test(file.path) ? "JSON" : "YAML";
  // The parser takes no lone CR for a line's end, and its own search for repeated keys is quadratic.
  const documents = parseAllDocuments(file.text.replace(/\r(?!\n)/g, "\n"), {
    prettyErrors: false,
    uniqueKeys: false,
  });
  const mistake = documents
    .flatMap(({ errors, warnings }) => [
      ...errors,
      ...warnings.filter(({ code }) => code === "TAG_RESOLVE_FAILED"),
    ])
    .at(0);
  if (mistake) {
    const why = mistake.code === "RESOURCE_EXHAUSTION" ? TOO_DEEP : mistake.message;
    return problems.error(
      file.span(...mistake.pos),
      `This is not valid ${format}: ${why}`,
      slipIn(file) ?? HELP[mistake.code],
    );
  }
  try {
    const converter = new Converter(file);
    return documents
      .map(({ contents }) => converter.convert(contents, file.span(0, 0), 0))
      .filter(({ kind }) => kind !== "nothing");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return problems.error(error.span, `This is not valid ${format}: ${error.message}`, error.help);
  }
}

const TOO_DEEP = `it nests more than ${SETTINGS_LIMITS.nesting} deep`;

class Refusal extends Error {
  constructor(
    readonly span: Span,
    message: string,
    readonly help?: string,
  ) {
    super(message);
  }
}

class Converter {
  private readonly anchors = new Map<string, { readonly datum: Datum; readonly size: number }>();
  /** With each alias counted as all that it stands for. */
  private size = 0;

  constructor(private readonly file: SourceFile) {}

  convert(node: unknown, around: Span, depth: number): Datum {
    if (!isNode(node)) return { kind: "nothing", span: around };
    const span = node.range ? this.file.span(node.range[0], node.range[1]) : around;
    if (depth > SETTINGS_LIMITS.nesting) throw new Refusal(span, TOO_DEEP);
    if (isAlias(node)) {
      const anchor = this.anchors.get(node.source);
      if (!anchor) throw new Refusal(span, `\`*${node.source}\` refers to no anchor above it`, QUOTE);
      this.count(anchor.size, span);
      return anchor.datum;
    }
    const before = this.size;
    this.count(1, span);
    const datum = this.contents(node, span, depth + 1);
    if (node.anchor !== undefined) this.anchors.set(node.anchor, { datum, size: this.size - before });
    return datum;
  }

  private contents(node: Node, span: Span, depth: number): Datum {
    if (isMap(node)) return { kind: "table", span, fields: this.fields(node.items, span, depth) };
    if (isSeq(node))
      return { kind: "list", span, items: node.items.map((item) => this.convert(item, span, depth)) };
    // YAML would drop the `!` of `! grep x`, and so turn the command round.
    if (node.tag === "!") throw new Refusal(span, "a `!` before a text is a tag", QUOTE);
    if (!isScalar(node) || node.value === null) return { kind: "nothing", span };
    return { kind: "scalar", span, text: node.source ?? "" };
  }

  private fields(pairs: readonly Pair[], around: Span, depth: number): Field[] {
    const all = pairs.map((pair): Field => {
      const key = this.convert(pair.key, around, depth);
      if (key.kind !== "scalar") throw new Refusal(key.span, "a key must be a word");
      return { key: { value: key.text, span: key.span }, value: this.convert(pair.value, key.span, depth) };
    });
    const fields = all.filter(({ key }) => key.value !== "<<");
    const taken = new Set(fields.map(({ key }) => key.value));
    for (const { value } of all.filter(({ key }) => key.value === "<<")) {
      for (const merged of value.kind === "list" ? value.items : [value]) {
        if (merged.kind !== "table") throw new Refusal(merged.span, "`<<` takes a table");
        for (const field of merged.fields.filter(({ key }) => !taken.has(key.value))) {
          taken.add(field.key.value);
          fields.push(field);
        }
      }
    }
    return fields;
  }

  private count(size: number, span: Span): void {
    this.size += size;
    if (this.size > SETTINGS_LIMITS.values)
      throw new Refusal(
        span,
        `it stands for more than ${SETTINGS_LIMITS.values.toLocaleString("en-US")} values`,
      );
  }
}
