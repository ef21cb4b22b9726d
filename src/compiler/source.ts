export interface Position {
  /** From 1. */
  readonly line: number;
  /** From 1, in UTF-16 code units. */
  readonly column: number;
}

export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export class SourceFile {
  private lineStarts?: number[];

  constructor(
    readonly path: string,
    readonly text: string,
    readonly isStdlib = false,
  ) {}

  span(start: number, end: number): Span {
    return { file: this, start, end };
  }

  position(offset: number): Position {
    const starts = this.starts();
    let low = 0;
    for (let high = starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  }

  offset({ line, column }: Position): number {
    const start = this.starts()[line - 1];
    return start === undefined ? this.text.length : start + Math.min(column - 1, this.lineText(line).length);
  }

  lineText(line: number): string {
    const starts = this.starts();
    return this.text.slice(starts[line - 1], starts[line]).replace(/[\r\n]+$/, "");
  }

  private starts(): number[] {
    this.lineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    return this.lineStarts;
  }
}

export function joinSpans(first: Span, last: Span): Span {
  return { file: first.file, start: first.start, end: last.end };
}

/** Both ends count, as a cursor at the end of a word is on it. */
export function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}

export function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}
