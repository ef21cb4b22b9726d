/** What the scenario and bench checks leave for the report. */
import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Case, Finding } from "../plan/adapter.js";
import { record, type Recording, type RecordingSource } from "../waveform/recording.js";
import { isError } from "./outcome.js";
import { requirementIdsOf, type Titled } from "./scenario-files.js";

export class CaseList {
  readonly cases: Case[] = [];

  constructor(private readonly workDir: string) {}

  addScenario(scenario: Titled, findings: readonly Finding[], recording: Recording): void {
    const { file: name, requirement } = scenario;
    const described = {
      name,
      title: requirement?.text || undefined,
      requirements: requirementIdsOf(scenario),
    };
    this.add(described, findings, recording);
  }

  add(described: Omit<Case, "passed" | "waves">, findings: readonly Finding[], recording?: Recording): void {
    const waves = `waves-${this.cases.length + 1}.json`;
    if (recording) writeFileSync(path.join(this.workDir, waves), JSON.stringify(recording));
    this.cases.push({ ...described, passed: !findings.some(isError), waves: recording && waves });
  }
}

export interface ScenarioRun extends Pick<RecordingSource, "axis" | "signals" | "unknown" | "notes"> {
  /** How many steps were run. */
  readonly reached: number;
  readonly findings: readonly Finding[];
}

/** Keeps the start, and the steps around the first mismatch or else where the run ended. */
export function recordScenario(
  { lastStep, timeOf }: Titled & { readonly lastStep: number },
  { reached, findings, notes, ...lanes }: ScenarioRun,
): Recording {
  const mismatch = findings.find((finding) => finding.mismatch)?.mismatch;
  const step = Number(mismatch?.time ?? Math.max(Math.min(reached - 1, lastStep), 0));
  const { noun } = lanes.axis;
  const cutShort = reached > 0 ? `after ${noun} ${reached - 1}` : "at all";
  return record({
    ...lanes,
    steps: Math.max(lastStep, step) + 1,
    focus: step,
    difference: mismatch && {
      signal: mismatch.signal,
      step,
      when: `${noun} ${step}${timeOf ? ` (${timeOf(step)})` : ""}`,
      expected: mismatch.expected,
      actual: mismatch.actual,
    },
    notes: reached > lastStep ? notes : [...notes, `No output was recorded ${cutShort}.`],
  });
}
