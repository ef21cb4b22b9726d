/** Makes up inputs. Most runs branch off an earlier one, near a step at which something new happened. */
import { Random } from "./random.js";
import {
  beginsWell,
  cutAt,
  type Input,
  lengthOf,
  type Probe,
  type Rig,
  type Segment,
  type Stimulus,
  type Value,
  type Visit,
} from "./rig.js";

/** Values and waits that matter to the caller, such as those that a property names. */
export interface Hints {
  readonly waits: readonly number[];
  /** By the key of a probe. */
  readonly values: ReadonlyMap<string, readonly Value[]>;
}

interface Branching {
  readonly stimulus: Stimulus;
  readonly step: number;
}

const MOST_VALUES_NOTED = 64;
const MOST_PATTERNS_NOTED = 1000;
/** No wait takes more of the budget than this share. */
const LONGEST_WAIT = 1 / 8;
const LONGEST_RUN = 9_000_000;
/** For the waits that are longer: so many runs each, and this many budgets for all. */
const LONG = { runs: 6, budgets: 3 };

export class Explorer {
  /** What `observe` expects at the end of each stretch's values. */
  readonly observed: readonly Probe[];
  /** Once `withLongRuns` has ended, the shortest wait that was too long for it. */
  shortestUntried: number | undefined;
  private readonly random: Random;
  private readonly given: Branching[] = [];
  private readonly found: Branching[] = [];
  private readonly waits: readonly number[];
  /** In rising order. With a stimulus, a step of a scenario. */
  private readonly far: { readonly step: number; readonly stimulus?: Stimulus }[];
  private readonly seen: Set<Value | undefined>[];
  private readonly patterns = new Set<string>();

  constructor(
    private readonly rig: Rig,
    seed: number,
    private readonly hints: Hints = { waits: [], values: new Map() },
  ) {
    this.random = new Random(seed);
    this.observed = [...rig.outputs, ...rig.landmarks];
    this.seen = this.observed.map(() => new Set());
    const longest = Math.min(rig.stepBudget * LONGEST_WAIT, LONGEST_RUN / 2);
    const waits = [...new Set([...rig.waits, ...hints.waits])].filter((wait) => wait > 1);
    this.waits = waits.filter((wait) => wait <= longest);
    this.far = waits.filter((wait) => wait > longest).map((step) => ({ step }));
    for (const { start } of rig.scenarios.filter((each) => beginsWell(rig, each.start))) {
      let step = 0;
      for (const { length } of start) {
        if ((step += length) <= longest) this.given.push({ stimulus: start, step });
        else if (length > longest / 2) this.far.push({ stimulus: start, step });
      }
    }
    this.far.sort((a, b) => a.step - b.step);
  }

  /** At most so many, and fewer once the rig's budget is spent. */
  *stimuli(most: number): Generator<Stimulus> {
    for (let [runs, steps] = [0, 0]; runs < most && steps < this.rig.stepBudget; runs++) {
      const stimulus = capped(this.extend(this.beginning()));
      steps += lengthOf(stimulus);
      yield stimulus;
    }
  }

  /** Those, and then a few that sit out each long wait, and change much after it. */
  *withLongRuns(most: number): Generator<Stimulus> {
    yield* this.stimuli(most);
    let left = LONG.budgets * this.rig.stepBudget;
    const untried = new Set(this.far);
    for (let round = 0; round < LONG.runs; round++) {
      for (const far of this.far) {
        if (far.step > Math.min(left, LONGEST_RUN)) break;
        const start = far.stimulus ? cutAt(far.stimulus, far.step) : this.holding(far.step, round);
        const stimulus = capped(this.extend(this.extend(this.extend(start))));
        left -= lengthOf(stimulus);
        untried.delete(far);
        yield stimulus;
      }
    }
    this.shortestUntried = [...untried][0]?.step;
  }

  /** Holds inputs that have made something happen, or any. */
  private holding(wait: number, round: number): Segment[] {
    const { stimulus, step } = this.random.pick(round % 2 === 0 ? this.found : []) ?? {};
    const start = stimulus && step ? cutAt(stimulus, step) : this.extend(this.beginning());
    const values = this.rig.inputs.map(({ isRare, idle }, index) =>
      isRare ? idle : (start.at(-1)?.values[index] ?? idle),
    );
    return [...start, { values, length: wait + 3 }];
  }

