import { bodiesIn } from "../syntax/walk.js";
import { isPlace, type Expr, type Place, type Pou, type Stmt, type Stmts } from "./program.js";

export { bodiesIn };

export function partsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "field":
    case "bit":
      return [expr.of];
    case "element":
      return [expr.of, ...expr.indices.map(({ index }) => index)];
    case "unary":
      return [expr.operand];
    case "binary":
      return [expr.left, expr.right];
    case "standard":
      return [...expr.args, ...(expr.enable ? [expr.enable] : []), ...outputsOf(expr)];
    case "call":
      return [...(expr.instance ? [expr.instance] : []), ...expr.inputs.values(), ...outputsOf(expr)];
    default:
      return [];
  }
}

/** What a call writes. */
export function outputsOf(expr: Expr): Place[] {
  if (expr.kind === "standard") return expr.done ? [expr.done.target] : [];
  return expr.kind === "call" ? [...expr.outputs.values()].map(({ target }) => target) : [];
}

/** These and all within them. */
export function within(roots: readonly Expr[]): Expr[] {
  const found = [...roots];
  for (const expr of found) found.push(...partsOf(expr));
  return found;
}

/** A statement's own expressions, without those of the statements in it. */
export function expressionsOf(stmt: Stmt): readonly Expr[] {
  switch (stmt.kind) {
    case "assign":
      return [stmt.target, stmt.value];
    case "evaluate":
      return [stmt.call];
    case "if":
      return stmt.branches.map(({ condition }) => condition);
    case "case":
      return [stmt.selector];
    case "for":
      return [stmt.counter, stmt.from, stmt.to, ...(stmt.by ? [stmt.by] : [])];
    case "while":
    case "repeat":
      return [stmt.condition];
    default:
      return [];
  }
}

export function statementsIn(body: Stmts): Stmt[] {
  return body.flatMap((stmt) => [stmt, ...bodiesIn(stmt).flatMap(statementsIn)]);
}

export function bodiesOf({ body, chart }: Pou): Stmts[] {
  return [body, ...(chart?.actions ?? []).flatMap(({ work }) => ("kind" in work ? [] : [work]))];
}

function flagsOf({ chart }: Pou): Place[] {
  return (chart?.actions ?? []).flatMap(({ work }) => ("kind" in work ? [work] : []));
}

export function allExpressions(pou: Pou): Expr[] {
  const { steps = [], transitions = [] } = pou.chart ?? {};
  return within([
    ...bodiesOf(pou).flatMap(statementsIn).flatMap(expressionsOf),
    ...transitions.map(({ condition }) => condition),
    ...steps.flatMap(({ associations }) => associations.flatMap(({ duration }) => duration ?? [])),
    ...flagsOf(pou),
  ]);
}

export function writtenBy(stmt: Stmt): Place[] {
  const own = stmt.kind === "assign" ? [stmt.target] : stmt.kind === "for" ? [stmt.counter] : [];
  return [...within(expressionsOf(stmt)).flatMap(outputsOf), ...own];
}

export function allWritten(pou: Pou): Place[] {
  const inConditions = within((pou.chart?.transitions ?? []).map(({ condition }) => condition));
  return [
    ...bodiesOf(pou).flatMap(statementsIn).flatMap(writtenBy),
    ...flagsOf(pou),
    ...inConditions.flatMap(outputsOf),
  ];
}

/** As the source would spell it. An index that is not a constant is `…`. */
export function describePlace(place: Place): string {
  if (place.kind === "variable") return place.variable.name;
  if (place.kind !== "element")
    return `${describePlace(place.of)}.${place.kind === "bit" ? place.index : place.field.name}`;
  const describe = (index: Expr): string =>
    index.kind === "constant" ? String(index.value) : isPlace(index) ? describePlace(index) : "…";
  return `${describePlace(place.of)}[${place.indices.map(({ index }) => describe(index)).join(", ")}]`;
}
