import type { Reporter } from "../../diagnostic.js";
import type { Call, Expr, Pou, StandardCall } from "../../model/program.js";
import { blockOf, isOf } from "../../model/types.js";
import { allExpressions, outputsOf, partsOf, within } from "../../model/walk.js";

/** Its library declares these for BOOL, but its headers lack them. */
const MISSING_FOR_BOOL = new Set(["SHL", "SHR", "ROL", "ROR", "NE", "MIN", "LIMIT"]);

export function rejectCalls(pou: Pou, reporter: Reporter): void {
  for (const expr of allExpressions(pou)) {
    if (expr.kind === "standard") rejectStandardCall(expr, reporter);
    if (expr.kind === "call") rejectCall(expr, reporter);
    if (!isWritingFunction(expr) || pou.kind === "function") continue;
    // It wraps each such call in a C function of its own, which takes no index and no other such call.
    const indexed = outputsOf(expr).find((target) => within([target]).some(({ kind }) => kind === "element"));
    if (indexed)
      reporter.reject(
        indexed.span,
        "an array's element as a function's output or in-out",
        "Use a plain variable, and copy it.",
      );
    const inner = within(partsOf(expr)).find(isWritingFunction);
    if (inner)
      reporter.reject(
        inner.span,
        "a function with outputs as an argument of another",
        "Call it in a statement of its own.",
      );
  }
  const inConditions = within(pou.chart?.transitions.map(({ condition }) => condition) ?? []);
  for (const { span } of inConditions.filter(isWritingFunction))
    reporter.reject(span, "a function with outputs in a transition", "Call it in an action.");
}

function isWritingFunction(expr: Expr): boolean {
  return !(expr.kind === "call" && expr.instance) && outputsOf(expr).length > 0;
}

function rejectStandardCall({ name, args, span }: StandardCall, reporter: Reporter): void {
  const derived = args.find(({ type }) => type.kind !== "elementary");
  if (derived)
    reporter.reject(span, `${name} on ${derived.type.name}`, "Use IF, an assignment or an operator.");
  else if (MISSING_FOR_BOOL.has(name) && args[0] && isOf(args[0].type, "bool"))
    reporter.reject(span, `${name} on BOOL`, "Use AND, OR or XOR.");
  else if (name === "XOR" && args[0] && isOf(args[0].type, "bits"))
    reporter.reject(span, `the function XOR on ${args[0].type.name}`, "Use the operator.");
}

function rejectCall({ instance, inputs, outputs, span }: Call, reporter: Reporter): void {
  const passed = [...inputs.values()].find(({ type }) => blockOf(type));
  if (passed) reporter.reject(passed.span, "an instance as an argument", "Pass its inputs and outputs.");
  if (
    instance?.kind === "variable" &&
    instance.variable.section === "external" &&
    inputs.size + outputs.size > 0
  )
    reporter.reject(
      span,
      "a call of a global instance with arguments",
      "Assign its inputs first, and call it with `()`.",
    );
}
