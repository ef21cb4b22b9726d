/** Plants faults in a program, one at a time, and runs the scenarios against each. */
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import {
  type Design,
  type Fault,
  findFaults,
  type Instruments,
  type Point,
  ScanFault,
  type Simulation,
} from "../../softplc/index.js";
import { breathe } from "../breathe.js";
import { minScoreOf, noBaseline, sampleOf, score, type Trials } from "../faults/score.js";
import { outcomeOf } from "../outcome.js";
import { seedOf } from "../search/settings.js";
import { matches } from "./compare.js";
import { simulationOf } from "./embedded.js";
import { placeOf } from "./program.js";
import { loadRigs } from "./rig.js";
import type { Case } from "./suite.js";
import { Survivors } from "./survivors.js";

const MAX_QUOTED = 60;

export function injectFaults(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const minScore = minScoreOf(args);
    const [rig, widest = rig] = await loadRigs(args, host);
    const { design, suite } = rig;
    // The shortest are the cheapest to fail.
    const cases = suite.cases.toSorted((a, b) => a.stimulus.scans - b.stimulus.scans);
    const covered = await measureCoverage(design, cases, host.signal);

    const all = findFaults(
      design,
      rig.reach,
      rig.shown.map(({ place }) => place),
    );
    // With no outputs, any variable may be what the program is for.
    const candidates = all.filter(({ isInert }) => !isInert || suite.outputs.length === 0);
    const planted = sampleOf(candidates, args);
    const uncaught: Fault[] = [];
    for (const fault of planted) if (await survives(design, cases, fault, host.signal)) uncaught.push(fault);

    const describe = ({ extent, change }: Fault): string =>
      `\`${excerpt(design.texts.inOneLine(extent))}\` ${change}`;
    const { exposedBy, inert, exposed } = await new Survivors(widest, host, describe).examine(
      uncaught,
      seedOf(args),
    );
    const survivors = uncaught
      .filter((fault) => !inert.has(fault))
      .map((fault) => ({
        ...placeOf(fault.span),
        text: describe(fault),
        exposedBy: exposedBy.get(fault),
        isElusive: !exposed.has(fault),
      }));
    const leftOut = inert.size + all.length - candidates.length;
    return score(
      {
        ...covered,
        caught: planted.length - uncaught.length,
        survivors,
        inert: leftOut,
        offered: planted.length < candidates.length ? candidates.length : undefined,
      },
      minScore,
    );
  });
}

/** The model keeps no brackets, so one at either end of an expression is put back. */
function excerpt(written: string): string {
  let [depth, lowest] = [0, 0];
  for (const bracket of written.replace(/'[^']*'|"[^"]*"/g, "").match(/[()]/g) ?? [])
    lowest = Math.min(lowest, (depth += bracket === "(" ? 1 : -1));
  const text = "(".repeat(-lowest) + written.replace(/;$/, "") + ")".repeat(depth - lowest);
  return text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED - 3)}...` : text;
}

async function passes(
  design: Design,
  trial: Case,
  instruments: Instruments,
  signal: AbortSignal,
): Promise<Simulation | undefined> {
  const watched = trial.scenario.checked.map((column) => column.signal);
  const simulation = simulationOf(design, { driven: trial.driven, watched }, undefined, instruments);
  try {
    return (await matches(trial.scenario, simulation.run(trial.stimulus), trial.slack, signal))
      ? simulation
      : undefined;
  } catch (error) {
    if (error instanceof ScanFault) return undefined;
    throw error;
  }
}

async function survives(
  design: Design,
  cases: readonly Case[],
  { swap }: Fault,
  signal: AbortSignal,
): Promise<boolean> {
  await breathe(signal);
  for (const trial of cases) if (!(await passes(design, trial, { swap }, signal))) return false;
  return true;
}

async function measureCoverage(
  design: Design,
  cases: readonly Case[],
  signal: AbortSignal,
): Promise<Pick<Trials, "coverage" | "warnings">> {
  let points: (Point & { isReached: boolean })[] = [];
  for (const trial of cases) {
    const { file } = trial.scenario;
    const simulation = await passes(design, trial, { marksPoints: true }, signal);
    if (!simulation)
      throw noBaseline("This scenario fails on the embedded simulator with no fault planted.", { file });
    const earlier = points;
    points = simulation.coverage.map((point, index) => ({
      ...point,
      isReached: point.isReached || earlier[index]?.isReached === true,
    }));
  }
  const measure = (wanted: Point["kind"]): { reached: number; of: number } => {
    const own = points.filter(({ kind }) => kind === wanted);
    return { reached: own.filter(({ isReached }) => isReached).length, of: own.length };
  };
  const warnings = points
    .filter(({ kind, isReached }) => kind === "branch" && !isReached)
    .map(({ name, span }): Finding => ({
      severity: "warning",
      rule: "not-covered",
      message: `No scenario takes ${name}.`,
      ...placeOf(span),
    }));
  return { coverage: { statement: measure("statement"), branch: measure("branch") }, warnings };
}
