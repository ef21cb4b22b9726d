import { listed } from "../vcd/select.js";
import { times } from "../vcd/time.js";
import type { Judge } from "./judge.js";
import type { Pass, Setting } from "./pass.js";
import { CycleWalk } from "./walks.js";

export interface Remarks {
  readonly problems: string[];
  readonly notes: string[];
}

/** Says where a pass that has been run falls short of a whole comparison. */
export function addCoverage(pass: Pass, judge: Judge, setting: Setting, { problems, notes }: Remarks): void {
  const { timeline, span } = setting;
  const { walk } = pass;
  const [expected, actual] = [pass.expected.ending, pass.actual.ending];
  if (walk.wasStopped || !expected || !actual) {
    notes.push("There may be more mismatches: the comparison stopped early.");
    return;
  }
  const [expectedEnd, actualEnd] = [
    times(expected.time, pass.expected.scale),
    times(actual.time, pass.actual.scale),
  ];
  for (const [side, { cutOff, lacksNewline }] of Object.entries({ expected, actual })) {
    const sign =
      cutOff ?? (lacksNewline && expectedEnd !== actualEnd ? "its last line has no end" : undefined);
    if (sign !== undefined) problems.push(`The ${side} file is cut off: ${sign}.`);
  }
  if (walk instanceof CycleWalk) {
    if (walk.actual.edges < walk.cycles)
      problems.push(
        `The actual run is shorter: it has ${walk.actual.edges} of the ${walk.cycles} expected cycles.`,
      );
    for (const [side, { lostAt }] of Object.entries({ expected: walk.expected, actual: walk.actual })) {
      if (lostAt !== undefined)
        problems.push(
          `The ${side} clock is unknown at ${timeline.readable(lostAt)}, so its cycles cannot be counted.`,
        );
    }
  } else {
    const end = span.end < expectedEnd ? span.end : expectedEnd;
    const [wanted, reached] = [timeline.readable(end), timeline.readable(actualEnd)];
    if (actualEnd < end)
      problems.push(`The actual run is shorter: it ends at ${reached}, and the expected one at ${wanted}.`);
    else if (actualEnd > end && end === expectedEnd)
      notes.push(`The actual run goes on to ${reached}. Nothing after ${wanted} is compared.`);
  }
  if (span.end !== Infinity && span.end > expectedEnd)
    problems.push(
      `The expected run ends at ${timeline.readable(expectedEnd)}, before the end that was asked for.`,
    );

  if (judge.compared > 0) {
    const idle = pass.checker.checks.flatMap(({ labels }, check) => (judge.wasChecked[check] ? [] : labels));
    if (idle.length > 0) notes.push(`The expected file never gives a value to check for ${listed(idle, 5)}.`);
  } else if (pass.checker.checks.length === 0)
    problems.push("Nothing was compared: there is no signal to compare.");
  else if (span.start > expectedEnd)
    problems.push(
      `Nothing was compared: the expected run ends at ${timeline.readable(expectedEnd)}, before the start.`,
    );
  else if (walk instanceof CycleWalk && walk.cycles === 0)
    problems.push("Nothing was compared: the clock has no edge.");
  else problems.push("Nothing was compared: the expected file has no value but x while both runs last.");
}
