import {
  forEachChild,
  parse,
  type Command,
  type CommandArgument,
  type HereDoc,
  type SyntaxNode,
} from "unbash";
import type { Quoting } from "../../plan/plan.js";
import { inspectWords, TOO_DEEP, type CodeUse, type CommandFacts, type Word } from "./code-positions.js";

export interface HoleShape {
  readonly isNumber: boolean;
  /** A list, or a value that may be `none`. */
  readonly spreads: boolean;
}

export interface Template extends CommandFacts {
  readonly parts: readonly (string | { readonly hole: number; readonly quoting: Quoting })[];
}

/** `one word` is bare text where the shell takes a single word, as in an assignment. */
type Position = Quoting | "one word" | "arithmetic" | "here-document" | { readonly refused: string };

// Holes are marked with private-use characters, which the shell's grammar treats as plain text.
const MARKER = /\ue000(\d+)\ue001/g;
const MAX_DEPTH = 400;

/** Works out how the shell reads each hole of a command. `texts` are the literal parts around them. */
export function analyseTemplate(texts: readonly string[], holes: readonly HoleShape[]): Template {
  const marked = texts.reduce((script, text, index) => `${script}\ue000${index - 1}\ue001${text}`);
  let analysis = new Analysis(marked, holes);
  if (analysis.quotedHereDocs.length > 0)
    analysis = new Analysis(unquoteHereDocs(marked, analysis.quotedHereDocs), holes);
  if (texts.some((text) => /[\ue000\ue001]/.test(text)))
    analysis.facts.syntaxError = "it holds the character U+E000 or U+E001";
  return analysis.template();
}

class Analysis {
  readonly quotedHereDocs: HereDoc[] = [];
  readonly facts: CommandFacts = { programs: [], scripts: [], codeUses: [] };
  private readonly positions = new Map<number, Position>();
  /** Shell variables that were given a hole's value. */
  private readonly carriers = new Map<string, number>();
  private readonly functions = new Set<string>();

  constructor(
    private readonly script: string,
    private readonly holes: readonly HoleShape[],
  ) {
    this.visit(parse(script), "bare", undefined, 0);
  }

  template(): Template {
    const pieces = this.script.split(MARKER);
    const parts = pieces.flatMap((piece, index): Template["parts"] => {
      if (index % 2 === 0) return [piece];
      const hole = Number(piece);
      const position = this.positions.get(hole) ?? "bare";
      const refusal = this.refusal(hole, position, pieces[index - 1] ?? "");
      if (refusal) this.facts.codeUses.push(refusal);
      if (position === "one word") return ['"', { hole, quoting: "double" }, '"'];
      return [{ hole, quoting: position === "bare" || position === "single" ? position : "double" }];
    });
    return {
      ...this.facts,
      programs: this.facts.programs.filter((name) => !this.functions.has(name)),
      parts: parts.filter((part) => part !== ""),
    };
  }

  private refusal(hole: number, position: Position, before: string): CodeUse | undefined {
    if (typeof position === "object")
      return { hole, place: position.refused, help: "Move it out, or use plain quotes." };
    if (position === "arithmetic" && !this.holes[hole]?.isNumber) {
      return { hole, place: "in shell arithmetic unless it is a number", help: "Give it the type `number`." };
    }
    const unescaped = before.replace(/\\[^]/g, "");
    if (position === "single" || !/[\\$]$/.test(unescaped)) return undefined;
    return {
      hole,
      place: `right after \`${unescaped.at(-1)}\``,
      help: "Put that character in single quotes.",
    };
  }

  /** `feed` is a hole whose value reaches the node's standard input. */
  private visit(node: SyntaxNode, outer: Position, feed: number | undefined, depth: number): void {
    if (depth > MAX_DEPTH) return void (this.facts.syntaxError ??= TOO_DEEP);
    const position = positionIn(node, outer);
    if ("text" in node) for (const hole of holesIn(node.text)) this.positions.set(hole, position);
    let nextFeed = feed;
    switch (node.type) {
      case "Script":
        this.facts.syntaxError ??= node.errors?.[0]?.message.replace(MARKER, "${...}");
        break;
      case "Assignment":
        this.carry([node.name], node.text);
        break;
      case "For":
        this.carry([node.name.text], (node.wordlist ?? []).map(({ text }) => text).join(" "));
        break;
      case "Redirected":
        nextFeed ??= this.holeReaching(node.redirects.map(stdinText).join(" "));
        break;
      case "Function":
        this.functions.add(node.name.text);
        break;
      case "HereDoc":
        if (this.canUnquote(node)) this.quotedHereDocs.push(node);
        break;
      case "Command":
        this.command(node, feed);
        break;
      default:
    }
    forEachChild(node, (child) => {
      this.visit(child, childPosition(node, child, position), nextFeed, depth + 1);
      if (node.type === "Pipeline") nextFeed ??= this.holeReaching(this.textOf(child));
    });
  }

