import type { AdapterSignature } from "./adapter.js";
import { isGivenFiles, mayBeOutput, signatureOf } from "./declared.js";
import { validate as matchesSchema } from "./generated/validator.js";
import { Ancestry } from "./graph.js";
import { misfit } from "./misfit.js";
import { isIrreversible, PLAN_FORMAT, RISKS } from "./plan.js";
import type { Action, AdapterWork, Declaration, Plan, Step, Work } from "./plan.js";
import { findBypasses } from "./proof.js";
import { commandExprs, producersRead, stepExprs, workExprs, worksOf } from "./uses.js";
import { own } from "./value.js";

const MAX_DEPTH = 500;

export type PlanReading = { readonly plan: Plan } | { readonly problem: string };

/** A plan file may have been edited, so it gets the compiler's proofs again. */
export function validatePlan(data: unknown, adapters: readonly AdapterSignature[]): PlanReading {
  if (nestsDeeper(data, MAX_DEPTH)) return { problem: `it nests more than ${MAX_DEPTH} deep` };
  const format = typeof data === "object" && data !== null && "format" in data ? data.format : undefined;
  if (typeof format === "number" && format > PLAN_FORMAT) {
    return {
      problem: `it has format ${format}, and this Trellis reads format ${PLAN_FORMAT}; upgrade Trellis`,
    };
  }
  if (!matchesSchema(data)) {
    const paths = (matchesSchema.errors ?? []).map((error) => error.instancePath);
    const deepest = paths.reduce((a, b) => (b.length > a.length ? b : a), "");
    return { problem: `${deepest || "its top level"} does not follow the plan schema` };
  }
  const [problem] = structuralProblems(data, adapters);
  return problem === undefined ? { plan: data } : { problem };
}

function nestsDeeper(data: unknown, limit: number): boolean {
  if (typeof data !== "object" || data === null) return false;
  return limit === 0 || Object.values(data).some((inner) => nestsDeeper(inner, limit - 1));
}

function* structuralProblems(plan: Plan, adapters: readonly AdapterSignature[]): Generator<string> {
  const ancestry = new Ancestry(plan.steps);
  const stepOf = new Map<string, Step>();
  const readProblems = function* (step: Step, producers: readonly string[]): Generator<string> {
    for (const id of step.leftOut === undefined ? producers : []) {
      const source = stepOf.get(id);
      if (!source || (source !== step && !ancestry.isAncestor(source.id, step.id))) {
        yield `${step.id} reads an output of ${id}, which does not come before it`;
      }
    }
  };
  for (const step of plan.steps) {
    for (const id of step.needs) {
      const need = stepOf.get(id);
      if (need?.id !== id) yield `${step.id} needs ${id}, which is not an earlier step`;
      else if (need.handler) yield `${step.id} needs the handler ${id}`;
    }
    for (const id of step.onFailure) {
      if (!ancestry.node(id)?.handler) yield `${id} is not a handler, yet ${step.id} names it as one`;
    }
    if (step.handler && !mayBeHandler(step)) yield `${step.id} cannot be a handler`;
    if (step.kind === "action") yield* actionProblems(step);
    if (step.kind === "phase" && step.retryFrom !== undefined) {
      if (!ancestry.isAncestor(step.retryFrom, step.id)) yield `${step.id} retries from no ancestor`;
    }
    yield* readProblems(step, producersRead(stepExprs(step)));
    for (const { id, work } of step.kind === "phase" ? step.checks : []) {
      yield* readProblems(step, producersRead(workExprs(work)));
      if (stepOf.has(id)) yield `${id} occurs twice`;
      stepOf.set(id, step);
    }
    if (stepOf.has(step.id)) yield `${step.id} occurs twice`;
    stepOf.set(step.id, step);
    for (const { work } of worksOf(step)) yield* adapterProblems(step, work, adapters);
  }
  for (const { step, missing } of findBypasses(ancestry, 1)) {
    yield `${step.id} can be reached without ${missing.map(({ id }) => id).join(", ")}`;
  }
}

function mayBeHandler(step: Step): boolean {
  if (step.needs.length > 0 || step.kind === "gate") return false;
  return step.kind === "phase" ? !step.mandatory : step.risk !== "L3";
}

function* actionProblems({ id, risk, impact, irreversible, assessment }: Action): Generator<string> {
  if (isIrreversible(risk) && impact.length === 0) yield `${id} is ${risk} and states no impact`;
  if (risk === "L3" && !(irreversible && assessment))
    yield `${id} is L3 and lacks irreversible or assessment`;
}

function* adapterProblems(step: Step, work: Work, adapters: readonly AdapterSignature[]): Generator<string> {
  if (work.kind !== "adapter") return;
  const kind = step.kind === "action" ? "action" : "check";
  if (work.declared) yield* declarationProblems(step, work, work.declared, adapters);
  const known = work.declared ? [signatureOf(work.adapter, work.declared)] : adapters;
  const signature = known.find((adapter) => adapter.name === work.adapter && adapter.kind === kind);
  if (!signature) {
    yield `${step.id} uses ${work.adapter}, which is no ${kind} adapter of this Trellis`;
    return;
  }
  if (signature.wholeTree && !work.wholeTree) yield `${step.id} must belong to the whole work tree`;
  for (const [name, argument] of Object.entries(signature.args)) {
    if (argument.default === undefined && !(name in work.args))
      yield `${step.id} gives ${work.adapter} no ${name}`;
  }
  if (step.kind === "action" && RISKS.indexOf(step.risk) < RISKS.indexOf(signature.riskFloor ?? "L0")) {
    yield `${step.id} states ${step.risk}, and ${work.adapter} is at least ${signature.riskFloor}`;
  }
}

function* declarationProblems(
  { id }: Step,
  { adapter: name, args, wholeTree }: AdapterWork,
  declaration: Declaration,
  adapters: readonly AdapterSignature[],
): Generator<string> {
  const { command, version, params, outputs } = declaration;
  if (name.includes(".") || adapters.some((adapter) => adapter.name === name))
    yield `${id} declares ${name}, which is a name for built-in adapters`;
  if ([command, version].flatMap(commandExprs).some(({ op }) => op !== "const"))
    yield `${id} has a value in the command of ${name}`;
  if (!Object.values(outputs).every(mayBeOutput))
    yield `${id} gives ${name} an output of a type that none can have`;
  if (!wholeTree && !isGivenFiles(args, declaration)) yield `${id} must belong to the whole work tree`;
  for (const [param, expr] of Object.entries(args)) {
    const type = own(params, param);
    if (!type) yield `${id} gives ${name} ${param}, which it does not take`;
    const wrong = type && expr.op === "const" ? misfit(expr.value, type, param) : undefined;
    if (wrong !== undefined) yield `in ${id}, ${wrong}`;
  }
}
