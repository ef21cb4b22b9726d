import type { Design } from "../compile.js";
import { placeOf, type Reporter, type Span } from "../diagnostic.js";
import { fold } from "../model/fold.js";
import { isPlace, type Expr, type Label, type Pou, type Stmt, type Stmts } from "../model/program.js";
import type { Scalar } from "../model/types.js";
import { bodiesIn, bodiesOf, partsOf, within } from "../model/walk.js";
import { isJump, placeKey } from "./flow.js";

type Warn = (span: Span, reason: string) => void;

export function checkDeadCode(pou: Pou, reporter: Reporter): void {
  for (const body of bodiesOf(pou))
    checkBody(body, (span, reason) => reporter.warn("dead-code", span, `This can never run: ${reason}.`));
}

export function checkUnusedPrograms({ controller, holder }: Design, reporter: Reporter): void {
  const running = new Set(controller.instances.map(({ call }) => call.pou));
  for (const pou of controller.pous) {
    if (pou.kind === "program" && !running.has(pou) && holder === undefined)
      reporter.warn(
        "dead-code",
        pou.declaration.name.span,
        `This can never run: no task has the program \`${pou.name}\`.`,
      );
  }
}

function checkBody(body: Stmts, warn: Warn): void {
  const unreached = body[body.findIndex(alwaysJumps) + 1 || body.length];
  if (unreached) warn(unreached.span, "what stands before it always leaves");
  for (const stmt of body) {
    for (const inner of bodiesIn(stmt)) checkBody(inner, warn);
    if (stmt.kind === "if") checkBranches(stmt, warn);
    if (stmt.kind === "case")
      checkLabels(
        stmt.branches.flatMap(({ labels }) => labels),
        warn,
      );
    if (stmt.kind === "while" && literalValue(stmt.condition) === false)
      warn(stmt.span, "its condition is always FALSE");
    if (stmt.kind !== "for") continue;
    const [from, to, by] = [fold(stmt.from), fold(stmt.to), stmt.by ? fold(stmt.by) : 1n];
    if (from !== undefined && to !== undefined && typeof by === "bigint" && (by > 0n ? from > to : from < to))
      warn(stmt.span, `it counts ${by > 0n ? "up" : "down"} from ${from} to ${to}`);
  }
}

function alwaysJumps(stmt: Stmt): boolean {
  return (
    isJump(stmt) ||
    ("otherwise" in stmt &&
      stmt.otherwise !== undefined &&
      bodiesIn(stmt).every((body) => body.some(alwaysJumps)))
  );
}

/** A CONSTANT that turns code off is a setting, not a slip. */
function literalValue(expr: Expr): Scalar | undefined {
  return within([expr]).some((part) => isPlace(part) && fold(part) !== undefined) ? undefined : fold(expr);
}

function checkBranches({ branches, otherwise }: Extract<Stmt, { kind: "if" }>, warn: Warn): void {
  const tested = new Map<string | undefined, Span>();
  for (const [index, { condition }] of branches.entries()) {
    const { span } = condition;
    const [value, shape] = [literalValue(condition), shapeOf(condition)];
    const twin = tested.get(shape);
    const next = branches[index + 1]?.condition ?? otherwise?.[0];
    if (value === false) warn(span, "its condition is always FALSE");
    else if (twin) warn(span, `${placeOf(twin, span)} tests the same condition`);
    else if (value === true && next)
      warn(next.span, `the condition at ${placeOf(span, next.span)} is always TRUE`);
    if (shape !== undefined && !twin) tested.set(shape, span);
  }
}

/** Equal for two conditions that are spelt alike and call nothing. */
function shapeOf(expr: Expr): string | undefined {
  if (isPlace(expr)) return placeKey(expr);
  if (expr.kind === "constant") return JSON.stringify(String(expr.value));
  const parts = partsOf(expr).map(shapeOf);
  return "operator" in expr && !parts.includes(undefined) ? `${expr.operator}(${parts.join()})` : undefined;
}

function checkLabels(labels: readonly Label[], warn: Warn): void {
  let widest: Label | undefined;
  for (const label of labels.toSorted((a, b) => Number(a.low - b.low))) {
    if (widest && label.low <= widest.high) {
      const [first, second] = widest.span.start < label.span.start ? [widest, label] : [label, widest];
      // An exception before a range that takes the rest is a common way to write a CASE.
      if (first.low <= second.low && first.high >= second.high)
        warn(second.span, `the label at ${placeOf(first.span, second.span)} takes its values first`);
    }
    if (!widest || label.high > widest.high) widest = label;
  }
}
