import type { Reporter } from "../../diagnostic.js";
import type { Call, Expr, Pou, StandardCall } from "../../model/program.js";
import { blockOf, isOf } from "../../model/types.js";
import { allExpressions, bodiesOf, outputsOf, partsOf, statementsIn, within } from "../../model/walk.js";

/** Its library declares these for BOOL, but its headers lack them. */
const MISSING_FOR_BOOL = new Set(["SHL", "SHR", "ROL", "ROR", "NE", "MIN", "LIMIT"]);

export function rejectCalls(pou: Pou, reporter: Reporter): void {
  for (const expr of allExpressions(pou)) {
    if (expr.kind === "standard") rejectStandardCall(expr, reporter);
    if (expr.kind === "call") rejectCall(expr, reporter);
    const isFunction = expr.kind === "standard" || (expr.kind === "call" && !expr.instance);
    if (!isFunction || pou.kind === "function") continue;
    // It wraps each call that has outputs in a C function of its own, which reaches only plain variables.
    const odd = outputsOf(expr).find((target) =>
      within([target]).some(
        (part) => part.kind === "element" || (part.kind === "variable" && part.variable.global),
      ),
    );
    if (odd)
      reporter.reject(
        odd.span,
        "an array's element or a global as a function's output or in-out",
        "Use a local variable, and copy it.",
      );
    rejectWriting(partsOf(expr), "as an argument of another", reporter);
  }
  rejectWriting(pou.chart?.transitions.map(({ condition }) => condition) ?? [], "in a transition", reporter);
  const steps = bodiesOf(pou)
    .flatMap(statementsIn)
    .flatMap((stmt) => (stmt.kind === "for" ? (stmt.by ?? []) : []));
  rejectWriting(steps, "as a loop's step", reporter);
}

function rejectWriting(expressions: readonly Expr[], where: string, reporter: Reporter): void {
  for (const { span } of within(expressions).filter((expr) => outputsOf(expr).length > 0))
    reporter.reject(
      span,
      `a function with outputs or in-outs ${where}`,
      "Call it in a statement of its own.",
    );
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
