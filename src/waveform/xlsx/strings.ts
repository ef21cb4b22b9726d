import type { Package } from "./package.js";

/** Gathers a string from its runs of rich text, without the reading aids of Japanese. */
export class RichText {
  private gathered = "";
  private isInText = false;
  private isInAid = false;

  mark(name: string, isOpen: boolean): void {
    if (name === "t") this.isInText = isOpen;
    else if (name === "rPh") this.isInAid = isOpen;
  }

  add(text: string): void {
    if (this.isInText && !this.isInAid) this.gathered += text;
  }

  take(): string {
    const text = unescaped(this.gathered);
    this.gathered = "";
    return text;
  }
}

/** `_x000D_` stands for a character that XML cannot hold. */
export function unescaped(text: string): string {
  return text
    .replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");
}

export function readSharedStrings(files: Package, path: string): string[] {
  const strings: string[] = [];
  const rich = new RichText();
  files.read(path, {
    open: (name) => rich.mark(name, true),
    text: (text) => rich.add(text),
    close: (name) => (name === "si" ? void strings.push(rich.take()) : rich.mark(name, false)),
  });
  return strings;
}
