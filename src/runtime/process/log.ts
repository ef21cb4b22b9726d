import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDiskFull } from "../problem.js";
import { CappedText } from "./capped-text.js";
import type { Secrets } from "./secrets.js";

/** The output of one check or action, masked and capped. Its start reaches the disk as it comes. */
export class Log {
  private readonly text = new CappedText();
  private exists = false;

  constructor(
    private readonly root: string,
    private readonly path: string,
    private readonly secrets: Secrets,
  ) {}

  write(lines: string): void {
    this.store(this.text.append(this.secrets.mask(lines)));
  }

  lastLines(count: number): string {
    const lines = this.text.toString().trimEnd().split("\n").slice(-count);
    return lines.map((line) => (line.length > 500 ? `${line.slice(0, 500)}…` : line)).join("\n");
  }

  /** Gives its path from the root, if anything was written. */
  close(): string | undefined {
    this.store(this.text.rest());
    return this.exists ? this.path : undefined;
  }

  private store(text: string): void {
    if (text === "") return;
    const file = join(this.root, this.path);
    try {
      if (!this.exists) mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, text);
      this.exists = true;
    } catch (error) {
      // A board must not be left half flashed for want of room for its log.
      if (!isDiskFull(error)) throw error;
    }
  }
}
