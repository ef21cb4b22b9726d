/** A mark that starts with this sets the count of the rest of it back to zero. */
export const RESET = "-";

/** How often each thing has been done in a task or a session. */
export class Repeats {
  private readonly counts = new Map<string, number>();

  add(marks: readonly string[]): void {
    for (const mark of marks) {
      if (mark.startsWith(RESET)) this.counts.delete(mark.slice(RESET.length));
      else this.counts.set(mark, this.countOf(mark) + 1);
    }
  }

  countOf(mark: string): number {
    return this.counts.get(mark) ?? 0;
  }
}

/** Marks are stored, and a command or a tool's input may be long or hold a secret. This is FNV-1a, twice. */
export function fingerprint(text: string): string {
  let [low, high] = [0x811c9dc5, text.length];
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ (low >>> 15), 0x01000193);
  }
  return `${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}
