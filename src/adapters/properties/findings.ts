/** The words and the drawing for a property that is violated, or was never put to the test. */
import type { Case, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { entryAt, inputsToShow, layOut, type Row } from "../../waveform/index.js";
import type { Probe, Rig, Stretch, Visit } from "../search/rig.js";
import { Monitor, type Tally, type Violation } from "./monitor.js";
import type { Property, PropertySet } from "./property.js";

const MOST_COLUMNS = 10;

/** Runs again what violated the property, to draw it. `where` follows the step in the message. */
export async function explainViolation(
  rig: Rig,
  { probes }: PropertySet,
  property: Property,
  where: string,
  play: (watched: readonly Probe[], visit: Visit) => Promise<unknown>,
): Promise<Finding> {
  const own = property.probes.flatMap((position) => probes[position] ?? []);
  const inputs = rig.inputs
    .map(({ probe }) => probe)
    .filter(({ key }) => !own.some((each) => each.key === key));
  const watched = [...probes, ...inputs];
  const positions = [...inputs.map((_, index) => probes.length + index), ...property.probes];
  const monitor = new Monitor(property);
  const changes: (Stretch & { step: number })[] = [];
  await play(watched, (stretch) => {
    const last = changes.at(-1);
    if (!last || positions.some((at) => !Object.is(last.values[at], stretch.values[at])))
      if (changes.push({ ...stretch, step: stretch.from }) > MOST_COLUMNS) changes.shift();
    return monitor.take(stretch);
  });
  const { violation } = monitor;
  if (!violation) throw new Error("a violation did not come again");

  const { step } = violation;
  const steps = [...new Set([...changes.map(({ from }) => from), Math.max(step - 1, 0), step])].sort(
    (a, b) => a - b,
  );
  const rowOf = (position: number): Row[] => {
    const probe = watched[position];
    const values = steps.map((at) => entryAt(changes, at)?.values[position]);
    const spelt = values.map((value) =>
      value === undefined
        ? rig.inputs.some((input) => input.probe.key === probe?.key)
          ? "z"
          : "x"
        : (probe?.write(value) ?? ""),
    );
    return probe ? [{ label: probe.name, isLine: probe.isBit, values: spelt }] : [];
  };
  const inputRows = positions
    .slice(0, inputs.length)
    .flatMap(rowOf)
    .map((row) => ({
      ...row,
      changes: steps.flatMap((at, index) =>
        row.values[index] === row.values[index - 1] ? [] : { step: at },
      ),
    }));
  const ownRows = property.probes.flatMap(rowOf);
  const { noun, timeOf } = rig;
  const unknown = ownRows
    .filter(({ values }) => /^(?:[xz]|nan)$/i.test(values.at(-1) ?? ""))
    .map(({ label }) => label);
  const cause = violation.isUnknown
    ? `: ${unknown.join(", ") || "a value before it"} ${unknown.length > 1 ? "are" : "is"} unknown`
    : causeOf(property, violation, noun);
  return {
    severity: "error",
    rule: "property-violated",
    message: `"${property.written}" is violated in ${noun} ${step}${timeOf ? ` (at ${timeOf(step)})` : ""} ${where}${cause}`,
    requirement: property.ids[0],
    detail: layOut([
      { label: noun, isLine: false, values: steps.map(String) },
      ...inputsToShow(inputRows, steps),
      ...ownRows,
      { label: "", isLine: false, values: steps.map((at) => (at === step ? "^" : "")) },
    ]),
  };
}

function causeOf({ window, steps }: Property, { step, since }: Violation, noun: string): string {
  if (steps === 0) return "";
  if (window !== "since") return `, counting from ${noun} ${since}`;
  const held =
    since === undefined ? "does not hold" : `has held for only ${counted(step - since, noun)} of ${steps}`;
  return `: what must come first ${held}`;
}

/** A warning if the runs, which `runs` names, could not have violated it. */
export function untested(property: Property, { missed, wasMet }: Tally, runs: string): Finding | undefined {
  const [occasion] = missed;
  if (!occasion && wasMet) return undefined;
  const why = occasion
    ? `its trigger never fired, as "${occasion.text}" is not true anywhere in ${runs}`
    : `in ${runs}, it is always excused or its time never runs out`;
  return {
    severity: "warning",
    rule: "property-untested",
    message: `"${property.written}" was not put to the test: ${why}.`,
    requirement: property.ids[0],
  };
}

/** For the table of requirements. A property that was not put to the test verifies nothing. */
export function caseOf({ written, text, ids }: Property, passed: boolean): Case {
  return { name: written, title: text, requirements: ids, passed };
}
