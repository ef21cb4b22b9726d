import { beginsWell, cutAt, lengthOf, type Rig, type Segment, type Stimulus, type Value } from "./rig.js";

/** The step at which these inputs show what is looked for, if they do. */
export type Shows = (stimulus: Stimulus) => Promise<number | undefined>;

const MOST_TRIES = 1000;

/** Fewer changes, fewer steps and plainer values that still show it, ending at that step. */
export async function shrink(
  rig: Rig,
  found: Stimulus,
  step: number,
  shows: Shows,
  mostTries = MOST_TRIES,
): Promise<Stimulus> {
  let best = merged(cutAt(found, step + 1));
  const tried = new Set<string>();
  let spent = 0;
  const accepts = async (proposal: Stimulus): Promise<boolean> => {
    const candidate = merged(proposal);
    if (tried.size >= mostTries || spent > rig.stepBudget || !beginsWell(rig, candidate)) return false;
    if (tried.size === tried.add(spelt(candidate)).size) return false;
    spent += lengthOf(candidate);
    const at = await shows(candidate);
    if (at !== undefined) best = merged(cutAt(candidate, at + 1));
    return at !== undefined;
  };
  const withValue = (input: number, value: Value, isMeant: (index: number) => boolean): Stimulus =>
    best.map((segment, index) =>
      isMeant(index) ? { ...segment, values: segment.values.with(input, value) } : segment,
    );

  async function dropSegments(): Promise<void> {
    for (let size = best.length >> 1; size > 0; size >>= 1)
      for (let at = 0; at < best.length;) if (!(await accepts(best.toSpliced(at, size)))) at += size;
  }
  async function calmInputs(): Promise<void> {
    for (const [input, { idle }] of rig.inputs.entries()) {
      const valueAt = (at: number): Value => best[at]?.values[input] ?? idle;
      if (best.every((_, at) => Object.is(valueAt(at), idle))) continue;
      if (await accepts(withValue(input, idle, () => true))) continue;
      for (let at = 0; at < best.length; at++)
        if (!Object.is(valueAt(at), idle)) await accepts(withValue(input, idle, (index) => index === at));
    }
  }
  /** The time goes to the last segment, since a timer may need all of it. */
  async function shortenSegments(): Promise<void> {
    for (let at = 0; at < best.length - 1; at++) {
      for (let cut = (best[at]?.length ?? 1) - 1; cut > 0;) {
        const segment = best[at];
        if (!segment || at === best.length - 1) break;
        const shorter = best.with(at, { ...segment, length: segment.length - cut });
        if (segment.length <= cut || !(await accepts(cutAt(shorter, lengthOf(best))))) cut >>= 1;
      }
    }
  }

  for (let before = ""; before !== spelt(best);) {
    before = spelt(best);
    await dropSegments();
    await calmInputs();
    await shortenSegments();
  }
  return best;
}

function spelt(stimulus: Stimulus): string {
  return stimulus.map(({ length, values }) => [length, ...values].join()).join(";");
}

function merged(stimulus: Stimulus): Stimulus {
  const kept: Segment[] = [];
  for (const segment of stimulus) {
    const last = kept.at(-1);
    if (last?.values.every((value, index) => Object.is(value, segment.values[index])))
      kept[kept.length - 1] = { ...last, length: last.length + segment.length };
    else kept.push(segment);
  }
  return kept;
}
