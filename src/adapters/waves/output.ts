import { closeSync, openSync, writeFileSync } from "node:fs";

const CHUNK_LENGTH = 1 << 18;

/** A new file that takes text in small pieces. */
export class TextFile {
  private readonly descriptor: number;
  private chunk = "";

  constructor(path: string) {
    this.descriptor = openSync(path, "wx");
  }

  readonly write = (text: string): void => {
    if ((this.chunk += text).length < CHUNK_LENGTH) return;
    writeFileSync(this.descriptor, this.chunk);
    this.chunk = "";
  };

  close(): void {
    try {
      writeFileSync(this.descriptor, this.chunk);
    } finally {
      closeSync(this.descriptor);
    }
  }
}

export function writeText(path: string, pieces: Iterable<string>): void {
  const file = new TextFile(path);
  try {
    for (const piece of pieces) file.write(piece);
  } finally {
    file.close();
  }
}
