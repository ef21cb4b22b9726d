import { parseDuration, toNanoseconds } from "../../plan/duration.js";
import { toRecord, toWords, type Value, type ValueRecord } from "../../plan/value.js";
import type { Pace } from "../../waveform/index.js";
import { invalidCall } from "../outcome.js";
import type { Interface } from "../simulation/simulation.js";

/** Times count ticks of the design's coarsest time unit. */
export interface Clocking {
  /** The clock whose period is a step. */
  readonly main: string | undefined;
  /** Clocks that run by themselves, each with half its period. */
  readonly running: ReadonlyMap<string, number>;
  /** Clocks that a scenario gives as levels. */
  readonly drawn: readonly string[];
  readonly pace: Pace | undefined;
  readonly step: number;
}

/** So that the design's `#` delays settle within a step. */
const SHORTEST_STEP = 10_000;
const MAX_RATIO = 50_000;

export function readClocking(args: ValueRecord): Clocking {
  const [main] = toWords(args["clock"] ?? null);
  const period = nanosecondsOf(args["period"] ?? null, "The period");
  const others = Object.entries(toRecord(args["clocks"]));
  if (others.some(([name]) => name === main)) throw invalidCall(`${main} is in both "clock" and "clocks".`);
  const periods = others.flatMap(([name, value]) => {
    const own = nanosecondsOf(value, `The period of ${name}`);
    return own === undefined ? [] : [[name, own] as const];
  });
  const drawn = others.flatMap(([name, value]) => (value === null ? name : []));
  const pace = period ?? (main === undefined ? "row" : undefined);
  if (periods.length === 0) return { main, running: new Map(), drawn, pace, step: SHORTEST_STEP };
  if (period === undefined) {
    throw invalidCall(
      `A clock in "clocks" has a period, so a step needs one too. Set "period", as in period = 10ns.`,
    );
  }

  const unit = periods.reduce((common, [, own]) => greatestCommonDivisor(common, own), period);
  const units = [period, ...periods.map(([, own]) => own)].map((each) => each / unit);
  if (Math.max(...units) > MAX_RATIO)
    throw invalidCall("The clocks' periods have too little in common. Round them.");
  // A multiple of 20 puts every edge on an even tick. Inputs change and outputs are read on odd ones.
  const ticks = 20 * Math.ceil(SHORTEST_STEP / 20 / Math.min(...units));
  const running = new Map(periods.map(([name, own]) => [name, ((own / unit) * ticks) / 2]));
  return { main, running, drawn, pace, step: (period / unit) * ticks };
}

export function allClocks({ main, running, drawn }: Clocking): string[] {
  return [...(main === undefined ? [] : [main]), ...running.keys(), ...drawn];
}

function nanosecondsOf(value: Value, what: string): number | undefined {
  const [text] = toWords(value);
  if (text === undefined) return undefined;
  const nanoseconds = toNanoseconds(parseDuration(text) ?? 0);
  if (nanoseconds === 0) throw invalidCall(`${what} must be at least 1ns.`);
  return nanoseconds;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** Gives each clock the spelling of its port. Refuses one that the design does not have, and the lack of one that it needs. */
export function bindClocks(
  clocking: Clocking,
  { ports, hasEdges }: Pick<Interface, "ports" | "hasEdges">,
  top: string,
): Clocking {
  const candidates = ports
    .filter(({ direction, width }) => direction === "input" && width === 1)
    .map(({ name }) => name);
  const likely = candidates.find((name) => /cl(?:oc)?k/i.test(name));
  const advice = likely === undefined ? `Set "clock" to its clock input.` : `Set clock = "${likely}".`;
  if (hasEdges && allClocks(clocking).length === 0) {
    throw invalidCall(`${top} has clocked logic, but no clock is given. ${advice}`);
  }
  const portOf = (clock: string): string => {
    const name = spellingOf(clock, candidates);
    if (name !== undefined) return name;
    const help = clock === clocking.main ? advice : `Mend "clocks".`;
    throw invalidCall(`The clock ${JSON.stringify(clock)} is not a one-bit input of ${top}. ${help}`);
  };
  return {
    ...clocking,
    main: clocking.main === undefined ? undefined : portOf(clocking.main),
    running: new Map([...clocking.running].map(([name, half]) => [portOf(name), half])),
    drawn: clocking.drawn.map(portOf),
  };
}

/** Letter case matters only where two names differ by it alone. */
export function spellingOf(name: string, names: readonly string[]): string | undefined {
  const alike = names.filter((each) => each.toLowerCase() === name.toLowerCase());
  return names.includes(name) ? name : alike.length === 1 ? alike[0] : undefined;
}
