/** The double coil: an output is written, and then written again whatever the first value was. */
import { placeOf, type Reporter } from "../diagnostic.js";
import { fold } from "../model/fold.js";
import {
  isOwn,
  isPlace,
  rootOf,
  type Place,
  type Pou,
  type Stmt,
  type Stmts,
  type Variable,
} from "../model/program.js";
import {
  bodiesIn,
  bodiesOf,
  describePlace,
  expressionsOf,
  statementsIn,
  within,
  writtenBy,
} from "../model/walk.js";
import { isOutput, mayLeave, onEveryPath, placeKey } from "./flow.js";

interface Write {
  readonly place: Place;
  /** A constant at the top of a body, which every branch below may set again. */
  readonly isDefault: boolean;
  wasRead: boolean;
}

export function checkOverwrites(pou: Pou, reporter: Reporter): void {
  for (const body of bodiesOf(pou)) checkBody(body, reporter);
}

function checkBody(body: Stmts, reporter: Reporter): void {
  const earlier = new Map<Variable, Map<string, Write>>();
  for (const stmt of body) {
    for (const inner of bodiesIn(stmt)) checkBody(inner, reporter);
    const all = statementsIn([stmt]);
    const { read, mayReadShared } = readsOf(all);
    for (const [key, place] of onEveryPath([stmt], outputsWrittenBy)) {
      const first = earlier.get(rootOf(place))?.get(key);
      const buildsOnIt = read.has(rootOf(place)) || (mayReadShared && !isOwn(rootOf(place)));
      if (first && !buildsOnIt && !(first.isDefault && all.length > 1)) report(first, place, reporter);
    }
    for (const variable of mayReadShared
      ? [...read, ...[...earlier.keys()].filter((each) => !isOwn(each))]
      : read)
      for (const write of earlier.get(variable)?.values() ?? []) write.wasRead = true;
    const isDefault = stmt.kind === "assign" && fold(stmt.value) !== undefined;
    for (const place of all.flatMap(outputsWrittenBy)) {
      const [root, key] = [rootOf(place), placeKey(place)];
      if (key !== undefined)
        earlier.set(
          root,
          (earlier.get(root) ?? new Map<string, Write>()).set(key, { place, isDefault, wasRead: false }),
        );
    }
    if (mayLeave(stmt)) earlier.clear();
  }
}

function outputsWrittenBy(stmt: Stmt): Place[] {
  return writtenBy(stmt).filter((place) => isOutput(rootOf(place)));
}

/** An in-out counts as read, and a call of the user's own code may read any global or address. */
function readsOf(statements: readonly Stmt[]): { read: Set<Variable>; mayReadShared: boolean } {
  const expressions = within(statements.flatMap(expressionsOf));
  const calls = expressions.filter((expr) => expr.kind === "call");
  const targets = new Set(statements.flatMap(writtenBy).map(variableOf));
  const passed = calls.flatMap(({ inputs }) => [...inputs.values()].filter(isPlace));
  const places = [
    ...expressions.filter((expr) => expr.kind === "variable").filter((place) => !targets.has(place)),
    ...passed,
  ];
  return {
    read: new Set(places.map(rootOf)),
    mayReadShared: calls.some(({ pou }) => !pou.isStandard && sharesVariables(pou)),
  };
}

function sharesVariables({ variables }: Pou): boolean {
  return [...variables.values()].some(
    (variable) =>
      !isOwn(variable) || (variable.type.kind === "struct" && variable.type.pou?.isStandard === false),
  );
}

function variableOf(place: Place): Place {
  return place.kind === "variable" ? place : variableOf(place.of);
}

function report({ place: first, wasRead }: Write, second: Place, reporter: Reporter): void {
  const { span } = second;
  const message = `\`${describePlace(second)}\` is written twice: this always replaces the value from ${placeOf(first.span, span)}. Join the two into one assignment.`;
  if (wasRead) reporter.warn("output-written-twice", span, message);
  else reporter.error("output-written-twice", span, message);
}
