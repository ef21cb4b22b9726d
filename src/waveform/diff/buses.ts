import { isRealOrText, type Range, type Variable } from "../vcd/variable.js";

/** One bit of an actual variable, counted from its last digit. */
export interface Bit {
  readonly variable: Variable;
  readonly bit: number;
}

/** What an expected variable is compared with: a variable, or a bit for each of its bits, lowest first. */
export type Counterpart = Variable | readonly Bit[];

export type BusPairing =
  | { readonly counterparts: readonly Counterpart[] }
  /** The width that the actual signal has instead, if that is the fault. */
  | { readonly counterparts?: undefined; readonly width?: number };

function rangeOf({ range, width }: Variable): Range {
  return range ?? { left: width - 1, right: 0 };
}

/** The index of each bit, lowest bit first. */
function indexesOf(variable: Variable): number[] {
  const { left, right } = rangeOf(variable);
  return Array.from({ length: variable.width }, (_, bit) => (left >= right ? right + bit : right - bit));
}

function spanOf(variable: Variable): string {
  const { left, right } = rangeOf(variable);
  return isRealOrText(variable) ? "" : `${Math.min(left, right)}:${Math.max(left, right)}`;
}

function bySpan(variables: readonly Variable[]): Map<string, Variable[]> {
  const spans = new Map<string, Variable[]>();
  for (const variable of variables) {
    const repeats = spans.get(spanOf(variable)) ?? [];
    if (!repeats.some(({ code }) => code === variable.code)) repeats.push(variable);
    spans.set(spanOf(variable), repeats);
  }
  return spans;
}

/** Pairs the variables of one name in the expected file with those of that name in the actual one. */
export class Bus {
  private readonly expected: Map<string, Variable[]>;
  private readonly actual: Map<string, Variable[]>;
  private bits: Map<number, Bit[]> | undefined;

  constructor(expected: readonly Variable[], actual: readonly Variable[]) {
    this.expected = bySpan(expected);
    this.actual = bySpan(actual);
  }

  pair(variable: Variable): BusPairing {
    const alike = this.actual.get(spanOf(variable)) ?? this.wholeFor(variable);
    if (alike) {
      // A name that is declared twice pairs in order. Where that cannot be, it must match them all.
      const repeats = this.expected.get(spanOf(variable)) ?? [];
      const own = alike[repeats.findIndex(({ code }) => code === variable.code)];
      return { counterparts: own && repeats.length === alike.length ? [own] : alike };
    }
    const bits = (this.bits ??= this.actualBits());
    const isWhole = this.expected.size === 1 && (variable.width > 1 || !variable.range);
    if (isWhole && bits.size !== variable.width) return { width: bits.size };
    const indexes = variable.range ? indexesOf(variable) : [...bits.keys()].sort((a, b) => a - b);
    const found = indexes.map((index) => bits.get(index) ?? []);
    if (found.length !== variable.width || found.some((each) => each.length === 0)) return {};
    const layers = found.reduce((most, each) => Math.max(most, each.length), 0);
    return {
      counterparts: Array.from({ length: layers }, (_, layer) =>
        found.flatMap((each) => each[layer] ?? each[0] ?? []),
      ),
    };
  }

  /** Where one side states no range, the two are the same signal if they can be. */
  private wholeFor(variable: Variable): Variable[] | undefined {
    const [only, ...others] = this.actual.values();
    const other = only?.[0];
    if (!other || others.length > 0 || this.expected.size > 1) return undefined;
    if (isRealOrText(variable) || isRealOrText(other)) return only;
    return other.width === variable.width && !(other.range && variable.range) ? only : undefined;
  }

  private actualBits(): Map<number, Bit[]> {
    const bits = new Map<number, Bit[]>();
    for (const variable of [...this.actual.values()].flat()) {
      if (isRealOrText(variable)) continue;
      for (const [bit, index] of indexesOf(variable).entries())
        bits.set(index, [...(bits.get(index) ?? []), { variable, bit }]);
    }
    return bits;
  }
}
