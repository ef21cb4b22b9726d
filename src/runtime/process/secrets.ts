import { own } from "../../plan/value.js";
import { WorkProblem } from "../problem.js";

export const MASK = "***";
const SHORTEST_PART = 6;
export const SECRET_PREFIX = "TRELLIS_SECRET_";

export function secretVariable(name: string): string {
  return SECRET_PREFIX + name.replace(/\W/g, "_").toUpperCase();
}

/** The values of a run's secrets, and the means to keep them out of all that is stored or shown. */
export class Secrets {
  private readonly fragments: readonly string[];

  /** `--param` beats the environment, which beats a value in the source. */
  constructor(
    private readonly given: Readonly<Record<string, string>> = {},
    private readonly inSource: Readonly<Record<string, string>> = {},
  ) {
    const inEnvironment = Object.keys(process.env).flatMap((name) =>
      name.startsWith(SECRET_PREFIX) ? (process.env[name] ?? []) : [],
    );
    // Output is handled by lines, so each line of a secret is masked on its own.
    this.fragments = [...Object.values(given), ...inEnvironment, ...Object.values(inSource)]
      .flatMap((value) => value.split(/\r?\n/).map((line) => line.trim()))
      .filter((line) => line !== "")
      .sort((a, b) => b.length - a.length);
  }

  /** CI systems set an absent secret to the empty text, so an empty variable counts as none. */
  find(name: string): string | undefined {
    return own(this.given, name) ?? (process.env[secretVariable(name)] || own(this.inSource, name));
  }

  value(name: string): string {
    const value = this.find(name);
    if (value !== undefined) return value;
    throw new WorkProblem(
      "invalid",
      `the secret \`${name}\` has no value; set ${secretVariable(name)} or pass --param ${name}=VALUE`,
    );
  }

  areIn(content: Buffer): boolean {
    return this.fragments.some((fragment) => content.includes(fragment));
  }

  mask(text: string): string {
    const masked = this.fragments.reduce((rest, fragment) => rest.replaceAll(fragment, MASK), text);
    if (this.fragments.length === 0) return masked;
    const parts = masked.split(/(?=\.{3}|…)/);
    return parts.map((part, index) => (index < parts.length - 1 ? this.maskEnd(part) : part)).join("");
  }

  /** A message that quotes a long text cuts it short, perhaps in the middle of a secret. */
  private maskEnd(text: string): string {
    for (const fragment of this.fragments) {
      for (let length = Math.min(fragment.length, text.length); length >= SHORTEST_PART; length--)
        if (text.endsWith(fragment.slice(0, length))) return text.slice(0, -length) + MASK;
    }
    return text;
  }
}
