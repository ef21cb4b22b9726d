/** HTML, SVG and XML in which a value is text unless it is markup already. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** XML has no way to write most of these, and the others could redraw what a person reads. */
const UNSHOWABLE = /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}]/gu;

export function visible(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSHOWABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** A template's own line breaks go, with their indentation. Attributes must stand in double quotes. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  const pieces = parts.map((part, index) => part.replace(/\n\s*/g, "") + textOf(values[index]));
  return new Markup(pieces.join(""));
}

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === undefined || content === false) return "";
  if (typeof content === "object") return content.map(textOf).join("");
  return visible(String(content)).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
