/** What a program's text says about the inputs that are worth trying. */
import type { Design } from "../compile.js";
import { fold } from "../model/fold.js";
import { CLOCK, type Expr, isPlace, type Place, type Variable } from "../model/program.js";
import {
  blockOf,
  boundsOf,
  isOf,
  TIMES,
  WHOLE,
  wholeValue,
  type Initial,
  type Scalar,
  type Type,
} from "../model/types.js";
import { allExpressions, within } from "../model/walk.js";
import { isComparison } from "../syntax/ast.js";
import { neighboursOf } from "./constants.js";
import { variablesIn, type Reach } from "./reach.js";

export interface Preset {
  readonly node: Extract<Initial, { kind: "value" }>;
  readonly type: Type;
}

/** The single values in what a variable starts with. */
export function presetsIn(node: Initial | undefined, type: Type | undefined): Preset[] {
  if (node?.kind === "value" && type) return [{ node, type }];
  if (node?.kind === "elements" && type?.kind === "array")
    return node.runs.flatMap(({ value }) => presetsIn(value, type.element));
  if (node?.kind !== "fields" || type?.kind !== "struct") return [];
  return [...node.fields].flatMap(([key, value]) => presetsIn(value, type.fields.get(key)?.type));
}

/** Every constant that is written in the user's code or stands behind a name there. */
export function constantsOf({ pous, read }: Reach): { readonly value: Scalar; readonly type: Type }[] {
  const written = [...pous].filter(({ isStandard }) => !isStandard).flatMap(allExpressions);
  return [
    ...written.flatMap((expr) => {
      const value = fold(expr);
      return value === undefined ? [] : { value, type: expr.type };
    }),
    ...[...read]
      .flatMap(({ initial, type }) => presetsIn(initial ?? type.initial, type))
      .map(({ node, type }) => ({ value: node.value, type })),
  ];
}

/** In about nanoseconds. Texts and dates cost most. */
export function costOfScan({ expressions }: Reach): number {
  const isCostly = (expr: Expr): boolean =>
    expr.kind === "standard" && [expr, ...expr.args].some(({ type }) => isOf(type, "string", "date", "dt"));
  return expressions.reduce((sum, expr) => sum + (isCostly(expr) ? 500 : 1), 1);
}

/**
 * Whether nothing but `driven` comes in from outside, and nothing but `shown` goes out. A global or an address may belong
 * to a panel, a flag or a number that nothing writes is likely an input, and an RTC tells the date.
 */
export function isClosed(
  { controller, top }: Design,
  reach: Reach,
  driven: readonly Place[],
  shown: readonly Place[],
): boolean {
  const [ins, outs] = [new Set(variablesIn(within(driven))), new Set(variablesIn(within(shown)))];
  const outermost = [...reach.pous].filter(
    (pou) => pou.key === top.name.key || controller.instances.some(({ call }) => call.pou === pou),
  );
  const ports = new Set(outermost.flatMap(({ variables }) => [...variables.values()]));
  const unset = new Set(neverSet(reach));
  const isOpen = (variable: Variable): boolean => {
    const { section, address, isConstant, isImplicit, initial, type } = variable;
    if (isConstant || isImplicit || variable === CLOCK || ins.has(variable)) return false;
    if (address?.area === "Q") return !outs.has(variable);
    if (address || section === "global") return true;
    if ((section === "input" || section === "inOut") && ports.has(variable)) return true;
    return unset.has(variable) && !(initial !== undefined && isOf(type, "real", ...TIMES));
  };
  return (
    ![...reach.read].some(isOpen) &&
    ![...reach.pous].some(({ isStandard, key }) => isStandard && key === "RTC")
  );
}

/** What the user's code reads, and nothing in it ever sets. */
function neverSet({ pous, read, given }: Reach): Variable[] {
  const ofStandard = new Set(
    [...pous].flatMap(({ isStandard, variables }) => (isStandard ? [...variables.values()] : [])),
  );
  const ofCharts = new Set(
    [...pous]
      .flatMap(({ chart }) => chart?.steps ?? [])
      .flatMap(({ variable }) => [
        variable,
        ...(variable.type.kind === "struct" ? variable.type.fields.values() : []),
      ]),
  );
  return [...read].filter((variable) => {
    const { isConstant, isImplicit, type } = variable;
    const isOwn = variable !== CLOCK && !isImplicit && !ofStandard.has(variable) && !ofCharts.has(variable);
    return isOwn && !isConstant && !blockOf(type) && !given.has(variable);
  });
}

/** The globals, flags and in-outs of the top that the code reads, and that nothing sets or drives. A panel or a caller might. */
export function unwrittenIn({ top }: Design, reach: Reach, driven: readonly Place[]): Variable[] {
  const drivenKeys = new Set(variablesIn(within(driven)).map(({ key }) => key));
  const ofTop = [...([...reach.pous].find(({ key }) => key === top.name.key)?.variables.values() ?? [])];
  const inOuts = ofTop.filter(
    (variable) => variable.section === "inOut" && reach.read.has(variable) && !reach.written.has(variable),
  );
  const isLikely = ({ section, address, type }: Variable): boolean =>
    !address &&
    (section === "global" || ((section === "local" || section === "field") && isOf(type, "bool")));
  return [...neverSet(reach).filter(isLikely), ...inOuts].filter(({ key }) => !drivenKeys.has(key));
}

/** For an integer that is only ever compared with literals: a value from each stretch between those, and those that a fault makes of them. */
export function valuesThatMatter(place: Place, reach: Reach): Scalar[] | undefined {
  const { type } = place;
  const variable =
    place.kind === "field" ? place.field : place.kind === "variable" ? place.variable : undefined;
  if (!variable || variable.section === "field" || !isOf(type, ...WHOLE)) return undefined;
  const isAlias = (other: Variable): boolean =>
    other !== variable && other.address !== undefined && other.address.text === variable.address?.text;
  if (reach.controller.located.some(isAlias) || reach.written.has(variable)) return undefined;
  const isIt = (expr: Expr): boolean => isPlace(expr) && variablesIn([expr])[0] === variable;
  const limits = reach.expressions.flatMap((expr) => {
    if (expr.kind !== "binary" || !isComparison(expr.operator) || isIt(expr.left) === isIt(expr.right))
      return [];
    const other = isIt(expr.left) ? expr.right : expr.left;
    const isPlain = other.kind === "constant" || other.kind === "variable";
    return (isPlain ? fold(other) : undefined) ?? [];
  });
  if (limits.length !== reach.expressions.filter(isIt).length) return undefined;
  const { low, high } = type.subrange ?? boundsOf(type);
  const near = limits
    .flatMap((limit) => [limit, ...neighboursOf(limit, type, 1n).map(({ value }) => value)])
    .map(BigInt);
  const values = new Set([low, ...near.flatMap((value) => [value - 1n, value, value + 1n])]);
  return [...values].filter((value) => value >= low && value <= high).map((value) => wholeValue(value, type));
}
