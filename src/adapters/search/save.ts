/** What a search found, as a scenario for a person to review. */
import { writeFileSync } from "node:fs";
import path from "node:path";
import type { AdapterHost } from "../../plan/adapter.js";
import { writeTable, writeWaveDrom } from "../../waveform/convert/write-steps.js";
import type { Requirement, Track } from "../../waveform/scenario.js";
import { changesOf, lengthOf, type Probe, type Rig, type Stimulus, type Stretch, type Value } from "./rig.js";

export interface Column {
  readonly probe: Probe;
  /** Nothing is checked while the value is `undefined`. */
  readonly changes: readonly { readonly step: number; readonly value: Value | undefined }[];
}

/** The outputs as the design gives them, as far as it runs. */
export async function recordOutputs(
  rig: Rig,
  stimulus: Stimulus,
): Promise<{ columns: Column[]; steps: number }> {
  const stretches: Stretch[] = [];
  await rig.watch(rig.outputs).play(stimulus, (stretch) => void stretches.push(stretch));
  const columns = rig.outputs.map((probe, index) => ({
    probe,
    changes: stretches
      .filter(({ values }, at) => at === 0 || !Object.is(values[index], stretches[at - 1]?.values[index]))
      .map(({ from, values }) => ({ step: from, value: values[index] })),
  }));
  return { columns, steps: stretches.at(-1)?.to ?? 0 };
}

/** `name` has no ending. Gives the file's path from the project's root. */
export function saveScenario(
  { root, workDir }: AdapterHost,
  name: string,
  rig: Rig,
  scenario: { readonly title: Requirement; readonly stimulus: Stimulus; readonly outputs: readonly Column[] },
): string {
  const { title, stimulus, outputs } = scenario;
  const place = { line: 1, column: 1 };
  const lastStep = lengthOf(stimulus) - 1;
  const inputs = rig.inputs.map(({ probe }, index) => ({ probe, changes: changesOf(stimulus, index) }));
  const tracks = [...inputs, ...outputs].map(({ probe, changes }): Track => ({
    ...place,
    name: probe.heading ?? probe.name,
    cells: changes
      .filter(({ step }) => step <= lastStep)
      .map(({ step, value }) => ({ ...place, step, text: value === undefined ? "-" : probe.write(value) })),
  }));
  const { fallingClock, timeOf } = rig;
  const whole = { requirement: title, tracks, lastStep, start: place, timeOf };
  const clock =
    fallingClock !== undefined &&
    ({ ...place, name: fallingClock, cells: [], clockEdge: "falling" } as const);
  const file = path.join(workDir, name + (clock ? ".json5" : ".csv"));
  writeFileSync(
    file,
    [
      ...(clock ? writeWaveDrom({ ...whole, tracks: [clock, ...tracks] }) : writeTable(whole, ",", false)),
    ].join(""),
  );
  return path.relative(root, file);
}
