/** Bash's expansions, as far as they can be known. Every command inside a word is judged on the way. */
import {
  parse,
  type ArithmeticExpression,
  type HereDoc,
  type ParameterExpansionPart,
  type ParsedScript,
  type TestExpression,
  type Word,
  type WordPart,
} from "unbash";
import { SOME, UNKNOWN } from "../text.js";
import { alternativesOf } from "./braces.js";
import { Fields } from "./fields.js";
import { operate } from "./parameters.js";
import { UNKNOWN_OUTPUT, type Input, type Output, type Shell } from "./shell.js";

/** What stands for unknown text while a script is parsed. These are private characters, so any quoting keeps them. */
export const HOLES = { unknown: "\uf8f0", some: "\uf8f1" } as const;

export class Expander {
  constructor(
    readonly shell: Shell,
    private readonly substitute: (script: ParsedScript, input?: Input) => Output,
  ) {}

  /** The arguments that a word becomes. */
  fields(word: Word): string[] {
    const { parts } = word;
    if (!parts) return [this.text(word)];
    const spread = this.spread(parts);
    if (spread) return this.shell.log.budget.nested(() => spread.flatMap((each) => this.fields(each)));
    const fields = new Fields(this.shell);
    for (const [index, part] of parts.entries()) {
      if (index === 0 && part.type === "Literal") fields.add(this.withTilde(part.text, part.value));
      else this.add(part, fields, false);
    }
    return fields.finish();
  }

  /** A word as one text, as in an assignment. */
  text(word: Word | undefined): string {
    if (!word) return "";
    const [first, ...rest] = word.parts ?? [
      { type: "Literal", text: word.text, value: word.value, pos: 0, end: 0 } as const,
    ];
    if (!first) return "";
    const start = first.type === "Literal" ? this.withTilde(first.text, first.value) : this.joined([first]);
    const text = start + this.joined(rest);
    this.shell.log.budget.spend(1, text.length);
    return text;
  }

  document({ body, delimiter, operator }: HereDoc): string {
    const literal = (): string =>
      delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1");
    const text = body.parts ? this.joined(body.parts) : restored(literal());
    return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
  }

  expression(node: ArithmeticExpression | TestExpression | Word | undefined): void {
    if (!node) return;
    const visit = (...children: (ArithmeticExpression | TestExpression | Word)[]): void =>
      this.shell.log.budget.nested(() => children.forEach((each) => this.expression(each)));
    switch (node.type) {
      case "Word":
      case "ArithmeticWord":
        return void this.joined(node.parts ?? []);
      case "ArithmeticCommandExpansion":
        return void this.run(node.script);
      case "ArithmeticBinary":
      case "TestBinary":
        if (node.left.type === "ArithmeticWord" && /^(?:[-+*/%]?=)$/.test(node.operator))
          this.shell.variables.delete(node.left.value);
        return visit(node.left, node.right);
      case "ArithmeticTernary":
        return visit(node.test, node.consequent, node.alternate);
      case "TestLogical":
        return visit(...node.operands);
      case "ArithmeticGroup":
      case "TestGroup":
        return visit(node.expression);
      case "ArithmeticUnary":
      case "TestUnary":
      case "TestNot":
        return visit(node.operand);
    }
  }

  /** The words that the first braces give. */
  private spread(parts: readonly WordPart[]): Word[] | undefined {
    const at = parts.findIndex(({ type }) => type === "BraceExpansion");
    const alternatives = at < 0 ? undefined : alternativesOf(parts[at]?.text ?? "", HOLES.unknown);
    if (!alternatives) return undefined;
    const written = (some: readonly WordPart[]): string => some.map(({ text }) => text).join("");
    const [before, after] = [written(parts.slice(0, at)), written(parts.slice(at + 1))];
    this.shell.log.budget.spend(alternatives.length, alternatives.length * (before.length + after.length));
    const line = alternatives.map((each) => (before + each + after).replace(/^#/, "\\#")).join(" ");
    const command = parse(`: ${line}`).commands[0]?.command;
    return command?.type === "Command" ? command.args.filter((each) => each.type === "Word") : undefined;
  }

  private withTilde(text: string, value: string): string {
    const tilde = text.includes("~") ? /^(\w+=)?~([\w+.-]*)(?=\/|$)/.exec(text) : null;
    if (!tilde) return restored(value);
    const [whole, name = "", user] = tilde;
    const variable = user === "" ? "HOME" : user === "+" ? "PWD" : user === "-" ? "OLDPWD" : "";
    return name + (this.shell.valuesOf(variable)?.[0] ?? UNKNOWN) + restored(value.slice(whole.length));
  }

  private joined(parts: readonly WordPart[]): string {
    if (parts.length === 0) return "";
    const fields = new Fields(this.shell);
    for (const part of parts) this.add(part, fields, true);
    return fields.finish().join(" ");
  }

  private add(part: WordPart, fields: Fields, isQuoted: boolean): void {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return fields.add(restored(part.value));
      case "DoubleQuoted":
      case "LocaleString":
        if (part.parts.length === 0) fields.add("");
        return part.parts.forEach((each) => this.add(each, fields, true));
      case "Glob":
      case "ExtendedGlob":
      case "BraceExpansion":
        this.joined(part.parts ?? []);
        return isQuoted || part.type === "BraceExpansion"
          ? fields.add(part.text)
          : fields.addWildcard(part.text);
      case "SimpleExpansion":
        return fields.addValues(
          this.shell.valuesOf(part.text.slice(1))?.slice(0, /[@*]/.test(part.text) ? undefined : 1) ?? [
            UNKNOWN,
          ],
          isQuoted,
        );
      case "ParameterExpansion":
        return fields.addValues(
          this.shell.log.budget.nested(() => this.parameter(part)),
          isQuoted,
        );
      case "CommandExpansion":
        return fields.addValues([this.run(part.script)().trimEnd()], isQuoted);
      case "ArithmeticExpansion":
        this.expression(part.expression);
        return fields.add(UNKNOWN);
      case "ProcessSubstitution": {
        const { contents } = this.shell.machine;
        const output = this.run(
          part.script,
          part.operator === ">" ? { text: UNKNOWN_OUTPUT, isPiped: true } : undefined,
        );
        const path = `/dev/fd/${63 + contents.size}`;
        contents.set(path, output);
        return fields.add(path);
      }
    }
  }

  private run(script: ParsedScript | undefined, input?: Input): Output {
    if (script) return this.substitute(script, input);
    this.shell.doubt("a substitution that cannot be read", "Write it more simply");
    return UNKNOWN_OUTPUT;
  }

  private parameter({ parameter, prefix, index, operation }: ParameterExpansionPart): readonly string[] {
    const position = index ? this.text(index) : /[@*]/.test(parameter) ? "@" : "0";
    const all = prefix ? undefined : this.shell.valuesOf(parameter);
    const values = /^[@*]$/.test(position) ? all : [all?.[Number(position)] ?? UNKNOWN];
    return operate(values ?? [UNKNOWN], operation, (word) => this.text(word));
  }
}

function restored(text: string): string {
  return text.replaceAll(HOLES.unknown, UNKNOWN).replaceAll(HOLES.some, SOME);
}
