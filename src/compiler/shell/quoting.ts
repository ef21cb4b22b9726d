import type { HereDoc, SyntaxNode } from "unbash";
import type { Quoting } from "../../plan/plan.js";
import type { CodeUse } from "./code-positions.js";

export interface HoleShape {
  readonly isNumber: boolean;
  readonly isList: boolean;
  /** A list, or a value that may be `none`. */
  readonly spreads: boolean;
}

/** `one word` is bare text where the shell takes a single word, as in an assignment. */
export type Position = Quoting | "one word" | "arithmetic" | "here-document" | { readonly refused: string };

export function positionIn(node: SyntaxNode, outer: Position): Position {
  if (outer === "arithmetic" || typeof outer === "object") return outer;
  switch (node.type) {
    case "Script":
    case "Remove":
      return "bare";
    case "DoubleQuoted":
      return "double";
    case "SingleQuoted":
      return outer === "double" || outer === "here-document" ? outer : "single";
    case "Assignment":
    case "Redirect":
    case "HereString":
    case "Default":
      return outer === "bare" ? "one word" : outer;
    case "ArithmeticExpansion":
    case "ArithmeticCommand":
    case "ArithmeticFor":
    case "TestCommand":
    case "Slice":
      return "arithmetic";
    case "AnsiCQuoted":
      return { refused: "inside `$'...'`" };
    case "HereDocDelimiter":
      return { refused: "in the name that ends a here-document" };
    default:
      return outer;
  }
}

export function childPosition(parent: SyntaxNode, child: SyntaxNode, position: Position): Position {
  if (parent.type === "HereDoc" && child === parent.body) {
    return parent.delimiter?.quoted ? { refused: "in this quoted here-document" } : "here-document";
  }
  if (parent.type === "ParameterExpansion" && child === parent.index) return "arithmetic";
  const takesOneWord = (parent.type === "Case" || parent.type === "CaseItem") && child.type === "Word";
  return takesOneWord && position === "bare" ? "one word" : position;
}

/** Nothing expands in a quoted here-document, so one with holes becomes a plain one with its text escaped. */
export function unquoteHereDocs(script: string, hereDocs: readonly HereDoc[]): string {
  const edits = hereDocs.flatMap(({ delimiter, body }) => [
    { pos: delimiter?.pos ?? 0, end: delimiter?.end ?? 0, text: ` ${delimiter?.value}` },
    { pos: body.pos, end: body.end, text: body.text.replace(/[\\$`]/g, "\\$&") },
  ]);
  return edits
    .sort((a, b) => b.pos - a.pos)
    .reduce((text, edit) => text.slice(0, edit.pos) + edit.text + text.slice(edit.end), script);
}

/** Why a hole cannot stand in its position, between the texts `before` and `after`. */
export function refusal(
  hole: number,
  shape: HoleShape | undefined,
  position: Position,
  before: string,
  after: string,
): CodeUse | undefined {
  if (typeof position === "object")
    return { hole, place: position.refused, help: "Move it out, or use plain quotes." };
  if (position === "arithmetic" && !shape?.isNumber) {
    return { hole, place: "in shell arithmetic unless it is a number", help: "Give it the type `number`." };
  }
  if (position === "bare" && shape?.isList && (/[^\s;&|(]$/.test(before) || /^[^\s;&|)<>`]/.test(after))) {
    const help =
      "Only its first or last element would be joined. Put it in quotes to make it one word, or set it apart.";
    return { hole, place: "joined to other text, if it is a list", help };
  }
  const unescaped = before.replace(/\\[^]/g, "");
  if (position === "single" || !/[\\$]$/.test(unescaped)) return undefined;
  return {
    hole,
    place: `right after \`${unescaped.at(-1)}\``,
    help: "Put that character in single quotes.",
  };
}
