import { own } from "../../plan/value.js";
import { WorkProblem } from "../problem.js";

export const MASK = "***";

export function secretVariable(name: string): string {
  return `TRELLIS_SECRET_${name.replace(/\W/g, "_").toUpperCase()}`;
}

/** The values of a run's secrets, and the means to keep them out of all that is stored or shown. */
export class Secrets {
  private readonly fragments: readonly string[];

  constructor(private readonly values: Readonly<Record<string, string>>) {
    // Output is handled by lines, so each line of a secret is masked on its own.
    this.fragments = Object.values(values)
      .flatMap((value) => value.split(/\r?\n/).map((line) => line.trim()))
      .filter((line) => line !== "")
      .sort((a, b) => b.length - a.length);
  }

  value(name: string): string {
    const value = own(this.values, name);
    if (value !== undefined) return value;
    throw new WorkProblem(
      "invalid",
      `the secret \`${name}\` has no value; set ${secretVariable(name)} or pass --param ${name}=VALUE`,
    );
  }

  mask(text: string): string {
    return this.fragments.reduce((masked, fragment) => masked.replaceAll(fragment, MASK), text);
  }
}
