/** Prints the one file that OpenPLC v3 takes. It has no comments, since the server acts on some. */
import type { IToken } from "chevrotain";
import type { Span } from "../diagnostic.js";
import { readAddress } from "../model/address.js";
import type {
  TaskDeclaration,
  ConfigurationDeclaration,
  Unit,
  VariableBlock,
  VariableDeclaration,
} from "../syntax/ast.js";
import { inMilliseconds, readString, readTime } from "../syntax/literals.js";
import { endOf, type Texts } from "../syntax/texts.js";
import { T } from "../syntax/tokens.js";
import type { Arrangement } from "./arrange.js";
import { respelled } from "./strings.js";

export function link({ units, configuration }: Arrangement, texts: Texts): string {
  const printed = byDependency(units, texts).map((unit) =>
    unit.kind === "type"
      ? `TYPE\n  ${print(unit.span, [], texts)}\nEND_TYPE`
      : print(unit.span, unit.blocks, texts),
  );
  return `${[...printed, printConfiguration(configuration, texts)].join("\n\n")}\n`;
}

/** Types go first, since a body can use an enumerated value without naming its type. */
function byDependency(units: readonly Unit[], texts: Texts): Unit[] {
  const waiting = new Map(units.map((unit) => [unit.name.key, unit]));
  const ordered: Unit[] = [];
  const visit = (key: string): void => {
    const unit = waiting.get(key);
    if (!unit) return;
    waiting.delete(key);
    for (const { image } of texts.tokensOf(unit.span)) visit(image.toUpperCase().replace(/#$/, ""));
    ordered.push(unit);
  };
  for (const { name } of [...units.filter(({ kind }) => kind === "type"), ...units]) visit(name.key);
  return ordered;
}

/** OpenPLC v3 binds only `%IX0.0`, though `%I0.0` and `%IX0.00` compile. */
function addressOf(written: string): string {
  return readAddress(written)?.text ?? written;
}

function spell({ tokenType, image }: IToken): string {
  if (tokenType === T.Address) return addressOf(image);
  return tokenType === T.Text ? respelled(readString(image) ?? "") : image;
}

/** Keeps the author's lines and indentation, but for located variables. */
function print(span: Span, blocks: readonly VariableBlock[], texts: Texts): string {
  const source = texts.files.get(span.file)?.source.text ?? "";
  const all = blocks.flatMap(({ declarations }) => declarations);
  const located = new Map(all.filter(({ address }) => address).map((each) => [each.span.start, each]));
  const parts: string[] = [];
  let position = span.start;
  let needsOwnLine = false;
  for (const token of texts.tokensOf(span)) {
    if (token.startOffset < position) continue;
    const variable = located.get(token.startOffset);
    const gap = spacing(source.slice(position, token.startOffset));
    const isNameless = variable?.names.length === 0;
    parts.push(isNameless ? "\n" : (variable ?? needsOwnLine) && !gap.includes("\n") ? "\n    " : gap);
    parts.push(variable ? locatedLine(variable, texts) : spell(token));
    position = variable?.span.end ?? endOf(token);
    needsOwnLine = variable !== undefined;
  }
  return parts.join("");
}

/** What is left of the spaces and comments between two tokens. */
function spacing(gap: string): string {
  if (!gap.includes("\n")) return /^[ \t]*$/.test(gap) ? gap : " ";
  const indent = /^[ \t]*/.exec(gap.slice(gap.lastIndexOf("\n") + 1))?.[0] ?? "";
  return `${/\n[ \t]*\n/.test(gap) ? "\n\n" : "\n"}${indent}`;
}

/** The monitor splits this line on single spaces. One with no name is not indented, so that it passes that by. */
function locatedLine({ names, address, type, initial }: VariableDeclaration, texts: Texts): string {
  const value = initial ? ` := ${texts.inOneLine(initial.span, spell)}` : "";
  return `${names.map(({ text }) => `${text} `).join("")}AT ${addressOf(address?.text ?? "")} : ${texts.inOneLine(type.span)}${value};`;
}

/** The server's build knows the generated files only by the names Config0 and Res0. */
function printConfiguration({ blocks, resources }: ConfigurationDeclaration, texts: Texts): string {
  const globals = (list: readonly VariableBlock[]): string[] =>
    list.map((block) => `  ${print(block.span, [block], texts)}`);
  const settingsOf = ({ settings }: TaskDeclaration): string[] =>
    ["SINGLE", "INTERVAL", "PRIORITY"].flatMap((key) => {
      const value = settings.find(({ name }) => name?.key === key)?.value;
      const interval = key === "INTERVAL" && value?.kind === "literal" ? readTime(value.text) : undefined;
      // OpenPLC v3 reads a fraction here in 32 bits, so that T#0.02s is not 20 ms.
      if (interval) return `INTERVAL := T#${inMilliseconds(interval.nanoseconds)}ms`;
      return value ? `${key} := ${texts.inOneLine(value.span)}` : key === "PRIORITY" ? "PRIORITY := 0" : [];
    });
  return [
    "CONFIGURATION Config0",
    ...globals(blocks),
    "  RESOURCE Res0 ON PLC",
    ...resources.flatMap(({ blocks: own, tasks, instances }) => [
      ...globals(own),
      ...tasks.map((task) => `    TASK ${task.name.text}(${settingsOf(task).join(", ")});`),
      ...instances.map(
        ({ name, task, program }) =>
          `    PROGRAM ${name.text}${task ? ` WITH ${task.text}` : ""} : ${program.text};`,
      ),
    ]),
    "  END_RESOURCE",
    "END_CONFIGURATION",
  ].join("\n");
}
