/** What the RTL and the PLC checks share about scenarios: loading them, and the words for a result. */
import { createReadStream } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import type { Finding } from "../plan/adapter.js";
import { counted } from "../plan/counted.js";
import {
  cellName,
  describeRequirement,
  type Difference,
  idsOf,
  isOwnerFile,
  isSpreadsheetFile,
  namingCell,
  MAX_FILE_BYTES,
  type Pace,
  readScenarioFile,
  type Result,
  type Scenario,
} from "../waveform/index.js";
import { Halt, invalidCall } from "./outcome.js";

export interface Titled extends Pick<Scenario, "requirement" | "timeOf"> {
  readonly file: string;
}

const MAX_UNCHECKED_NAMES = 5;

/** One byte past the limit is enough to refuse a file of any size. */
export function readUpTo(limit: number, root: string, file: string): Promise<Buffer> {
  return buffer(createReadStream(path.resolve(root, file), { end: limit }));
}

/** Halts with the fault of every invalid scenario, so that one run shows them all. */
export async function loadScenarios<Bound>(
  root: string,
  files: readonly string[],
  pace: Pace | undefined,
  bind: (scenario: Scenario) => Result<Bound>,
  /** Where a scenario may be a VCD, the signals to take from it. */
  dumped?: { readonly ports: readonly string[]; readonly clock: string | undefined },
): Promise<(Bound & { file: string })[]> {
  const scenarios: (Bound & { file: string })[] = [];
  const problems: Finding[] = [];
  for (const file of new Set(files)) {
    const bytes = await readUpTo(MAX_FILE_BYTES, root, file);
    if (isOwnerFile(file, bytes)) continue;
    const read =
      dumped && /\.vcd$/i.test(file)
        ? (await import("../waveform/convert/vcd-scenario.js")).readVcdScenario(bytes, { ...dumped, pace })
        : await readScenarioFile(file, bytes, pace);
    const bound = read.ok ? bind(read.value) : read;
    if (bound.ok) scenarios.push({ ...bound.value, file });
    else
      problems.push({
        severity: "error",
        rule: "invalid-scenario",
        file,
        ...namingCell(file, bound.problem),
      });
  }
  if (problems.length > 0) throw new Halt("invalid", counted(problems.length, "invalid scenario"), problems);
  if (scenarios.length === 0) throw invalidCall("There are no scenarios, so nothing would be compared.");
  return scenarios;
}

export function describeComparison(
  scenarios: number,
  compared: number,
  unchecked: readonly string[],
): string {
  const names =
    unchecked.length > MAX_UNCHECKED_NAMES ? counted(unchecked.length, "output") : unchecked.join(", ");
  return `${counted(scenarios, "scenario")}, ${counted(compared, "value")} compared${names && ` (never checked: ${names})`}`;
}

export function requirementOf({ requirement }: Titled): string | undefined {
  return requirement?.id ?? requirement?.text;
}

export function requirementIdsOf({ requirement }: Titled): string[] {
  return idsOf(requirement);
}

/** As in "in scan 155 (at 3.1s)". */
export function describeStep({ timeOf }: Titled, noun: string, step: number): string {
  return `in ${noun} ${step}${timeOf ? ` (at ${timeOf(step)})` : ""}`;
}

/** `allowance` follows the word "expected". */
export function mismatchFinding(
  scenario: Titled,
  difference: Difference,
  noun: string,
  allowance = "",
): Finding {
  const { signal, step, expected, actual, place } = difference;
  const title = scenario.requirement ? describeRequirement(scenario.requirement).replace(/:$/, "") : "";
  const cell = isSpreadsheetFile(scenario.file) ? ` by cell ${cellName(place)}` : "";
  return {
    severity: "error",
    rule: "mismatch",
    message: `${signal} is ${actual} ${describeStep(scenario, noun, step)}, but ${expected} is expected${allowance}${cell}${title && ` (${title})`}`,
    file: scenario.file,
    ...place,
    requirement: requirementOf(scenario),
    mismatch: { signal, time: String(step), expected, actual },
  };
}
