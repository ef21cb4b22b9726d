/** The words of one property, read from the left. */
import { type Cell, quoted, refuse } from "../../waveform/index.js";

const SYMBOL = String.raw`<=|>=|<>|!=|==|&&|\|\||[(),<>=!&|]`;
const WORD = new RegExp(String.raw`${SYMBOL}|'[^']*'|(?:\[[^\]]*\]|[^\s(),<>=!&|])+`, "g");
const IS_SYMBOL = new RegExp(`^(?:${SYMBOL})$`);

export class Words {
  private readonly words: Cell[];
  private position = 0;

  /** Reads `text` from the offset `start`. A full stop may end it. */
  constructor(
    private readonly text: string,
    start: number,
  ) {
    const rule = text.slice(start).replace(/\.\s*$/, "");
    this.words = [...rule.matchAll(WORD)].map(({ 0: word, index }) => cellAt(word, start + index));
  }

  /** At the end, an empty word. */
  get next(): Cell {
    return this.words[this.position] ?? cellAt("", this.text.trimEnd().length);
  }

  get rest(): string {
    return this.text.slice(this.next.column - 1);
  }

  /** Takes the first of these phrases that comes next, in any letter case. */
  take<Phrase extends string>(...phrases: readonly Phrase[]): Phrase | undefined {
    for (const phrase of phrases) {
      const parts = phrase.split(" ");
      if (!parts.every((part, index) => this.words[this.position + index]?.text.toLowerCase() === part))
        continue;
      this.position += parts.length;
      return phrase;
    }
    return undefined;
  }

  /** `wanted` names it for a message. */
  word(wanted: string): Cell {
    const word = this.next;
    if (word.text === "" || IS_SYMBOL.test(word.text)) this.expected(wanted);
    this.position++;
    return word;
  }

  expected(wanted: string): never {
    const { text } = this.next;
    return refuse(
      this.next,
      `Expected ${wanted}, but ${text === "" ? "it ends here" : `found ${quoted(text)}`}.`,
    );
  }

  /** What has been taken since this word was next. */
  since({ column }: Cell): string {
    const last = this.words[this.position - 1];
    return last ? this.text.slice(column - 1, last.column - 1 + last.text.length) : "";
  }
}

function cellAt(text: string, offset: number): Cell {
  return { text, step: 0, line: 1, column: offset + 1 };
}
