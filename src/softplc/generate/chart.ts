/** One call of a sequential function chart, in the order that OpenPLC v3 keeps. */
import {
  CLOCK,
  type Action,
  type Association,
  type Chart,
  type Step,
  type Transition,
} from "../model/program.js";
import { expression, write } from "./expressions.js";
import { sumOfTimes } from "./formulas.js";
import { statements } from "./statements.js";
import { storageOf } from "./storage.js";
import type { Unit } from "./unit.js";

export function chart({ steps, transitions, actions }: Chart, unit: Unit): string {
  const clock = storageOf(CLOCK, unit);
  const numbers = new Map(actions.map((action, index) => [action, index]));
  return [
    `const elapsed = ${clock} - s.lastCall; s.lastCall = ${clock};`,
    ...steps.map((step) => ageStep(step, unit)),
    ...actions.map((_, index) => ageAction(index)),
    ...fire(transitions, unit),
    ...steps.flatMap((step) =>
      step.associations
        .filter((each) => unit.swapped<Association | undefined>(each))
        .map((each) => associate(step, each, numbers.get(each.action) ?? 0, unit)),
    ),
    ...actions.map((action, index) => settle(action, index, unit)),
    ...actions.map(({ work }, index) =>
      "kind" in work ? "" : `if (on${index}) { ${statements(work, unit)} }`,
    ),
  ].join("\n");
}

function ageStep({ variable: { key, span } }: Step, unit: Unit): string {
  return `const was${key} = s.${key}.X; if (was${key}) s.${key}.T = ${sumOfTimes(`s.${key}.T`, "+", "elapsed", span, unit)};`;
}

function ageAction(index: number): string {
  const countDown = (left: string, flag: string): string =>
    `let ${flag} = ${left} > 0 && ${left} <= elapsed; if (${left} > 0) ${left} = Math.max(0, ${left} - elapsed);`;
  return `let on${index} = false; ${countDown(`s.untilSet${index}`, `set${index}`)} ${countDown(`s.untilReset${index}`, `reset${index}`)}`;
}

/** A transition with a priority leaves its steps at once, so that no later one fires from them. */
function fire(transitions: readonly Transition[], unit: Unit): string[] {
  // One with no priority counts as 0 to those that follow it, though it never moves up itself.
  const ordered: Transition[] = [];
  for (const transition of transitions) {
    const { priority } = transition;
    const later =
      priority === undefined ? -1 : ordered.findIndex((other) => (other.priority ?? 0) > priority);
    ordered.splice(later < 0 ? ordered.length : later, 0, transition);
  }
  const leave = ({ from }: Transition, index: number): string =>
    `if (fires${index}) { ${from.map(({ variable }) => `s.${variable.key}.X = false;`).join(" ")} }`;
  const enter = ({ to, span }: Transition, index: number): string =>
    `if (fires${index}) { ${unit.mark("branch", span, "this transition")}${to.map(({ variable: { key } }) => `s.${key}.X = true; s.${key}.T = 0;`).join(" ")} }`;
  const test = (transition: Transition, index: number): string => {
    unit.startStatement();
    const conditions = [
      ...transition.from.map(({ variable }) => `s.${variable.key}.X`),
      expression(transition.condition, unit).text,
    ];
    return `const fires${index} = ${conditions.join(" && ")}; ${transition.priority === undefined ? "" : leave(transition, index)}`;
  };
  return [...ordered.map(test), ...ordered.map(leave), ...ordered.map(enter)];
}

function associate(
  { variable: { key } }: Step,
  { action, qualifier, isImplied, duration }: Association,
  index: number,
  unit: Unit,
): string {
  unit.startStatement();
  const [active, entered, left] = [`s.${key}.X`, `s.${key}.X && !was${key}`, `!s.${key}.X && was${key}`];
  const time = duration ? expression(duration, unit).text : "";
  const turn = (value: string): string =>
    `${"kind" in action.work ? write(action.work, `(${value})`, unit) : `on${index} = ${value}`};`;
  switch (qualifier) {
    case "N":
      if (isImplied && !("kind" in action.work)) return `if (${active}) ${turn("true")}`;
      return `if (${active} || was${key}) ${turn(active)}`;
    case "L":
      return `if (${active} || was${key}) ${turn(`${active} && s.${key}.T < ${time}`)}`;
    case "D":
      return `if (${active} && s.${key}.T >= ${time}) ${turn("true")} else if (${left}) ${turn("false")}`;
    case "P":
    case "P1":
      return turn(entered);
    case "P0":
      return turn(left);
    case "S":
      return `if (${active}) set${index} = true;`;
    case "R":
      return `if (${active}) reset${index} = true;`;
    case "SD":
      return `if (${entered}) s.untilSet${index} = ${time};`;
    case "DS":
      return `if (${entered}) s.untilSet${index} = ${time}; if (${left}) s.untilSet${index} = 0;`;
    case "SL":
      return `if (${entered}) { set${index} = true; s.untilReset${index} = ${time}; }`;
  }
}

function settle({ work }: Action, index: number, unit: Unit): string {
  return [
    `if (set${index}) { s.untilSet${index} = 0; s.stored${index} = true; }`,
    `if (reset${index}) { s.untilReset${index} = 0; s.stored${index} = false; }`,
    "kind" in work
      ? `if (set${index} || reset${index}) ${write(work, `!reset${index}`, unit)};`
      : `on${index} ||= s.stored${index};`,
  ].join(" ");
}
