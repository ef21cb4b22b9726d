/** What a variable's type allows, and which initial values. */
import type { Design } from "../../compile.js";
import { placeOf, type Reporter, type Span } from "../../diagnostic.js";
import type { Pou, Variable } from "../../model/program.js";
import {
  blockOf,
  boundsOf,
  isOf,
  isSameType,
  isScalar,
  WHOLE,
  type Initial,
  type Structure,
  type Type,
} from "../../model/types.js";
import type { VariableBlock } from "../../syntax/ast.js";
import { globalBlocks } from "../../syntax/walk.js";

export function rejectVariables({ controller, configuration }: Design, reporter: Reporter): void {
  const seen = new Set<unknown>();
  const rejectType = (type: Type, initial: Initial | undefined, span: Span): void => {
    if (type.kind === "array") {
      if (type.element.kind === "array")
        reporter.reject(span, "an array of arrays", "Give one array more dimensions.");
      if (blockOf(type.element))
        reporter.reject(span, "an array of function blocks", "Declare each instance by itself.");
      else rejectType(type.element, undefined, span);
    }
    if (initial) rejectInitial(initial, type, span, reporter);
    if (type.kind !== "struct" || type.pou || seen.has(type.fields)) return;
    seen.add(type.fields);
    for (const field of type.fields.values()) {
      if (blockOf(field.type))
        reporter.reject(
          field.span,
          "a function block in a structure",
          "Declare the instance in a program or a block.",
        );
      else rejectType(field.type, field.initial, field.span);
    }
  };
  const rejectAll = (
    variables: ReadonlyMap<string, Variable>,
    blocks: readonly VariableBlock[],
    pou?: Pou,
  ): void => {
    const addresses = new Map<string, Span>();
    for (const variable of variables.values()) {
      const { type, initial, span, address, section } = variable;
      if (section === "external" || section === "step") continue;
      rejectType(type, initial, span);
      rejectPlacement(variable, pou, reporter);
      const first = address && addresses.get(address.text);
      if (first)
        reporter.reject(span, `a second name for ${address.text}`, `Use the one at ${placeOf(first, span)}.`);
      else if (address) addresses.set(address.text, span);
    }
    for (const { names, span, type } of blocks.flatMap(({ declarations }) => declarations)) {
      const held = variables.get(names[0]?.key ?? "")?.type;
      const block = held && blockOf(held);
      if (block && names.length > 2)
        reporter.reject(span, "three or more instances in one declaration", "Give each a line of its own.");
      if (block && type.kind === "named" && type.name.key !== block.key)
        reporter.reject(type.span, "a second name for a function block", `Write ${block.name}.`);
    }
  };
  for (const pou of controller.pous) rejectAll(pou.variables, pou.declaration.blocks, pou);
  rejectAll(controller.globals, globalBlocks(configuration));
}

function rejectPlacement(
  { type, section, span, initial }: Variable,
  pou: Pou | undefined,
  reporter: Reporter,
): void {
  if (section === "temp" && !isScalar(type))
    reporter.reject(span, "an array, a structure or an instance in VAR_TEMP", "Move it to VAR.");
  if (blockOf(type) && !pou && initial)
    reporter.reject(span, "an initial value for a global instance", "Assign its inputs in a program.");
  if (pou?.kind !== "function") return;
  if (blockOf(type))
    reporter.reject(span, "an instance in a function", "Make the function a function block.");
  if (section === "input" && type.kind === "array")
    reporter.reject(span, "an array as a function's input", "Pass it as a VAR_IN_OUT.");
}

function rejectInitial(initial: Initial, type: Type, span: Span, reporter: Reporter): void {
  if (initial.kind === "elements" && initial.runs.some(({ value }) => value && value.kind !== "value"))
    reporter.reject(span, "an initial value for an array of structures", "Assign the elements in the body.");
  if (initial.kind === "elements" && type.kind === "array" && type.element.kind === "enum")
    reporter.reject(
      span,
      "an initial value for an array of enumerated values",
      "Assign the elements in the body.",
    );
  if (initial.kind !== "fields" || type.kind !== "struct") return;
  for (const [key, value] of initial.fields) {
    const field = type.fields.get(key);
    if (!field) continue;
    const advice = "Give the value in the type's declaration, or assign it in the body.";
    if (field.type.kind === "enum" || field.type.kind === "array" || (type.pou && !isScalar(field.type)))
      reporter.reject(
        span,
        `an initial value here for \`${field.name}\`, which is not of an elementary type`,
        advice,
      );
    else if (!type.pou && !fits(value, field, mistakenFor(field, type)))
      reporter.reject(
        span,
        `this initial value for \`${field.name}\`, which it checks against the type of \`${mistakenFor(field, type).name}\``,
        advice,
      );
    else rejectInitial(value, field.type, span, reporter);
  }
}

/** OpenPLC v3 looks a member up as the first whose name is not before it in the alphabet. */
function mistakenFor(field: Variable, { fields }: Structure): Variable {
  return [...fields.values()].find(({ key }) => key >= field.key) ?? field;
}

function fits(initial: Initial, own: Variable, { type }: Variable): boolean {
  if (isSameType(own.type, type) || (isOf(own.type, "real") && isOf(type, "real"))) return true;
  if (initial.kind !== "value" || !isOf(own.type, ...WHOLE) || !isOf(type, ...WHOLE, "bool")) return false;
  const [value, { low, high }] = [BigInt(initial.value), boundsOf(type)];
  return value >= low && value <= high;
}
