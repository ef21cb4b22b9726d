/** How often each thing has been done in a task or a session. */
export class Repeats {
  private readonly counts = new Map<string, number>();

  add(marks: readonly string[]): void {
    for (const mark of marks) this.counts.set(mark, (this.counts.get(mark) ?? 0) + 1);
  }
}
