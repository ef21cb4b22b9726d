/** A saved violation must expect something. One early value is the likeliest to stay right once the design is mended. */
import { cutAt, lengthOf, type Probe, type Rig, type Stimulus } from "../search/rig.js";
import { type Column, recordOutputs } from "../search/save.js";
import type { Shows } from "../search/shrink.js";

/** The same violation, put off if no output is known before it. */
export async function withCalmStart(rig: Rig, stimulus: Stimulus, shows: Shows): Promise<Stimulus> {
  const hasCalm = async (candidate: Stimulus): Promise<boolean> =>
    (await firstValues(rig, candidate)).some(
      ({ changes }) => (changes[0]?.step ?? 0) < lengthOf(candidate) - 1,
    );
  if (await hasCalm(stimulus)) return stimulus;
  const reset = cutAt(stimulus, rig.reset?.steps ?? 0);
  const idle = rig.inputs.map((input) => input.idle);
  const starts = [
    ...[1, 3].map((length) => [...reset, { length, values: idle }]),
    rig.scenarios[0]?.start ?? [],
  ];
  for (const start of starts) {
    const step = await shows([...start, ...stimulus]);
    const candidate = cutAt([...start, ...stimulus], (step ?? 0) + 1);
    if (step !== undefined && (await hasCalm(candidate))) return candidate;
  }
  return stimulus;
}

/** Before the violation if it can be, and of an output that the property does not name. */
export async function leastExpected(
  rig: Rig,
  stimulus: Stimulus,
  named: readonly (Probe | undefined)[],
): Promise<Column[]> {
  const last = lengthOf(stimulus) - 1;
  const rank = ({ probe, changes: [first] }: Column): number =>
    Number(first?.step === last) * 4 +
    Number(named.some((each) => each?.key === probe.key)) * 2 +
    Number(Boolean(first?.value));
  const known = (await firstValues(rig, stimulus)).sort((a, b) => rank(a) - rank(b));
  // Where nothing is ever known, any value shows that.
  return [...known, ...rig.outputs.map((probe) => ({ probe, changes: [{ step: last, value: 0n }] }))].slice(
    0,
    1,
  );
}

async function firstValues(rig: Rig, stimulus: Stimulus): Promise<Column[]> {
  return (await recordOutputs(rig, stimulus)).columns.flatMap(({ probe, changes }) => {
    const first = changes.find(({ value }) => value !== undefined);
    return first ? { probe, changes: [first, { step: first.step + 1, value: undefined }] } : [];
  });
}
