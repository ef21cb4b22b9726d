import { marginOf, scanString } from "../syntax/strings.js";

/** The lines of a token. Those of a `"""` string get `indent` as their margin, which is no part of its value. */
export function reindent(text: string, indent: string): string[] {
  const [opening = "", ...lines] = text.split(/\r\n?|\n/);
  if (lines.length === 0) return [opening];
  const hasTallHole = scanString(text, 0).holes.some(({ start, end }) =>
    /[\r\n]/.test(text.slice(start, end)),
  );
  if (hasTallHole) return [opening, ...lines];
  const closesAlone = lines.at(-1)?.trimStart() === '"""';
  const content = closesAlone ? lines.slice(0, -1) : lines;
  const margin = marginOf(content);
  const moved = content.map((line) => (line.length > margin ? indent + line.slice(margin) : ""));
  return [opening, ...moved, ...(closesAlone ? [`${indent}"""`] : [])];
}
