/** Words are plain strings, in which these two characters stand for what cannot be known. */

/** Any text: the value of a variable, or what a program prints. */
export const UNKNOWN = "\0";
/** As a path's last name: some of the files that the folder holds today. */
export const SOME = "\uffff";

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN) && !text.includes(SOME);
}

/** For a message: on one line, and short. */
export function shown(text: string): string {
  const line = text.slice(0, 400).replaceAll(UNKNOWN, "…").replaceAll(SOME, "…").replace(/\s+/g, " ").trim();
  return `\`${line.length > 120 ? `${line.slice(0, 119)}…` : line}\``;
}

export function splitWords(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== "");
}

/** Whether a list of words, written with one space between them, has this word. */
export function isListed(list: string, word: string): boolean {
  return !word.includes(" ") && ` ${list} `.includes(` ${word} `);
}

/** A table's own entry, so that a program named `constructor` has none. */
export function entryOf<Value>(table: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Only `*` is special, and it matches any characters. */
export function fits(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return pattern === text;
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop() ?? "";
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    position = text.indexOf(piece, position);
    if (position < 0) return false;
    position += piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
