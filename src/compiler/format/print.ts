/** The one style. Its author chooses where items start a line; all other white space is set here. */
import { isGroup, type Atom, type Gap, type Group, type Item } from "./groups.js";
import { reindent } from "./long-strings.js";

const INDENT = "  ";
const NO_SPACE_AFTER = new Set(["(", "[", "!", ".", "<"]);
const NO_SPACE_BEFORE = new Set([")", "[", "]", ".", ":", "?", "<", ">"]);
/** A long value may go on in a new line on either side of these. */
const BREAKS_AT = new Set(["&&", "||", "|", "then", "else"]);
/** At the start of a line, this would be read as the next member. */
const STARTS_MEMBER = /^[\p{L}_]\S* (?:=$|[\p{L}_])/u;

export function print(file: Group): string[] {
  const printer = new Printer();
  printer.rows(file, 0);
  return printer.finish();
}

class Printer {
  private readonly lines: string[] = [];
  private line = "";
  /** The indentation of the line that is being written. */
  private level = 0;

  finish(): string[] {
    return this.line === "" ? this.lines : [...this.lines, this.line];
  }

  /** The items of a group that is spread over lines. */
  rows({ text: opener, items, closer }: Group, level: number): void {
    const lineEnd = opener === "[" ? "," : "";
    items.forEach((item, index) => {
      const [previous, { gap }] = [items[index - 1], item[0]];
      if (previous && gap.length === 1 && !isTall(previous) && !isTall(item)) this.line += ", ";
      else {
        if (previous) this.line += lineEnd;
        this.breakAt(gap, level, { blankFirst: previous !== undefined, blankLast: true });
      }
      this.item(item);
    });
    if (items.length > 0) this.line += lineEnd;
    this.breakAt(closer.gap, level, { blankFirst: items.length > 0, blankLast: false });
  }

  private item(item: Item): void {
    const level = this.level + 1;
    item.forEach((atom, index) => {
      const previous = item[index - 1];
      if (breaksBefore(item, index))
        this.breakAt(withoutBlanks(atom.gap), level, { blankFirst: false, blankLast: false });
      else if (previous && isSpaced(previous, atom)) this.line += " ";
      if (isGroup(atom)) this.group(atom);
      else this.text(atom.text);
    });
  }

  private group(group: Group): void {
    const { text: opener, items, closer } = group;
    const { level } = this;
    this.line += opener;
    if (isSpread(group)) {
      this.rows(group, level + 1);
      this.startLine(level);
    } else {
      const padding = opener === "{" && items.length > 0 ? " " : "";
      items.forEach((item, index) => {
        this.line += index === 0 ? padding : ", ";
        this.item(item);
      });
      this.line += padding;
    }
    this.line += closer.text;
  }

  private text(text: string): void {
    const [first = "", ...rest] = reindent(text, INDENT.repeat(this.level + 1));
    this.line += first;
    for (const line of rest) {
      this.lines.push(this.line);
      this.line = line;
    }
  }

  /** Ends the line, and writes the gap's comments. Empty lines in a row become one. */
  private breakAt(gap: Gap, level: number, keep: { blankFirst: boolean; blankLast: boolean }): void {
    const [trailing = "", ...below] = gap;
    const isFirstLine = this.line === "";
    if (trailing !== "") this.line += isFirstLine ? trailing : ` ${trailing}`;
    if (this.line !== "") this.lines.push(this.line);
    let mayBeBlank = keep.blankFirst || (isFirstLine && trailing !== "");
    let isBlank = false;
    below.forEach((comment, index) => {
      if (comment === "") isBlank ||= mayBeBlank && index < below.length - 1;
      else {
        this.lines.push(...(isBlank ? [""] : []), INDENT.repeat(level) + comment);
        [isBlank, mayBeBlank] = [false, true];
      }
    });
    if (isBlank && keep.blankLast) this.lines.push("");
    this.startLine(level);
  }

  private startLine(level: number): void {
    [this.level, this.line] = [level, INDENT.repeat(level)];
  }
}

function withoutBlanks(gap: Gap): Gap {
  return gap.filter((comment, index) => index === 0 || comment !== "");
}

function hasComment(gap: Gap): boolean {
  return gap.some((comment) => comment !== "");
}

function breaksBefore(item: Item, index: number): boolean {
  const [previous, atom] = [item[index - 1], item[index]];
  if (!previous || !atom || atom.gap.length === 1) return false;
  if (hasComment(atom.gap) || BREAKS_AT.has(previous.text) || BREAKS_AT.has(atom.text)) return true;
  return STARTS_MEMBER.test(`${previous.text} ${atom.text}`) && breaksBefore(item, index - 1);
}

function isSpaced(previous: Atom, atom: Atom): boolean {
  const isTightAfter = !isGroup(previous) && NO_SPACE_AFTER.has(previous.text);
  return !isTightAfter && (isGroup(atom) || !NO_SPACE_BEFORE.has(atom.text));
}

/** Whether it is printed on several lines. */
function isTall(item: Item): boolean {
  return item.some((atom, index) => {
    if (breaksBefore(item, index)) return true;
    return isGroup(atom) ? isSpread(atom) || atom.items.some(isTall) : /[\r\n]/.test(atom.text);
  });
}

const spread = new WeakMap<Group, boolean>();

/** Whether its brackets stand on other lines than its items. */
function isSpread(group: Group): boolean {
  const known = spread.get(group) ?? needsLines(group);
  spread.set(group, known);
  return known;
}

function needsLines({ text: opener, items, closer }: Group): boolean {
  if (items.length === 0) return hasComment(closer.gap);
  if (closer.gap.length > 1 || items.some(([{ gap }]) => gap.length > 1)) return true;
  // As in `[{ ... }]`, a list may hug its only element.
  const hugs = opener === "[" && items.length === 1 && items[0]?.length === 1;
  return !hugs && items.some(isTall);
}
