/** Writes `.trellis` text. */
import { decodeTexts } from "../../compiler/syntax/strings.js";
import type { Rule } from "../../plan/plan.js";

const WIDTH = 100;
const INDENT = "  ";

/** Source text that stands as it is, such as a reference. Any other string is quoted. */
export class Code {
  constructor(readonly text: string) {}
}

export type Written = string | number | boolean | Code | readonly Written[] | Fields;
export interface Fields {
  readonly [name: string]: Written | undefined;
}

export interface Block {
  /** As in `mandatory phase build`. */
  readonly head: string;
  readonly doc?: string | undefined;
  /** Lines that stand first in its body, as they are. */
  readonly lead?: readonly string[];
  readonly attributes?: Fields;
  readonly blocks?: readonly Block[];
}

export function layOut(blocks: readonly Block[]): string {
  return `${blocks.map((block) => linesOf(block, WIDTH).join("\n")).join("\n\n")}\n`;
}

/** Whatever the text holds, every line of it is a comment. */
export function comment(text: string, marker = "//"): string[] {
  return text.split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/).map((line) => `${marker} ${line}`.trimEnd());
}

export function ruleBlock(name: string, rule: Omit<Rule, "name">, doc?: string): Block {
  const { effect, match, message, priority, tags, worktree } = rule;
  return {
    head: `${effect} ${name}`,
    doc,
    attributes: { ...match, message, options: unlessEmpty({ priority, tags, worktree }) },
  };
}

export function unlessEmpty(fields: Fields): Fields | undefined {
  return entriesOf(fields).length > 0 ? fields : undefined;
}

function linesOf({ head, doc, lead = [], attributes = {}, blocks = [] }: Block, width: number): string[] {
  const docs = doc ? comment(doc, "///") : [];
  const settings = [...lead, ...fieldLines(attributes, width - INDENT.length)];
  const short = `${head} {${settings.map((line) => ` ${line} `).join("")}}`;
  if (blocks.length + lead.length === 0 && settings.length <= 1 && short.length <= width)
    return [...docs, short];
  const inner = blocks.map((block) => linesOf(block, width - INDENT.length));
  // Blank lines part the members of a workflow or a policy, and would only stretch a step.
  const gap = width === WIDTH && (settings.length > 0 || inner.some(({ length }) => length > 1)) ? [""] : [];
  const body = [settings, ...inner]
    .filter(({ length }) => length > 0)
    .flatMap((lines, index) => (index > 0 ? [...gap, ...lines] : lines));
  return [...docs, `${head} {`, ...indented(body), "}"];
}

function fieldLines(fields: Fields, width: number): string[] {
  return entriesOf(fields).flatMap(([name, value]) => valueLines(`${name} = `, value, width));
}

function valueLines(start: string, value: Written, width: number): string[] {
  if (typeof value === "string" && value.includes("\n")) {
    const lines = indented(value.split("\n").map(escaped));
    if (decodeTexts([`\n${lines.join("\n")}\n`], '"""')[0] === value) return [`${start}"""`, ...lines, '"""'];
  }
  const line = start + inline(value);
  if (line.length <= width || typeof value !== "object" || value instanceof Code) return [line];
  const inner = width - INDENT.length;
  if (!isList(value)) return [`${start}{`, ...indented(fieldLines(value, inner)), "}"];
  const items = value.flatMap((item) =>
    valueLines("", item, inner - 1).map((text, index, { length }) =>
      index === length - 1 ? `${text},` : text,
    ),
  );
  return [`${start}[`, ...indented(items), "]"];
}

function inline(value: Written): string {
  if (typeof value === "string") return `"${escaped(value)}"`;
  if (typeof value !== "object") return String(value);
  if (value instanceof Code) return value.text;
  if (isList(value)) return `[${value.map(inline).join(", ")}]`;
  return `{ ${entriesOf(value)
    .map(([name, inner]) => `${name} = ${inline(inner)}`)
    .join(", ")} }`;
}

const ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function escaped(text: string): string {
  return text.replace(/[\\"\n\r\t]|\$\{/g, (found) => ESCAPES[found] ?? `\\${found}`);
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && INDENT + line);
}

function entriesOf(fields: Fields): [string, Written][] {
  return Object.entries(fields).filter((entry): entry is [string, Written] => entry[1] !== undefined);
}

function isList(value: Written): value is readonly Written[] {
  return Array.isArray(value);
}