  /** Notes each step of a run that shows a new value, or a new change of the one-bit outputs. */
  observe(stimulus: Stimulus): Visit {
    const { observed, seen, patterns } = this;
    let previous = "";
    return ({ from, values }) => {
      const offset = values.length - observed.length;
      let [isNew, pattern] = [false, ""];
      for (const [index, known] of seen.entries()) {
        const value = values[offset + index];
        if (observed[index]?.isBit) pattern += value ? "1" : "0";
        if (known.size >= MOST_VALUES_NOTED || known.has(value)) continue;
        known.add(value);
        isNew = true;
      }
      if (pattern !== previous && patterns.size < MOST_PATTERNS_NOTED && !patterns.has(previous + pattern)) {
        patterns.add(previous + pattern);
        isNew = true;
      }
      previous = pattern;
      if (isNew && from <= this.rig.stepBudget * LONGEST_WAIT) this.found.push({ stimulus, step: from + 1 });
    };
  }

  private beginning(): Segment[] {
    const { random, rig, found } = this;
    // The latest finds lie deepest.
    const sources = [this.given, found, found.slice(-8), []];
    const branching = random.pick(random.pick(sources) ?? []);
    if (branching) {
      const offset = random.chance(50) ? 0 : random.between(-3, 3);
      return cutAt(branching.stimulus, Math.max(branching.step + offset, rig.reset?.steps ?? 1));
    }
    const isBusy = random.chance(50);
    const values = rig.inputs.map(
      (input, index) => rig.reset?.levels.get(index) ?? (isBusy ? this.valueFor(input) : input.idle),
    );
    return [{ length: rig.reset?.steps ?? 1, values }];
  }

  /** Each run leaves some inputs alone, or else a stop button would end all that takes time. */
  private extend(stimulus: Segment[]): Segment[] {
    const { random, rig } = this;
    const share = random.pick([25, 50, 100]) ?? 100;
    const all = [...rig.inputs.entries()];
    const chosen = all.filter(([, { isRare }]) => random.chance(isRare ? 25 : share));
    const active = chosen.length > 0 ? chosen : all;
    const patience = random.pick([5, 30, 60]) ?? 0;
    for (let left = random.between(1, rig.mostSegments); left > 0; left--) {
      const [last, beforeLast] = [stimulus.at(-1), stimulus.at(-2)];
      const endsPulse = beforeLast && random.chance(30);
      const held = (endsPulse ? beforeLast : last)?.values;
      const values = rig.inputs.map(({ isRare, idle }, index) => (isRare ? idle : (held?.[index] ?? idle)));
      const changed = endsPulse ? [] : random.chance(70) ? [random.pick(active)] : active;
      for (const [index, input] of changed.filter((entry) => entry !== undefined)) {
        if (input.isRare && !random.chance(20)) continue;
        const value = this.valueFor(input);
        values[index] = value === values[index] ? this.valueFor(input) : value;
      }
      stimulus.push({ values, length: random.chance(patience) ? this.wait() : this.moment() });
    }
    stimulus.push({ values: stimulus.at(-1)?.values ?? [], length: this.wait() });
    return stimulus;
  }

  private valueFor(input: Input): Value {
    const hinted = this.random.chance(30) ? this.hints.values.get(input.probe.key) : undefined;
    return input.pick(this.random, this.random.pick(hinted ?? []));
  }

  private moment(): number {
    return this.random.chance(60) ? 1 : this.random.between(2, 4);
  }

  private wait(): number {
    const { random } = this;
    const wait = (random.chance(85) && random.pick(this.waits)) || 40;
    if (random.chance(25)) return random.between(1, wait);
    const second = random.chance(25) ? (random.pick(this.waits) ?? 0) : 0;
    return Math.max(1, wait + second + random.between(-1, 3));
  }
}

function capped(stimulus: Stimulus): Stimulus {
  return cutAt(stimulus, Math.min(lengthOf(stimulus), LONGEST_RUN));
}
