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
import { entryAt } from "./steps.js";
import { type Level, parseLevel } from "./value.js";

export interface Port {
  readonly name: string;
  readonly direction: "input" | "output" | "inout";
  readonly width: number;
  /** The least and the greatest value, where its type has fewer values than its bits. */
  readonly range?: readonly [number, number];
  /** Missing where the simulator does not tell. */
  readonly isSigned?: boolean;
  /** The declared indices of its first and last bit, if they are known. */
  readonly indices?: readonly [number, number];
  /** Set for the input through which a scenario drives an `inout` port. It may be `z`, and is until it is given. */
  readonly drives?: Port;
}

/** An `inout` port is checked under its own name, and driven as `name.in`. */
export function withDrivenSides(ports: readonly Port[]): Port[] {
  return ports.flatMap((port): Port[] =>
    port.direction === "inout"
      ? [
          {
            name: `${port.name}.in`,
            direction: "input",
            width: port.width,
            isSigned: port.isSigned,
            drives: port,
          },
          port,
        ]
      : [port],
  );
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

/** Every plain input has a number from step 0 on, and at least one value of an output is expected. */
export interface BoundScenario {
  readonly requirement?: Requirement;
  readonly inputs: readonly Signal[];
  readonly outputs: readonly Signal[];
  readonly lastStep: number;
  readonly clockEdge: Edge;
  readonly timeOf?: Scenario["timeOf"];
}

const COMMENT_NAME = /^(?:comment|note|remark|desc(?:ription)?|explanation|req(?:uirement)?|label|why)s?$/i;

/** Lets the ports decide what is driven and what is checked. The simulator drives `clock` and `otherClocks`. */
export function bindScenario(
  scenario: Scenario,
  ports: readonly Port[],
  clock?: string,
  otherClocks: readonly string[] = [],
): Result<BoundScenario> {
  return attempt(() => {
    const tracks = new Map<Port, Track>();
    for (const track of scenario.tracks) {
      const port = portFor(track, ports);
      if (tracks.has(port)) refuse(track, `${port.name} is repeated. Give each signal once.`);
      tracks.set(port, track);
    }
    let clockEdge: Edge = "rising";
    const signals: Signal[] = [];
    for (const [port, track] of tracks) {
      if (port.name === clock) clockEdge = edgeOfClock(track, clock);
      else if (otherClocks.includes(port.name))
        refuse(track, `${port.name} runs at its period in "clocks". Leave it out.`);
      else signals.push(bindTrack(track, port));
    }
    const runs = (name: string): boolean => name === clock || otherClocks.includes(name);
    const undriven = ports.find(
      (port) => port.direction === "input" && !port.drives && !runs(port.name) && !tracks.has(port),
    );
    if (undriven)
      refuse(scenario.start, `Nothing drives the input ${undriven.name}. Add it to the scenario.`);

    const outputs = signals.filter(({ port }) => port.direction !== "input");
    const inputs = signals.filter(({ port }) => port.direction === "input");
    if (!outputs.some((output) => checksDesign(output, inputs))) {
      refuse(scenario.start, "This scenario compares nothing. Give a value for at least one output.");
    }
    const { requirement, lastStep, timeOf } = scenario;
    return { requirement, inputs, outputs, lastStep, clockEdge, timeOf };
  });
}

/** A pin that the scenario itself drives shows only what it was given. */
function checksDesign({ port, changes }: Signal, inputs: readonly Signal[]): boolean {
  const driven = inputs.find((input) => input.port.drives === port)?.changes ?? [];
  const isChecked = ({ step }: Change): boolean =>
    (entryAt(changes, step)?.level ?? "x") !== "x" && typeof entryAt(driven, step)?.level !== "bigint";
  return changes.some(isChecked) || driven.some(isChecked);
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

export function portFor(track: Track, ports: readonly Port[]): Port {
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
  if (track.clockEdge)
    refuse(
      track,
      `${port.name} is drawn as a clock, but it is not the workflow's clock. Draw another clock as 0 and 1, or give its period in "clocks".`,
    );
  const read = remembering((cell) => parseLevel(cell, port.name, port.width));
  const changes = track.cells.map((cell) => ({ step: cell.step, level: read(cell), cell }));
  if (port.direction !== "input") return { port, changes };

  const open = changes.find(({ level }) => level === "x" || (level === "z" && !port.drives))?.cell;
  const wanted = port.drives ? "a number or z" : "a number";
  if (open) refuse(open, `${port.name} is an input, so it needs ${wanted}, not ${quoted(open.text)}.`);
  const first = changes[0];
  if (first?.step !== 0 && !port.drives) {
    refuse(
      first?.cell ?? track,
      `Nothing drives the input ${port.name} in cycle 0. Cycles count from 0, and every input needs a value there.`,
    );
  }
  return { port, changes };
}
