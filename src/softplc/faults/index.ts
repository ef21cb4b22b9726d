/** The small faults that can be planted in a design. */
import type { Design } from "../compile.js";
import type { Span } from "../diagnostic.js";
import type { Swap } from "../generate/unit.js";
import type { Expr, Place, Pou, Stmt, Variable } from "../model/program.js";
import { isScalar, zeroOf, type Initial, type Type } from "../model/types.js";
import { bodiesOf, expressionsOf, statementsIn, within } from "../model/walk.js";
import { isGenerated } from "../syntax/texts.js";
import { neighboursOf } from "./constants.js";
import { foldsAlike, inverted, slipsIn, stuck, type Slip } from "./expressions.js";
import { variablesIn, type Reach } from "./reach.js";

export interface Fault {
  readonly span: Span;
  /** All the text that it changes. The span of an operation is only its operator. */
  readonly extent: Span;
  readonly swap: Swap;
  /** Follows that text, as in "is dropped". */
  readonly change: string;
  /** The text alone shows that it changes nothing. */
  readonly isInert: boolean;
}

/** In the order of the sources, and none in code that nothing calls. `watched` is all that counts as an output. */
export function findFaults({ controller }: Design, reach: Reach, watched: readonly Place[]): Fault[] {
  const { period } = controller;
  const pous = controller.pous.filter((pou) => reach.pous.has(pou));
  const idle = reach.idleAssignments(new Set(variablesIn(within(watched))));
  const toFaults = (whole: Expr, slips: readonly Slip[], isIdle = false): Fault[] =>
    [...slips, ...slipsIn(whole, period)].map((slip) => ({
      span: slip.node.span,
      extent: extentOf(slip.node, slip.node),
      swap: slip,
      change: slip.change,
      isInert: isIdle || foldsAlike(whole, slip),
    }));
  const ofStatement = (stmt: Stmt): Fault[] => [
    ...dropped(stmt, idle.has(stmt)),
    ...expressionsOf(stmt).flatMap((expr) => toFaults(expr, slipsOfRole(expr, stmt), idle.has(stmt))),
  ];
  const ofChart = ({ chart }: Pou): Fault[] => [
    ...(chart?.transitions ?? []).flatMap(({ condition }) =>
      toFaults(condition, [...stuck(condition, true), ...stuck(condition, false)]),
    ),
    ...(chart?.steps ?? [])
      .flatMap(({ associations }) => associations)
      .flatMap(({ duration }) => (duration ? toFaults(duration, []) : [])),
  ];
  const declared = [
    ...pous.flatMap(({ variables }) => [...variables.values()]),
    ...controller.globals.values(),
  ];
  const presets = declared
    .filter((variable) => reach.read.has(variable) && variable.section !== "input" && !variable.global)
    .flatMap((variable) => ofInitial(variable.initial, variable.type, reach.written.has(variable), period));
  const all = [
    ...presets,
    ...pous.flatMap((pou) => [...bodiesOf(pou).flatMap(statementsIn).flatMap(ofStatement), ...ofChart(pou)]),
  ];
  const distinct = new Map(
    all.map((fault) => [[fault.span.file, fault.span.start, fault.span.end, fault.change].join(), fault]),
  );
  return [...distinct.values()].filter(({ span }) => !isGenerated(span));
}

function dropped(node: Stmt, isInert: boolean): Fault[] {
  if ("body" in node || "branches" in node) return [];
  const { span } = node;
  return [
    {
      span,
      extent: extentOf(node, ...expressionsOf(node)),
      swap: { node, replacement: { kind: "if", span, branches: [] } },
      change: "is dropped",
      isInert,
    },
  ];
}

/** A loop's condition is stuck only where that ends the loop. */
function slipsOfRole(expr: Expr, stmt: Stmt): Slip[] {
  if (stmt.kind === "if") return [...stuck(expr, true), ...stuck(expr, false)];
  if (stmt.kind === "while" || stmt.kind === "repeat") return stuck(expr, stmt.kind === "repeat");
  return stmt.kind === "assign" && expr === stmt.value ? inverted(expr) : [];
}

/** A variable that the program writes, and that starts at zero, has no preset. */
function ofInitial(node: Variable["initial"], type: Type, isWritten: boolean, period: bigint): Fault[] {
  const inside = (initial: Initial | undefined, inner: Type | undefined): Fault[] =>
    inner ? ofInitial(initial, inner, isWritten, period) : [];
  if (node?.kind === "elements" && type.kind === "array")
    return node.runs.flatMap(({ value }) => inside(value, type.element));
  if (node?.kind === "fields" && type.kind === "struct")
    return [...node.fields].flatMap(([key, value]) => inside(value, type.fields.get(key)?.type));
  if (node?.kind !== "value" || !isScalar(type) || (isWritten && node.value === zeroOf(type))) return [];
  return neighboursOf(node.value, type, period).map(({ value, text }) => ({
    span: node.span,
    extent: node.span,
    swap: { node, replacement: { ...node, value, onTarget: undefined } },
    change: `becomes ${text}`,
    isInert: false,
  }));
}

function extentOf({ span }: Expr | Stmt, ...inside: readonly Expr[]): Span {
  const spans = within(inside).flatMap((part) => (part.span.file === span.file ? part.span : []));
  return spans.reduce(
    (all, { start, end }) => ({ ...all, start: Math.min(all.start, start), end: Math.max(all.end, end) }),
    span,
  );
}
