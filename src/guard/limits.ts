export const LIMITS = {
  /** Characters in a command. */
  length: 1_000_000,
  /** Blocks, substitutions, wrappers and scripts inside each other. */
  nesting: 64,
  /** Commands and words, once loops and braces are expanded. */
  steps: 50_000,
  /** Characters in all the words, once variables are expanded. */
  characters: 8_000_000,
  /** A longer `for` list or `{1..n}` counts as one unknown value. */
  items: 500,
  /** Names listed from the disk for one call. The others count as unknown. */
  names: 10_000,
  /** Symbolic links in one path, as in Linux. */
  links: 40,
  /** Characters in a path, as in Linux. */
  path: 4096,
} as const;

export class PastLimit extends Error {
  constructor(limit: keyof typeof LIMITS, what: string) {
    super(`more than ${LIMITS[limit].toLocaleString("en-US")} ${what}`);
  }
}

/** What one call may still use. */
export class Budget {
  private steps = 0;
  private characters = 0;
  private depth = 0;

  spend(steps: number, characters = 0): void {
    if ((this.steps += steps) > LIMITS.steps) throw new PastLimit("steps", "commands and words");
    if ((this.characters += characters) > LIMITS.characters)
      throw new PastLimit("characters", "characters once it is expanded");
  }

  nested<Result>(work: () => Result): Result {
    this.spend(1);
    if (++this.depth > LIMITS.nesting) throw new PastLimit("nesting", "levels of nesting");
    const result = work();
    this.depth--;
    return result;
  }
}
