import type { Reporter } from "../diagnostic.js";
import { TIMERS } from "../library/blocks.js";
import { fold } from "../model/fold.js";
import type { Call, Place, Pou, Stmt } from "../model/program.js";
import { allExpressions, describePlace } from "../model/walk.js";
import { onEveryPath, placeKey } from "./flow.js";

/** A timer that is not called keeps its outputs, and its clock runs on. */
export function checkTimers(pou: Pou, reporter: Reporter): void {
  const settled = new Set(onEveryPath(pou.body, calledForSure).keys());
  for (const expr of allExpressions(pou).toSorted((a, b) => a.span.start - b.span.start)) {
    if (expr.kind !== "call" || !expr.instance || !keepsTime(expr.pou)) continue;
    const key = placeKey(expr.instance);
    if (key === undefined || settled.has(key)) continue;
    settled.add(key);
    const message = `The timer ${expr.pou.isStandard ? "" : "in "}\`${describePlace(expr.instance)}\` is not called in every scan. While it is skipped its outputs freeze and its clock runs on. Call it always, and pass it the condition.`;
    reporter.warn("conditional-timer", expr.span, message);
  }
}

const keepers = new WeakMap<Pou, boolean>();

function keepsTime(pou: Pou): boolean {
  const keeps =
    keepers.get(pou) ??
    (pou.isStandard
      ? TIMERS.has(pou.key)
      : allExpressions(pou).some((expr) => expr.kind === "call" && keepsTime(expr.pou)));
  keepers.set(pou, keeps);
  return keeps;
}

function calledForSure(stmt: Stmt): Place[] {
  const call = stmt.kind === "evaluate" ? stmt.call : undefined;
  return call?.kind === "call" && call.instance && isEnabled(call) ? [call.instance] : [];
}

function isEnabled({ inputs }: Call): boolean {
  return [...inputs].every(([{ key }, value]) => key !== "EN" || fold(value) === true);
}
