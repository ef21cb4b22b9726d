/** The small faults that can be planted in a design. */
import type { Design } from "../compile.js";
import type { Span } from "../diagnostic.js";
import type { Swap } from "../generate/unit.js";
import type { Expr, Place, Pou, Stmt, Variable } from "../model/program.js";
import { isScalar, zeroOf } from "../model/types.js";
import { bodiesOf, expressionsOf, statementsIn, within } from "../model/walk.js";
import { isGenerated } from "../syntax/texts.js";
import { neighboursOf } from "./constants.js";
import { foldsAlike, inverted, slipsIn, stuck, type Slip } from "./expressions.js";
import { variablesIn, type Reach } from "./reach.js";
import { presetsIn } from "./survey.js";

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

/** None in code that nothing calls. `watched` is all that counts as an output. */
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
      .flatMap((node) => [
        {
          span: node.span,
          extent: node.span,
          swap: { node, replacement: undefined },
          change: "is dropped from its step",
          isInert: false,
        },
        ...(node.duration ? toFaults(node.duration, []) : []),
      ]),
  ];
  const calls = reach.expressions.filter((expr) => expr.kind === "call");
  const isAlwaysGiven = (input: Variable): boolean =>
    calls.some(({ inputs }) => inputs.has(input)) &&
    calls.every(({ pou, inputs }) => pou.variables.get(input.key) !== input || inputs.has(input));
  const presets = [...reach.read]
    .filter((variable) => !isAlwaysGiven(variable))
    .flatMap((variable) =>
      ofInitial(variable, reach.written.has(variable) || /^(?:input|field)$/.test(variable.section), period),
    );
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

/** A variable that is given other values, and starts at zero, has no preset. */
function ofInitial({ initial, type: whole }: Variable, isWritten: boolean, period: bigint): Fault[] {
  return presetsIn(initial ?? whole.initial, whole).flatMap(({ node, type }) => {
    if (!isScalar(type) || (isWritten && node.value === zeroOf(type))) return [];
    return neighboursOf(node.value, type, period).map(({ value, text }) => ({
      span: node.span,
      extent: node.span,
      swap: { node, replacement: { ...node, value, onTarget: undefined } },
      change: `becomes ${text}`,
      isInert: false,
    }));
  });
}

function extentOf({ span }: Expr | Stmt, ...inside: readonly Expr[]): Span {
  const spans = within(inside).flatMap((part) => (part.span.file === span.file ? part.span : []));
  return spans.reduce(
    (all, { start, end }) => ({ ...all, start: Math.min(all.start, start), end: Math.max(all.end, end) }),
    span,
  );
}
