/** Sorts a sound file's tokens into brackets and their items, each with the comments before it. */
import { endOf, type TokenStream } from "../syntax/lexer.js";
import { scanString } from "../syntax/strings.js";
import * as t from "../syntax/tokens.js";
import type { Layout } from "../syntax/value-grammar.js";

/** What stands between two tokens, a line at a time: a comment, or nothing. Commas are left out. */
export type Gap = readonly string[];

/** A token, or a whole string. */
export interface Atom {
  readonly gap: Gap;
  readonly text: string;
}

/** A file, a block's body, a record or a list. `text` opens it. */
export interface Group extends Atom {
  readonly items: readonly Item[];
  readonly closer: Atom;
}

/** A member, a field or an element. */
export type Item = readonly [Atom, ...Atom[]];

export function isGroup(atom: Atom): atom is Group {
  return "items" in atom;
}

export function groupTokens({ file, tokens }: TokenStream, { itemStarts, listStarts }: Layout): Group {
  let [next, position] = [0, 0];

  const gapUpTo = (offset: number): Gap =>
    file.text
      .slice(position, offset)
      .split(/\r\n?|\n/)
      .map((line) => /\/\/.*/s.exec(line)?.[0].trimEnd() ?? "");

  const group = (opener: Atom): Group => {
    const items: [Atom, ...Atom[]][] = [];
    let openIndexes = 0;
    for (let token = tokens[next]; token; token = tokens[next]) {
      const { tokenType, startOffset } = token;
      next++;
      if (tokenType === t.Comma) continue;
      const gap = gapUpTo(startOffset);
      position = tokenType === t.StringStart ? scanString(file.text, startOffset).end : endOf(token);
      while ((tokens[next]?.startOffset ?? Infinity) < position) next++;
      const atom = { gap, text: file.text.slice(startOffset, position) };
      const opens = tokenType === t.OpenBrace || listStarts.has(token);
      if (tokenType === t.OpenBracket && !opens) openIndexes++;
      if (tokenType === t.CloseBrace || (tokenType === t.CloseBracket && openIndexes-- === 0))
        return { ...opener, items, closer: atom };
      const part = opens ? group(atom) : atom;
      if (itemStarts.has(token)) items.push([part]);
      else items.at(-1)?.push(part);
    }
    return { ...opener, items, closer: { gap: gapUpTo(file.text.length), text: "" } };
  };

  return group({ gap: [], text: "" });
}
