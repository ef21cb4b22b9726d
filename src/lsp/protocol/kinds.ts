/** The protocol's nearest words for Trellis's kinds of thing. */
import { CompletionItemKind as Item, SymbolKind as Outline } from "vscode-languageserver/node";
import type { Colour } from "../features/colours.js";
import type { Candidate } from "../features/completion/candidate.js";
import type { ThingKind } from "../model/things.js";

export const ITEM_KINDS: Readonly<Record<Candidate["kind"], Item>> = {
  keyword: Item.Keyword,
  workflow: Item.Module,
  profile: Item.Enum,
  policy: Item.Interface,
  rule: Item.Event,
  adapter: Item.Function,
  step: Item.Class,
  check: Item.Method,
  param: Item.Variable,
  variable: Item.Variable,
  attribute: Item.Property,
  output: Item.Field,
  field: Item.Field,
  choice: Item.EnumMember,
  type: Item.TypeParameter,
  file: Item.File,
  folder: Item.Folder,
};

const SYMBOL_KINDS: Readonly<Partial<Record<ThingKind, Outline>>> = {
  workflow: Outline.Module,
  profile: Outline.Enum,
  policy: Outline.Interface,
  rule: Outline.Event,
  adapter: Outline.Function,
  step: Outline.Class,
  check: Outline.Method,
};

export function symbolKindOf(kind: ThingKind): Outline {
  return SYMBOL_KINDS[kind] ?? Outline.Variable;
}

export const TOKEN_TYPES: Readonly<Record<Colour["kind"], string>> = {
  keyword: "keyword",
  workflow: "namespace",
  profile: "enum",
  policy: "interface",
  rule: "event",
  adapter: "function",
  step: "class",
  check: "method",
  param: "parameter",
  variable: "variable",
  attribute: "property",
  output: "property",
  field: "property",
  choice: "enumMember",
  type: "type",
  string: "string",
  number: "number",
  comment: "comment",
  operator: "operator",
};

export const LEGEND = {
  tokenTypes: [...new Set(Object.values(TOKEN_TYPES))],
  tokenModifiers: ["declaration", "defaultLibrary"],
};
