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
import {
  childPosition,
  positionIn,
  refusal,
  unquoteHereDocs,
  type HoleShape,
  type Position,
} from "./quoting.js";
import { StartedFiles } from "./started-files.js";

export interface Template extends CommandFacts {
  readonly parts: readonly (string | { readonly hole: number; readonly quoting: Quoting })[];
}

// Holes are marked with private-use characters, which the shell's grammar treats as plain text.
const MARKER = /\ue000(\d+)\ue001/g;
const MAX_DEPTH = 400;

const POSITIONAL = "@*123456789".split("");

/** Shell variables that hold a value, each with the hole that it came from. */
type Carriers = ReadonlyMap<string, number>;

/** Works out how the shell reads each hole of a command. `texts` are the literal parts around them. */
export function analyseTemplate(
  texts: readonly string[],
  holes: readonly HoleShape[],
  carriers: Carriers,
): Template {
  const marked = texts.reduce((script, text, index) => `${script}\ue000${index - 1}\ue001${text}`);
  let analysis = new Analysis(marked, holes, carriers);
  if (analysis.quotedHereDocs.length > 0)
    analysis = new Analysis(unquoteHereDocs(marked, analysis.quotedHereDocs), holes, carriers);
  if (texts.some((text) => /[\ue000\ue001]/.test(text)))
    analysis.facts.syntaxError = "it holds the character U+E000 or U+E001";
  return analysis.template();
}

/** Follows values into the scripts that a command hands to `sh -c`, through their arguments and environment. */
export function codeUsesInScripts(scripts: CommandFacts["shellScripts"], carriers: Carriers): CodeUse[] {
  const inherited = [...carriers].filter(([name]) => !POSITIONAL.includes(name));
  return scripts.flatMap(({ text, hole }) => {
    const inner = new Map([
      ...inherited,
      ...(hole === undefined ? [] : ["0", ...POSITIONAL].map((name) => [name, hole] as const)),
    ]);
    return inner.size > 0 ? new Analysis(text, [], inner).facts.codeUses : [];
  });
}

class Analysis {
  readonly quotedHereDocs: HereDoc[] = [];
  readonly facts: CommandFacts = {
    started: new StartedFiles(),
    inShell: true,
    codeUses: [],
    shellScripts: [],
  };
  private readonly positions = new Map<number, Position>();
  private readonly carriers: Map<string, number>;
  /** The bodies of functions that no value has been passed to yet. */
  private readonly functions = new Map<string, SyntaxNode>();

  constructor(
    private readonly script: string,
    private readonly holes: readonly HoleShape[],
    carriers: Carriers,
  ) {
    this.carriers = new Map(carriers);
    this.visit(parse(script), "bare", undefined, 0);
    this.facts.codeUses.push(...codeUsesInScripts(this.facts.shellScripts, this.carriers));
  }

  template(): Template {
    const pieces = this.script.split(MARKER);
    const parts = pieces.flatMap((piece, index): Template["parts"] => {
      if (index % 2 === 0) return [piece];
      const hole = Number(piece);
      const position = this.positions.get(hole) ?? "bare";
      const refused = refusal(
        hole,
        this.holes[hole],
        position,
        pieces[index - 1] ?? "",
        pieces[index + 1] ?? "",
      );
      if (refused) this.facts.codeUses.push(refused);
      if (position === "one word") return ['"', { hole, quoting: "double" }, '"'];
      return [{ hole, quoting: position === "bare" || position === "single" ? position : "double" }];
    });
    return {
      ...this.facts,
      parts: parts.filter((part) => part !== ""),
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
        this.facts.started.defineFunction(node.name.text);
        this.functions.set(node.name.text, node.body);
        break;
      case "HereDoc":
        if (this.canUnquote(node)) this.quotedHereDocs.push(node);
        break;
      case "Command":
        this.command(node, feed, depth);
        break;
      default:
    }
    forEachChild(node, (child) => {
      this.visit(child, childPosition(node, child, position), nextFeed, depth + 1);
      if (node.type === "Pipeline") nextFeed ??= this.holeReaching(this.textOf(child));
    });
  }

  private command(node: Command, feed: number | undefined, depth: number): void {
    const words = node.name ? [node.name, ...node.args] : [];
    inspectWords(
      words.map((word) => this.word(word)),
      this.facts,
    );
    this.facts.started.endCommand(node.redirects.length > 0);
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
    this.passOn(node, hole, depth);
  }

  /** Notes the variables that a command gives a value to. */
  private passOn({ name, args }: Command, feed: number | undefined, depth: number): void {
    const [command, texts] = [name?.value ?? "", args.map(({ text }) => text)];
    if (command === "read" && feed !== undefined) for (const text of texts) this.carriers.set(text, feed);
    if (["export", "local", "readonly", "env"].includes(command)) {
      for (const text of texts) this.carry(/^\w+(?==)/.exec(text) ?? [], text);
    }
    const body = this.holeReaching(texts.join(" ")) === undefined ? undefined : this.functions.get(command);
    if (command === "set" || body) this.carry(POSITIONAL, texts.join(" "));
    if (body && this.functions.delete(command)) this.visit(body, "bare", undefined, depth + 1);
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
    const [own] = holesIn(text);
    if (own !== undefined || this.carriers.size === 0) return own;
    const unquoted = text.replace(/^'[^']*'$/, "");
    const variables = [...unquoted.matchAll(/\$\{?([A-Za-z_]\w*|[\d@*])/g)];
    return variables.map(([, name]) => this.carriers.get(name ?? "")).find((hole) => hole !== undefined);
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
  return text.includes("\ue000") ? Array.from(text.matchAll(MARKER), ([, hole]) => Number(hole)) : [];
}

function stdinText(redirect: Command["redirects"][number]): string {
  if (redirect.type === "HereDoc") return redirect.body.text;
  return redirect.type === "HereString" ? (redirect.target?.text ?? "") : "";
}
