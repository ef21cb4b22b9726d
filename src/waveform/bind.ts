import { closest, distance } from "fastest-levenshtein";
import {
  attempt,
  type Cell,
  type Edge,
  quoted,
  refuse,
  remembering,
  type Requirement,
  type Result,
  type Scenario,
  type Track,
} from "./scenario.js";
import { type Level, parseLevel } from "./value.js";

export interface Port {
  readonly name: string;
  readonly direction: "input" | "output";
  readonly width: number;
}

export interface Change {
  readonly step: number;
  readonly level: Level;
  readonly cell: Cell;
}

export interface Signal {
  readonly port: Port;
  readonly changes: readonly Change[];
}

/** Every input has a number from step 0 on, and at least one value of an output is expected. */
export interface BoundScenario {
  readonly requirement?: Requirement;
  readonly inputs: readonly Signal[];
  readonly outputs: readonly Signal[];
  readonly lastStep: number;
  readonly clockEdge: Edge;
  readonly timeOf?: Scenario["timeOf"];
}

const COMMENT_NAME = /^(?:comment|note|remark|desc(?:ription)?|explanation|req(?:uirement)?|label|why)s?$/i;

/** Lets the ports decide what is driven and what is checked. The simulator drives `clock`. */
export function bindScenario(
  scenario: Scenario,
  ports: readonly Port[],
  clock?: string,
): Result<BoundScenario> {
  return attempt(() => {
    const tracks = new Map<Port, Track>();
    for (const track of scenario.tracks) {
      const port = findPort(track, ports);
      if (tracks.has(port)) refuse(track, `${port.name} is repeated. Give each signal once.`);
      tracks.set(port, track);
    }
    let clockEdge: Edge = "rising";
    const signals: Signal[] = [];
    for (const [port, track] of tracks) {
      if (port.name === clock) clockEdge = edgeOfClock(track, clock);
      else signals.push(bindTrack(track, port));
    }
    const undriven = ports.find(
      (port) => port.direction === "input" && port.name !== clock && !tracks.has(port),
    );
    if (undriven)
      refuse(scenario.start, `Nothing drives the input ${undriven.name}. Add it to the scenario.`);

    const outputs = signals.filter(({ port }) => port.direction === "output");
    if (!outputs.some(({ changes }) => changes.some(({ level }) => level !== "x"))) {
      refuse(scenario.start, "This scenario compares nothing. Give a value for at least one output.");
    }
    const inputs = signals.filter(({ port }) => port.direction === "input");
    const { requirement, lastStep, timeOf } = scenario;
    return { requirement, inputs, outputs, lastStep, clockEdge, timeOf };
  });
}

function portNamed(name: string, track: Track, ports: readonly Port[]): Port | undefined {
  const exact = ports.find((port) => port.name === name);
  if (exact) return exact;
  const alike = ports.filter((port) => port.name.toLowerCase() === name.toLowerCase());
  if (alike.length > 1) {
    refuse(track, `${quoted(name)} could be ${alike.map((port) => port.name).join(" or ")}. Match its case.`);
  }
  return alike[0];
}

function findPort(track: Track, ports: readonly Port[]): Port {
  const port = portNamed(track.name, track, ports);
  if (port) return port;

  const [, name, high, low = high] = /^([^\s[]+) ?\[(\d+)(?::(\d+))?\]$/.exec(track.name) ?? [];
  const bus = name === undefined ? undefined : portNamed(name, track, ports);
  if (bus) {
    if (Math.abs(Number(high) - Number(low)) + 1 === bus.width) return bus;
    refuse(
      track,
      `${quoted(track.name)} is not the whole of ${bus.name}, which has ${bus.width} bits. Give it as one value.`,
    );
  }
  const names = ports.map((candidate) => candidate.name);
  const nearest = names.length > 0 && track.name.length < 200 ? closest(track.name, names) : undefined;
  const advice =
    nearest !== undefined && distance(nearest, track.name) <= Math.min(2, nearest.length - 1)
      ? `Did you mean ${nearest}?`
      : `Its ports are ${names.slice(0, 20).join(", ")}${names.length > 20 ? ", ..." : "."}`;
  return refuse(track, `${quoted(track.name)} is not a port of the design. ${advice}${commentHint(track)}`);
}

/** Passing over a column with such a name would also pass over a misspelt signal, and drop its checks. */
export function commentHint({ name }: Track): string {
  return COMMENT_NAME.test(name) ? ` A table's column of comments is named "# ${name}".` : "";
}

function edgeOfClock(track: Track, clock: string): Edge {
  const given = track.cells.find(({ text }) => !/^[x-]$/i.test(text));
  if (given) {
    refuse(given, `${clock} is the clock and ticks once in every step. Leave it out, or draw it as "p...".`);
  }
  return track.clockEdge ?? "rising";
}

function bindTrack(track: Track, port: Port): Signal {
  if (track.clockEdge) refuse(track, `${port.name} is drawn as a clock, but it is not the workflow's clock.`);
  const read = remembering((cell) => parseLevel(cell, port.name, port.width));
  const changes = track.cells.map((cell) => ({ step: cell.step, level: read(cell), cell }));
  if (port.direction === "output") return { port, changes };

  const open = changes.find(({ level }) => typeof level !== "bigint")?.cell;
  if (open) refuse(open, `${port.name} is an input, so it needs a number, not ${quoted(open.text)}.`);
  const first = changes[0];
  if (first?.step !== 0) {
    refuse(
      first?.cell ?? track,
      `Nothing drives the input ${port.name} in cycle 0. Cycles count from 0, and every input needs a value there.`,
    );
  }
  return { port, changes };
}
