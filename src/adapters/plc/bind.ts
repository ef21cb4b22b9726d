/** Ties a scenario's columns to a design's variables. The design decides what is driven and what is checked. */
import {
  isOf,
  positionOf,
  UnknownSignal,
  type Scalar,
  type Signal,
  type Signals,
  type Stimulus,
} from "../../softplc/index.js";
import {
  attempt,
  commentHint,
  quoted,
  refuse,
  refuseDate,
  remembering,
  type Cell,
  type Result,
  type Scenario,
  type Track,
} from "../../waveform/index.js";
import { isBand, isUnchecked, readBand, type Band } from "./expectation.js";
import { readValue } from "./values.js";

export interface Driven {
  readonly signal: Signal;
  readonly changes: readonly { readonly step: number; readonly value: Scalar }[];
}

export interface Expectation {
  readonly step: number;
  /** Missing where nothing is checked. */
  readonly band?: Band;
  readonly cell: Cell;
}

export interface Checked {
  readonly signal: Signal;
  /** From step 0, and no two in a row alike. */
  readonly expectations: readonly Expectation[];
}

export interface BoundScenario extends Omit<Scenario, "tracks"> {
  readonly driven: readonly Driven[];
  readonly checked: readonly Checked[];
}

/** A column named `setpoint :=` drives a variable that is no input. */
const FORCED = /\s*:=$/;

export function bindColumns(
  { tracks, ...scenario }: Scenario,
  signals: Signals,
  analog: number,
): Result<BoundScenario> {
  return attempt(() => {
    const driven: Driven[] = [];
    const checked: Checked[] = [];
    const columns = new Map<string, Track>();
    for (const track of tracks) {
      if (track.clockEdge)
        refuse(
          track,
          `${quoted(track.name)} is drawn as a clock, but a step is one scan. Leave it out, or draw its 0s and 1s.`,
        );
      const signal = findSignal(track, signals);
      refuseDoubtfulCells(track, signal);
      claim(signal, track, columns);
      if (signal.isInput || FORCED.test(track.name)) driven.push(bindDriven(track, signal));
      else checked.push({ signal, expectations: bindChecked(track, signal, analog) });
    }
    return { ...scenario, driven, checked };
  });
}

export function isCompared({ expectations }: Checked): boolean {
  return expectations.some(({ band }) => band);
}

export function bindScenario(scenario: Scenario, signals: Signals, analog: number): Result<BoundScenario> {
  const bound = bindColumns(scenario, signals, analog);
  if (!bound.ok || bound.value.checked.some(isCompared)) return bound;
  return attempt(() =>
    refuse(scenario.start, "This scenario compares nothing. Give a value for at least one output."),
  );
}

function findSignal(track: Track, signals: Signals): Signal {
  try {
    return signals.find(track.name.replace(FORCED, ""));
  } catch (error) {
    if (error instanceof UnknownSignal) refuse(track, error.message + commentHint(track));
    throw error;
  }
}

function refuseDoubtfulCells({ cells }: Track, { type }: Signal): void {
  const garbled = cells.find(({ text }) => text.includes("\ufffd"));
  if (garbled) refuse(garbled, "This is not UTF-8 text. Save the file as UTF-8, or write +- for a margin.");
  if (!isOf(type, "date", "tod", "dt")) cells.forEach(refuseDate);
  const hasX = positionOf(type, "X") >= 0;
  const letter = hasX ? cells.find(({ text }) => text.toUpperCase() === "X") : undefined;
  if (letter)
    refuse(letter, `${quoted(letter.text)} could be a value or no check. Write ${type.name}#X or -.`);
}

/** Two names for one value, or a word and a bit of it, could check what the scenario itself drives. */
function claim({ storage, place }: Signal, track: Track, columns: Map<string, Track>): void {
  const word = place.kind === "bit" ? storage.replace(/\d+\/$/, "") : undefined;
  const rival = columns.get(storage) ?? columns.get(word ?? `${storage}bits`);
  if (rival)
    refuse(
      track,
      `${quoted(track.name)} is repeated: it names the same value as ${quoted(rival.name)}. Give each signal once.`,
    );
  columns.set(storage, track);
  if (word) columns.set(`${word}bits`, track);
}

function bindDriven(track: Track, signal: Signal): Driven {
  if (signal.isConstant) refuse(track, `${signal.name} is a constant, so nothing can drive it.`);
  const read = remembering((cell) => {
    if (isUnchecked(cell) || isBand(cell, signal))
      refuse(cell, `${signal.name} is an input, so it needs one value, not ${quoted(cell.text)}.`);
    return readValue(cell, signal);
  });
  return { signal, changes: track.cells.map((cell) => ({ step: cell.step, value: read(cell) })) };
}

function bindChecked(track: Track, signal: Signal, analog: number): Expectation[] {
  const read = remembering((cell) => readBand(cell, signal, analog));
  const lead =
    track.cells[0]?.step === 0 ? [] : [{ line: track.line, column: track.column, step: 0, text: "x" }];
  const all = [...lead, ...track.cells].map((cell) => ({
    step: cell.step,
    band: isUnchecked(cell) ? undefined : read(cell),
    cell,
  }));
  return all.filter(({ band }, index) => {
    const previous = all[index - 1];
    return !previous || previous.band?.low !== band?.low || previous.band?.high !== band?.high;
  });
}

export function stimulusOf({ driven }: BoundScenario, scans: number): Stimulus {
  const changes = driven.flatMap((each, input) =>
    each.changes.map(({ step, value }) => ({ scan: step, input, value })),
  );
  return { changes: changes.sort((a, b) => a.scan - b.scan), scans };
}
