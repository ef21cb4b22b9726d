import { relative, resolve } from "node:path";
import picocolors from "picocolors";

export type Style = ReturnType<typeof picocolors.createColors>;

export interface Output {
  readonly isTerminal: boolean;
  readonly style: Style;
  /** Ends the text with a new line. */
  write(text: string): void;
}

function outputTo(stream: NodeJS.WriteStream): Output {
  const isTerminal = stream.isTTY && process.env["TERM"] !== "dumb";
  const { NO_COLOR, FORCE_COLOR = "0" } = process.env;
  return {
    isTerminal,
    style: picocolors.createColors(!NO_COLOR && (isTerminal || FORCE_COLOR !== "0")),
    write: (text) => void stream.write(`${text}\n`),
  };
}

export const out = outputTo(process.stdout);
export const err = outputTo(process.stderr);

export const isUnderGithub = process.env["GITHUB_ACTIONS"] === "true";

/** GitHub's runner takes `##[name` for a command anywhere in a line, and `::` at its start. */
const OLD_COMMAND = /##\[(?=[a-z][\w-]*[\] ])/gi;

export function printJson(data: unknown): void {
  const text = JSON.stringify(data, null, 2);
  out.write(isUnderGithub ? text.replace(OLD_COMMAND, "##\\u005b") : text);
}

/** Shows control and direction characters as escapes, so that no file or tool can redraw what a person reads. */
export function printable(text: string): string {
  const inert = isUnderGithub
    ? text.replace(OLD_COMMAND, "##\\u{5b}").replace(/^([^\S\n]*)::/gm, "$1\\u{3a}:")
    : text;
  return inert.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
    return `\\u{${character.charCodeAt(0).toString(16)}}`;
  });
}

/** Under a gutter, no line of a tool's output can pass for one of Trellis's, or for a CI system's command. */
export function quoted(text: string, indent: string, style: Style): string {
  return printable(text)
    .split("\n")
    .map((line) => `${indent}${style.dim("│")} ${line}`.trimEnd())
    .join("\n");
}

export function oneLine(text: string): string {
  return printable(text).replaceAll("\n", "\\n");
}

/** A project's path as the user can open it from the current folder. */
export function shownPath(root: string, path: string): string {
  const absolute = resolve(root, path);
  const fromHere = relative(".", absolute);
  return oneLine(fromHere.length < absolute.length ? fromHere : absolute);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first lines, and then one that says how many more there are. */
export function firstOf(lines: readonly string[], limit: number, hint = ""): string[] {
  const hidden = lines.length - limit;
  return hidden > 0 ? [...lines.slice(0, limit), `and ${hidden} more${hint}`] : [...lines];
}

/** As in `2026-03-01 14:05:09`, on this machine's clock. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace("T", " ");
}
