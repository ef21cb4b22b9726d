import { createInterface } from "node:readline";
import { err } from "./print/output.js";

/** Only a clear yes agrees: the end of input and Ctrl-C do not. */
export async function ask(question: string, signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.once("close", () => resolve(undefined)).question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  if (answer === undefined) err.write("");
  return /^y(?:es)?$/i.test(answer?.trim() ?? "");
}
