/** Things of the base and of today, which are taken away in pairs as they are found to be one. */
export class Pairing<T> {
  readonly lost: Set<T>;
  readonly gained: Set<T>;

  constructor(before: Iterable<T>, after: Iterable<T>) {
    this.lost = new Set(before);
    this.gained = new Set(after);
  }

  /** Pairs those with one key, in order. */
  byKey(keyOf: (each: T) => unknown, fits: (old: T, now: T) => boolean = () => true): [T, T][] {
    const groups = new Map<string, Set<T>>();
    for (const now of this.gained) {
      const key = JSON.stringify(keyOf(now));
      groups.set(key, (groups.get(key) ?? new Set<T>()).add(now));
    }
    const pairs: [T, T][] = [];
    for (const old of this.lost) {
      const group = groups.get(JSON.stringify(keyOf(old)));
      for (const now of group ?? []) {
        if (!fits(old, now)) continue;
        group?.delete(now);
        this.lost.delete(old);
        this.gained.delete(now);
        pairs.push([old, now]);
        break;
      }
    }
    return pairs;
  }
}