  private command(node: Command, feed: number | undefined): void {
    const words = node.name ? [node.name, ...node.args] : [];
    inspectWords(
      words.map((word) => this.word(word)),
      this.facts,
    );
    const text = words.map((word) => word.text).join(" ");
    if (node.name?.value === "set") this.carry("@*123456789".split(""), text);
    const hole = feed ?? this.holeReaching(node.redirects.map(stdinText).join(" "));
    const reader = this.facts.stdinReader;
    if (reader !== undefined && hole !== undefined) {
      this.facts.codeUses.push({
        hole,
        place: `in text that \`${reader}\` runs`,
        help: "Pass it as an argument to a script.",
      });
    }
    this.facts.stdinReader = undefined;
  }

  private word(word: CommandArgument): Word {
    const value = word.type === "Word" ? word.value : word.text;
    const hole = this.holeReaching(word.text);
    const bareText =
      word.type === "Word" && word.parts
        ? word.parts.map((part) => (part.type === "Literal" ? part.text : "")).join("")
        : word.text;
    return {
      literal: hole === undefined && !/[$`]/.test(value) ? value : undefined,
      prefix: value.split("\ue000")[0] ?? "",
      hole,
      spreads: holesIn(bareText).some((each) => this.holes[each]?.spreads),
    };
  }

  private holeReaching(text: string): number | undefined {
    const unquoted = text.replace(/^'[^']*'$/, "");
    const variables = [...unquoted.matchAll(/\$\{?([A-Za-z_]\w*|[\d@*])/g)];
    return (
      holesIn(text)[0] ??
      variables.map(([, name]) => this.carriers.get(name ?? "")).find((hole) => hole !== undefined)
    );
  }

  private carry(names: readonly string[], text: string): void {
    const hole = this.holeReaching(text);
    if (hole !== undefined) for (const name of names) this.carriers.set(name, hole);
  }

  private textOf(node: SyntaxNode): string {
    const redirects = node.type === "Command" || node.type === "Redirected" ? node.redirects : [];
    return [this.script.slice(node.pos, node.end), ...redirects.map(stdinText)].join(" ");
  }

  private canUnquote({ delimiter, body }: HereDoc): boolean {
    if (!delimiter?.quoted || !/^[\w-]+$/.test(delimiter.value) || holesIn(body.text).length === 0)
      return false;
    return this.script.slice(body.pos, body.end) === body.text;
  }
}

function holesIn(text: string): number[] {
  return Array.from(text.matchAll(MARKER), ([, hole]) => Number(hole));
}

function stdinText(redirect: Command["redirects"][number]): string {
  if (redirect.type === "HereDoc") return redirect.body.text;
  return redirect.type === "HereString" ? (redirect.target?.text ?? "") : "";
}

function positionIn(node: SyntaxNode, outer: Position): Position {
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

function childPosition(parent: SyntaxNode, child: SyntaxNode, position: Position): Position {
  if (parent.type === "HereDoc" && child === parent.body) {
    return parent.delimiter?.quoted ? { refused: "in this quoted here-document" } : "here-document";
  }
  if (parent.type === "ParameterExpansion" && child === parent.index) return "arithmetic";
  const takesOneWord = (parent.type === "Case" || parent.type === "CaseItem") && child.type === "Word";
  return takesOneWord && position === "bare" ? "one word" : position;
}

/** Nothing expands in a quoted here-document, so one with holes becomes a plain one with its text escaped. */
function unquoteHereDocs(script: string, hereDocs: readonly HereDoc[]): string {
  const edits = hereDocs.flatMap(({ delimiter, body }) => [
    { pos: delimiter?.pos ?? 0, end: delimiter?.end ?? 0, text: ` ${delimiter?.value}` },
    { pos: body.pos, end: body.end, text: body.text.replace(/[\\$`]/g, "\\$&") },
  ]);
  return edits
    .sort((a, b) => b.pos - a.pos)
    .reduce((text, edit) => text.slice(0, edit.pos) + edit.text + text.slice(edit.end), script);
}
