/** Turns a checked controller into the text of a JavaScript function. */
import { CLOCK, type Controller, type Place, type Task } from "../model/program.js";
import { isOf } from "../model/types.js";
import { instanceCall } from "./calls.js";
import { expression, placeText, write } from "./expressions.js";
import { globalKey, initialValue } from "./storage.js";
import { Unit, type Dialect, type Instruments, type Point, type Site } from "./unit.js";

export type { Dialect, Instruments, Point, Site };

/** The variables that are written before each scan, and those that are read after it. */
export interface Wiring {
  readonly driven: readonly Place[];
  readonly watched: readonly Place[];
}

export interface Generated {
  /** The body of a function that sees the names in `support/` and `reached`, and returns a `Machine`. */
  readonly text: string;
  readonly sites: readonly Site[];
  readonly points: readonly Point[];
}

/** About 10 ms of work, after which the caller may look up. */
const WORK_PER_ADVANCE = 2_000_000;

export function generate(
  controller: Controller,
  { driven, watched }: Wiring,
  dialect: Dialect,
  instruments?: Instruments,
): Generated {
  const unit = new Unit(dialect, instruments);
  const globals = initialGlobals(controller, unit);
  const scan = unit.define([controller, "scan"], "", () => scanBody(controller, unit));
  const readings = watched.map((place) => placeText(place, unit));
  const changes = watched.map(({ type }, index) =>
    isOf(type, "real")
      ? `!Object.is(${readings[index]}, seen${index})`
      : `${readings[index]} !== seen${index}`,
  );
  const text = `"use strict";
const LONGEST_STRING = ${unit.longestString};
${unit.definitions.join("\n")}
const G = {${globals.join(",\n")}};
const inputs = [${driven.map((place) => placeText(place, unit)).join(", ")}];
function advance(end, seen) {
  ${driven.map((_, index) => `const input${index} = inputs[${index}];`).join(" ")}
  ${watched.map((_, index) => `const seen${index} = seen[${index}];`).join(" ")}
  for (let spent = 0; G.scan < end && spent < ${WORK_PER_ADVANCE}; spent += G.work + 1) {
    ${driven.map((place, index) => `${write(place, `input${index}`, unit)};`).join("\n")}
    G.${CLOCK.key} = G.scan * ${controller.period};
    G.work = 0;
    ${scan}();
    G.scan++;
    ${changes.map((change) => `if (${change}) return true;`).join("\n")}
  }
  return false;
}
function drive() { ${driven.map((place, index) => `${write(place, `inputs[${index}]`, unit)};`).join(" ")} }
return { state: G, inputs, advance, drive, read: () => [${readings.join(", ")}] };`;
  return { text, sites: unit.sites, points: unit.points };
}

function initialGlobals({ globals, located, instances, tasks }: Controller, unit: Unit): string[] {
  const variables = instances.map(({ variable }) => variable);
  const inPrograms = variables.flatMap(({ type }) =>
    [...type.fields.values()].filter(({ address }) => address),
  );
  // OpenPLC v3 sets globals, then each program in turn. So the last variable at an address decides, even with no value.
  const all = [...located, ...globals.values(), ...inPrograms, ...variables];
  const holders = new Map(all.map((variable) => [globalKey(variable), variable]));
  return [
    `scan: 0, work: 0, caller: 0, ${CLOCK.key}: 0`,
    ...tasks.map((_, index) => `triggered${index}: false`),
    ...[...holders].map(
      ([key, { type, initial }]) => `${key}: ${initialValue(type, initial ?? type.initial, unit)}`,
    ),
  ];
}

/** Priorities decide nothing in OpenPLC v3: the programs that are due run in the order of their declarations. */
function scanBody({ tasks, instances, period }: Controller, unit: Unit): string {
  const decide = ({ trigger, interval }: Task, index: number): string => {
    if (!trigger)
      return `const due${index} = ${interval && interval > period ? `G.scan % ${interval / period} === 0` : "true"};`;
    const [was, now] = [`G.triggered${index}`, `now${index}`];
    return `const ${now} = ${expression(trigger, unit).text}, due${index} = ${now} && !${was}; ${was} = ${now};`;
  };
  const calls = instances.map(
    ({ call, task }) => `if (${task ? `due${tasks.indexOf(task)}` : "true"}) ${instanceCall(call, unit)}`,
  );
  return [...tasks.map(decide), ...calls].join("\n");
}
