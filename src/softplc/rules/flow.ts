/** What the rules need to know of the paths through a body. */
import { fold } from "../model/fold.js";
import { rootOf, type Place, type Stmt, type Stmts, type Variable } from "../model/program.js";
import { bodiesIn, statementsIn } from "../model/walk.js";

export function storageKey({ address, key, section }: Variable): string {
  return address?.text ?? (section === "global" ? `::${key}` : key);
}

/** Equal for two places in one body that are sure to be the same. Missing where an index is not constant. */
export function placeKey(place: Place): string | undefined {
  if (place.kind === "variable") return storageKey(rootOf(place));
  const whole = placeKey(place.of);
  const parts =
    place.kind === "element"
      ? place.indices.map(({ index }) => fold(index))
      : [place.kind === "bit" ? place.index : place.field.key];
  return whole === undefined || parts.includes(undefined) ? undefined : `${whole}.${parts.join()}`;
}

export function isOutput({ section, address, isImplicit }: Variable): boolean {
  return !isImplicit && (section === "output" || address?.area === "Q");
}

export function isJump({ kind }: Stmt): boolean {
  return kind === "return" || kind === "exit" || kind === "continue";
}

/** Whether what follows the statement may be skipped. */
export function mayLeave(stmt: Stmt): boolean {
  if ("body" in stmt) return statementsIn(stmt.body).some(({ kind }) => kind === "return");
  return isJump(stmt) || bodiesIn(stmt).some((body) => body.some(mayLeave));
}

/** Whether one of its bodies always runs. */
export function isExhaustive(stmt: Stmt): boolean {
  if (!("branches" in stmt)) return stmt.kind === "repeat";
  if (stmt.otherwise || stmt.kind === "if") return stmt.otherwise !== undefined;
  const { type } = stmt.selector;
  const labels = stmt.branches.flatMap((branch) => branch.labels);
  return (
    type.kind === "enum" &&
    type.values.every((_, value) => labels.some(({ low, high }) => low <= value && value <= high))
  );
}

/** The places that `own` gives for some statement on every path through the body. */
export function onEveryPath(body: Stmts, own: (stmt: Stmt) => readonly Place[]): Map<string, Place> {
  const found = new Map<string, Place>();
  for (const stmt of body) {
    for (const place of own(stmt)) {
      const key = placeKey(place);
      if (key !== undefined && !found.has(key)) found.set(key, place);
    }
    const [first = [], ...others] = isExhaustive(stmt)
      ? bodiesIn(stmt).map((inner) => onEveryPath(inner, own))
      : [];
    for (const [key, place] of first)
      if (!found.has(key) && others.every((other) => other.has(key))) found.set(key, place);
    if (mayLeave(stmt)) break;
  }
  return found;
}
