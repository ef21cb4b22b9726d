/** How values are held. An array is flat, and a structure or an instance is an object. */
import { TIMERS } from "../library/blocks.js";
import { isOwn, type Pou, type Variable } from "../model/program.js";
import {
  elementCount,
  isOf,
  isScalar,
  layered,
  zeroOf,
  type ArrayType,
  type Initial,
  type Structure,
  type Type,
} from "../model/types.js";
import { literal } from "./code.js";
import type { Unit } from "./unit.js";

/** Keys are in upper case, so a name with a small letter is never one of the user's. */
export function globalKey({ address, key }: Variable): string {
  return address ? `at${address.text.slice(1).replaceAll(".", "_")}` : key;
}

export function storageOf(declared: Variable, unit: Unit): string {
  const variable = declared.global ?? declared;
  if (!isOwn(variable)) return `G.${globalKey(variable)}`;
  return unit.pou?.kind === "function" ? `v${variable.key}` : `s.${variable.key}`;
}

export function initialValue(type: Type, initial: Initial | undefined, unit: Unit): string {
  if (type.kind === "array") return initialArray(type, initial, unit);
  if (type.kind === "struct") return initialStructure(type, initial, unit);
  if (!isScalar(type)) return "undefined";
  if (isOf(type, "string")) unit.longestString = Math.max(unit.longestString, type.capacity ?? 0);
  const given = unit.swapped(initial);
  if (given?.kind !== "value") return literal(zeroOf(type));
  const { span, value, onTarget } = given;
  return onTarget === undefined
    ? literal(value)
    : unit.byDialect(span, "literal", literal(value), literal(onTarget));
}

function initialArray(type: ArrayType, initial: Initial | undefined, unit: Unit): string {
  const { element } = type;
  const runs = initial?.kind === "elements" ? initial.runs : [];
  const rest = {
    count: runs.reduce((left, { count }) => left - count, elementCount(type)),
    value: undefined,
  };
  const makers = [...runs, rest].map(
    ({ count, value }) => `[${count}, () => ${initialValue(element, layered(element.initial, value), unit)}]`,
  );
  return `elements([${makers.join(", ")}])`;
}

function initialStructure({ fields, pou }: Structure, initial: Initial | undefined, unit: Unit): string {
  const write = (): string => {
    // A value that is given replaces the member's own, and leaves the rest to the member's type.
    const values = [...fields.values()].filter(isOwn).map((field) => {
      const given = initial?.kind === "fields" ? initial.fields.get(field.key) : undefined;
      return `${field.key}: ${initialValue(field.type, given ? layered(field.type.initial, given) : field.initial, unit)}`;
    });
    const hidden = (pou ? hiddenState(pou) : []).map(([key, value]) => `${key}: ${value}`);
    const started = (pou?.chart?.steps ?? []).filter(({ isInitial }) => isInitial);
    const starts = started.map(({ variable }) => `s.${variable.key}.X = true;`);
    return `const s = {${[...values, ...hidden].join(", ")}}; ${starts.join("")} return s;`;
  };
  return `${unit.define([fields, initial], "", write)}()`;
}

/** What an instance keeps besides its variables. */
function hiddenState({
  variables,
  chart,
  isStandard,
  key: name,
}: Pou): (readonly [key: string, initial: string])[] {
  const edges = [...variables.values()]
    .filter(({ edge }) => edge)
    .map(({ key }) => [`was${key}`, "false"] as const);
  const actions = (chart?.actions ?? []).flatMap((_, index) => [
    [`stored${index}`, "false"] as const,
    [`untilSet${index}`, "0"] as const,
    [`untilReset${index}`, "0"] as const,
  ]);
  const timer = isStandard && TIMERS.has(name) ? [["isTimer", "true"] as const] : [];
  return [...edges, ...actions, ...timer, ...(chart ? [["lastCall", "0"] as const] : [])];
}

/** Arrays and structures are values: each assignment makes a copy. */
export function copyOf(text: string, type: Type, unit: Unit): string {
  if (type.kind === "array") {
    const { element } = type;
    const write = (): string =>
      isScalar(element)
        ? "G.work += from.length >> 3; return from.slice();"
        : `return from.map((each) => ${copyOf("each", element, unit)});`;
    return `${unit.define([element, "copy"], "from", write)}(${text})`;
  }
  if (type.kind !== "struct") return text;
  const write = (): string => {
    const own = [...type.fields.values()].filter(isOwn);
    const fields = own.map(({ key, type: held }) => `${key}: ${copyOf(`from.${key}`, held, unit)}`);
    const hidden = (type.pou ? hiddenState(type.pou) : []).map(([key]) => `${key}: from.${key}`);
    return `G.work += ${1 + (own.length >> 3)}; return {${[...fields, ...hidden].join(", ")}};`;
  };
  return `${unit.define([type.fields, "copy"], "from", write)}(${text})`;
}
