/** Edits that add to a block, a record or a list, in the layout that it has. */
import type { SourceFile, Span } from "../../compiler/source.js";

export interface Insertion {
  readonly span: Span;
  readonly text: string;
}

/** `inner` lies between braces. The members go first, where no comment or comma is in their way. */
export function addMembers(inner: Span, members: readonly string[]): Insertion {
  const { file, start, end } = inner;
  const text = file.text.slice(start, end);
  const firstLineEnd = text.search(/[\r\n]/);
  if (firstLineEnd < 0 && text.trim() === "") return { span: inner, text: ` ${members.join(", ")} ` };
  if (!/^\s*(?:\/\/.*)?$/.test(text.slice(0, firstLineEnd < 0 ? undefined : firstLineEnd)))
    return { span: file.span(start, start), text: ` ${members.join(", ")},` };
  const lineEnd = text.startsWith("\r\n", firstLineEnd) ? "\r\n" : "\n";
  const indent = /[\r\n]([ \t]*)\S/.exec(text)?.[1] ?? `${indentAt(file, start)}  `;
  const at = start + firstLineEnd;
  return { span: file.span(at, at), text: members.map((member) => lineEnd + indent + member).join("") };
}

export function addElements(list: Span, last: Span | undefined, elements: readonly string[]): Insertion {
  const { file } = list;
  if (!last) return { span: file.span(list.start + 1, list.start + 1), text: elements.join(", ") };
  // An element's span leaves out its parentheses.
  const at = last.end + (/^(?:\s*\))*/.exec(file.text.slice(last.end, list.end))?.[0].length ?? 0);
  return { span: file.span(at, at), text: elements.map((element) => `, ${element}`).join("") };
}

function indentAt(file: SourceFile, offset: number): string {
  return /^[ \t]*/.exec(file.lineText(file.position(offset).line))?.[0] ?? "";
}
