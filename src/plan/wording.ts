export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, "")}…` : text;
}

/** A Markdown list's item. Its further lines are indented, so that none can pass for a heading. */
export function listItem(text: string): string {
  return `- ${text.trim().replace(/\r\n?|\n/g, "\n    ")}`;
}
