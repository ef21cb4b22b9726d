import { uniformBigInt } from "pure-rand/distribution/uniformBigInt";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** The same seed gives the same choices on every machine. */
export class Random {
  private readonly generator;

  constructor(seed: number) {
    this.generator = xoroshiro128plus(seed);
    // The first values of near seeds are alike.
    this.generator.jump();
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return uniformInt(this.generator, low, high);
  }

  betweenWide(low: bigint, high: bigint): bigint {
    return uniformBigInt(this.generator, low, high);
  }

  chance(percent: number): boolean {
    return this.between(0, 99) < percent;
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items.length > 0 ? items[this.between(0, items.length - 1)] : undefined;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const ranked = items.map((item) => ({ item, rank: this.generator.next() }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }
}
