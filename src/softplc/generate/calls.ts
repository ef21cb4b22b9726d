/** Calls of the user's functions, and of blocks and programs. */
import type { Call, Output, Variable } from "../model/program.js";
import { isOf, type Type } from "../model/types.js";
import { typed, wrapped, type Code } from "./code.js";
import { convert } from "./conversions.js";
import { expression, passed, placeText, write } from "./expressions.js";
import { unary } from "./operators.js";
import { bodyName, paramsOf } from "./pous.js";
import { initialValue } from "./storage.js";
import type { Unit } from "./unit.js";

export function writeOutput({ target, isNegated }: Output, text: string, type: Type, unit: Unit): string {
  const value = isNegated ? unary("NOT", typed(text, type), type) : typed(text, type);
  const isWidened = isOf(type, "bool") && !isOf(target.type, "bool");
  return write(
    target,
    passed(isWidened ? convert(value, type, target.type, target.span, unit) : value, target, unit),
    unit,
  );
}

function inputValue({ inputs }: Call, param: Variable, unit: Unit): string | undefined {
  const input = inputs.get(param);
  return input && passed(expression(input, unit), { type: param.type, span: input.span }, unit);
}

/** In the order of their declarations, as OpenPLC v3 copies them. */
function outputWrites({ pou, outputs }: Call, holder: string, unit: Unit): (readonly [Variable, string])[] {
  return [...pou.variables.values()].flatMap((param) => {
    const output = outputs.get(param);
    return output ? [[param, writeOutput(output, `${holder}.${param.key}`, param.type, unit)] as const] : [];
  });
}

export function functionCall(call: Call, unit: Unit): Code {
  const { pou, type, outputs } = call;
  const args = paramsOf(pou).map(
    (param) => inputValue(call, param, unit) ?? initialValue(param.type, param.initial, unit),
  );
  const name = bodyName(pou, unit);
  if (outputs.size === 0) return typed(`${name}(undefined, ${args.join(", ")})`, type);
  const [holder, result] = [unit.temporary(), unit.temporary()];
  // A function that EN kept from running writes ENO alone.
  const writes = outputWrites(call, holder, unit).map(([{ key }, text]) =>
    key === "ENO" ? text : `${holder}.ran && (${text})`,
  );
  const steps = [`${result} = ${name}(${holder} = {}, ${args.join(", ")})`, ...writes, result];
  return typed(wrapped(steps.join(", "), "other").text, type);
}

export function instanceCall(call: Call, unit: Unit): string {
  const { pou, instance, span } = call;
  const inputs = [...pou.variables.values()].flatMap((param) => {
    const value = inputValue(call, param, unit);
    return value ? [`called.${param.key} = ${value};`] : [];
  });
  const outputs = outputWrites(call, "called", unit).map(([, text]) => `${text};`);
  const blame = pou.isStandard && !unit.pou?.isStandard ? `G.caller = ${unit.site(span)};` : "";
  const steps = [...inputs, blame, `${bodyName(pou, unit)}(called);`, ...outputs];
  return `{ const called = ${instance && placeText(instance, unit)}; ${steps.join(" ")} }`;
}
