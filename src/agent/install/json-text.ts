import { isCollection, isMap, isNode, parseDocument, type Document, type Pair } from "yaml";
import { TrellisError } from "../../api/agent-support.js";
import type { Value } from "../../plan/value.js";

export type JsonPath = readonly (string | number)[];
type Span = readonly [start: number, end: number];

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g;

/** A JSON file that is edited in place, so that all else in it stays as it was typed. */
export class JsonText {
  readonly value: Value;
  /** The text with spaces for its comments. */
  private readonly bare: string;
  /** JSON is YAML, whose parser knows where each value stands. */
  private readonly tree: Document;

  constructor(
    readonly text: string,
    private readonly name: string,
    private readonly allowsComments: boolean,
  ) {
    this.bare = text.replace(STRING_OR_COMMENT, (token, offset: number) => {
      if (token.startsWith('"')) return token;
      return allowsComments ? token.replace(/./g, " ") : this.refuse(offset, "its agent reads no comments");
    });
    try {
      this.value = JSON.parse(this.bare) as Value;
    } catch {
      this.refuse(firstMistake(this.bare), "this is not valid JSON");
    }
    this.tree = parseDocument(this.bare.replaceAll("\t", " "));
    const repeated = this.tree.errors.find(({ code }) => code === "DUPLICATE_KEY");
    if (repeated) this.refuse(repeated.pos[0], "this key comes twice");
  }

  refuseAt(path: JsonPath, problem: string): never {
    return this.refuse(spanOf(this.tree.getIn(path, true))[0], problem);
  }

  replace(path: JsonPath, value: Value): JsonText {
    const span = spanOf(this.tree.getIn(path, true));
    return this.splice(span, this.format(value, this.indentAt(span[0])));
  }

  /** Adds a last item to a list or, with a key, a last member to an object. */
  append(path: JsonPath, value: Value, key?: string): JsonText {
    const [start, end] = spanOf(this.tree.getIn(path, true));
    const last = this.itemsOf(path).at(-1);
    const outer = this.indentAt(start);
    const indent = last && this.lineStart(last[0]) > start ? this.indentAt(last[0]) : outer + this.step;
    const item = `${key === undefined ? "" : `${JSON.stringify(key)}: `}${this.format(value, indent)}`;
    const from = last?.[1] ?? start + 1;
    const comments = this.text.slice(from, end - 1).trimEnd();
    const added = `${last ? "," : ""}${comments}${this.newline}${indent}${item}${this.newline}${outer}`;
    return this.splice([from, end - 1], added);
  }

  /** Takes out the item at a position of a list or an object, with one comma. */
  remove(path: JsonPath, position: number): JsonText {
    const items = this.itemsOf(path);
    const [open, close] = spanOf(this.tree.getIn(path, true));
    const [start, end] = items[position] ?? [open, open];
    const [before, after] = [items[position - 1], items[position + 1]];
    const span: Span = after ? [start, after[0]] : before ? [before[1], end] : [open + 1, close - 1];
    if (this.text.slice(...span) === this.bare.slice(...span)) return this.splice(span, "");
    // There are comments around it, and they stay.
    const comma = after ? this.bare.indexOf(",", end) : before ? this.bare.indexOf(",", before[1]) : -1;
    const kept = this.text.split("").filter((_unit, at) => at !== comma && (at < start || at >= end));
    return new JsonText(kept.join(""), this.name, this.allowsComments);
  }

  private get step(): string {
    return /^[ \t]+(?=")/m.exec(this.bare)?.[0] ?? "  ";
  }

  private get newline(): string {
    return this.text.includes("\r\n") ? "\r\n" : "\n";
  }

  private itemsOf(path: JsonPath): Span[] {
    const node = this.tree.getIn(path, true);
    if (isMap(node)) return node.items.map(({ key, value }: Pair) => [spanOf(key)[0], spanOf(value)[1]]);
    return isCollection(node) ? node.items.map(spanOf) : [];
  }

  private lineStart(offset: number): number {
    return this.text.slice(0, offset).lastIndexOf("\n") + 1;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset)))?.[0] ?? "";
  }

  private format(value: Value, indent: string): string {
    return JSON.stringify(value, null, this.step).replaceAll("\n", this.newline + indent);
  }

  private splice([start, end]: Span, text: string): JsonText {
    return new JsonText(
      this.text.slice(0, start) + text + this.text.slice(end),
      this.name,
      this.allowsComments,
    );
  }

  private refuse(offset: number, problem: string): never {
    const place = `${this.text.slice(0, offset).split("\n").length}:${offset - this.lineStart(offset) + 1}`;
    throw new TrellisError(
      "invalid",
      `${this.name}:${place}: ${problem}. The file is unchanged: mend it and try again.`,
    );
  }
}

function spanOf(node: unknown): Span {
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  return [start, end];
}

/** Node's message does not always give a place, so this finds the longest start that could still become JSON. */
function firstMistake(text: string): number {
  const couldGoOn = (length: number): boolean => {
    try {
      JSON.parse(text.slice(0, length));
      return true;
    } catch (error) {
      return new RegExp(`Unexpected end of|at position ${length}\\b`).test(String(error));
    }
  };
  let [good, bad] = [0, text.length + 1];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    [good, bad] = couldGoOn(middle) ? [middle, bad] : [good, middle];
  }
  return good;
}
