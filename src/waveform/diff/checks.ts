import { Slots } from "../vcd/records.js";
import type { Variable } from "../vcd/variable.js";
import type { Counterpart } from "./buses.js";

/** One expected slot, and where its value is in the actual file. */
export interface Check {
  /** Aliases on both sides need only one check. */
  readonly labels: string[];
  readonly expected: number;
  /** A slot, or a slot and a bit for each expected bit, lowest first. */
  readonly actual: number | readonly (readonly [slot: number, bit: number])[];
}

export class CheckList {
  readonly expectedSlots = new Slots();
  readonly actualSlots = new Slots();
  private readonly byKey = new Map<string, Check>();

  get checks(): Check[] {
    return [...this.byKey.values()];
  }

  add(label: string, variable: Variable, counterpart: Counterpart): void {
    const expected = this.expectedSlots.of(variable);
    const actual =
      "code" in counterpart
        ? this.actualSlots.of(counterpart)
        : counterpart.map(({ variable: part, bit }) => [this.actualSlots.of(part), bit] as const);
    const key = `${expected} ${String(actual)}`;
    const check = this.byKey.get(key) ?? { labels: [], expected, actual };
    if (check.labels.at(-1) !== label) check.labels.push(label);
    this.byKey.set(key, check);
  }
}
