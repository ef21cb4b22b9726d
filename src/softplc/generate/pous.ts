/** Each program, block and function becomes one JavaScript function. */
import { MAX_WORK_PER_SCAN } from "../limits.js";
import { isOwn, type Pou, type Variable } from "../model/program.js";
import { sizeOf } from "../model/types.js";
import { bodiesOf, statementsIn } from "../model/walk.js";
import { chart } from "./chart.js";
import { statements } from "./statements.js";
import { initialValue, storageOf } from "./storage.js";
import type { Unit } from "./unit.js";

export function paramsOf({ variables }: Pou): Variable[] {
  return [...variables.values()].filter(({ section }) => section === "input" || section === "inOut");
}

export function bodyName(pou: Pou, unit: Unit): string {
  if (pou.kind !== "function") return unit.define([pou, "body"], "s", () => instanceBody(pou, unit), pou);
  const params = ["out", ...paramsOf(pou).map(({ key }) => `v${key}`)].join(", ");
  return unit.define([pou, "body"], params, () => functionBody(pou, unit), pou);
}

/** Calls can multiply without any loop. The limit is the higher one, so that an endless loop is named first. */
function countWork(pou: Pou, fresh: readonly Variable[], unit: Unit): string {
  if (pou.isStandard) return "";
  const values = fresh.reduce((sum, { type }) => sum + sizeOf(type), 0);
  const work = 1 + bodiesOf(pou).flatMap(statementsIn).length + (values >> 2);
  return `if ((G.work += ${work}) > ${2 * MAX_WORK_PER_SCAN}) endless(${unit.site(pou.declaration.name.span)});`;
}

function resets(variables: readonly Variable[], unit: Unit): string[] {
  return variables.map(
    (each) => `${storageOf(each, unit)} = ${initialValue(each.type, each.initial, unit)};`,
  );
}

function functionBody(pou: Pou, unit: Unit): string {
  const params = new Set(paramsOf(pou));
  const own = [...pou.variables.values()].filter(isOwn);
  const locals = own.filter((variable) => !params.has(variable));
  const outputs = own.filter(({ section }) => section === "output" || section === "inOut");
  const leave = pou.variables.has(pou.key) ? `return v${pou.key};` : "return;";
  return [
    countWork(pou, locals, unit),
    ...resets(locals, unit).map((reset) => `let ${reset}`),
    `if (!vEN) { if (out) out.ENO = false; ${leave} }`,
    `vENO = true; body: { ${statements(pou.body, unit)} }`,
    `if (out) { out.ran = true; ${outputs.map(({ key }) => `out.${key} = v${key};`).join(" ")} }`,
    leave,
  ].join("\n");
}

function instanceBody(pou: Pou, unit: Unit): string {
  const own = [...pou.variables.values()].filter(isOwn);
  const temporaries = own.filter(({ section }) => section === "temp");
  const edges = own.filter(({ edge }) => edge);
  const detect = ({ key, edge }: Variable): string =>
    `{ const now = s.${key}; s.${key} = now !== s.was${key} && now === ${edge === "R_EDGE"}; s.was${key} = now; }`;
  return [
    countWork(pou, temporaries, unit),
    pou.kind === "block" ? "if (!(s.ENO = s.EN)) return;" : "",
    ...resets(temporaries, unit),
    ...edges.map(detect),
    `body: { ${pou.chart ? chart(pou.chart, unit) : statements(pou.body, unit)} }`,
    ...edges.map(({ key }) => `s.${key} = s.was${key};`),
  ].join("\n");
}
