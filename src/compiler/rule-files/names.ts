/** Words that cannot start a reference. */
const UNUSABLE = new Set(["if", "true", "false", "none", "std"]);
const MAX_LENGTH = 60;

/** The nearest name that the language takes. `fallback` leads a text that cannot start one. */
export function identifier(text: string, fallback: string): string {
  const word = Array.from(text.normalize("NFC").replace(/[^\p{ID_Continue}-]+/gu, "_"))
    .slice(0, MAX_LENGTH)
    .join("")
    .replace(/-{2,}/g, "-")
    .replace(/^[-_]+|[-_]+$/g, "");
  if (word === "") return fallback;
  return /^\p{ID_Start}/u.test(word) && !UNUSABLE.has(word) ? word : `${fallback}_${word}`;
}

/** Hands out names that differ from one another. */
export class Names {
  private readonly taken: Set<string>;

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(taken);
  }

  take(text: string, fallback: string): string {
    const wanted = identifier(text, fallback);
    let name = wanted;
    for (let suffix = 2; this.taken.has(name); suffix++) name = `${wanted}_${suffix}`;
    this.taken.add(name);
    return name;
  }
}
