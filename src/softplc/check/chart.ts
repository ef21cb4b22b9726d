/** Textual sequential function charts. */
import { didYouMean } from "../diagnostic.js";
import {
  QUALIFIERS,
  type Action,
  type Association,
  type Chart,
  type Step,
  type Variable,
} from "../model/program.js";
import { isOf, TYPES, type Structure } from "../model/types.js";
import type { Association as AssociationSyntax, ChartElement, Name, PouDeclaration } from "../syntax/ast.js";
import { Declared } from "./declared.js";
import { checkTarget, checkValue } from "./expressions.js";
import { variableNamed, type Scope } from "./scope.js";
import { checkBody, checkCondition } from "./statements.js";

export function declareSteps(chart: readonly ChartElement[], { variables }: Scope): void {
  for (const step of chart.filter((element) => element.kind === "step")) {
    const field = (key: string, type: Variable["type"]): [string, Variable] => [
      key,
      variableNamed({ text: key, key, span: step.name.span }, "field", type),
    ];
    const fields = new Map([field("X", TYPES.BOOL), field("T", TYPES.TIME)]);
    const type: Structure = { kind: "struct", name: "a step", fields, size: 2, depth: 1 };
    variables.define(step.name, () => variableNamed(step.name, "step", type));
  }
}

export function checkChart({ chart, kind, name }: PouDeclaration, scope: Scope): Chart {
  const { reporter } = scope;
  const actions = new Declared<Action>(reporter, ({ text, span }) => ({ name: text, span, work: [] }));
  for (const action of chart.filter((element) => element.kind === "action")) {
    if (scope.variables.has(action.name.key))
      reporter.error(
        "duplicate",
        action.name.span,
        `\`${action.name.text}\` is already a variable or a step.`,
      );
    actions.define(action.name, () => ({
      name: action.name.text,
      span: action.name.span,
      work: checkBody(action.body, scope),
    }));
  }
  const steps = new Map<string, Step>();
  for (const step of chart.filter((element) => element.kind === "step")) {
    const variable = scope.variables.get(step.name.key);
    const associations = step.associations.flatMap(
      (association) => checkAssociation(association, actions, scope) ?? [],
    );
    if (variable) steps.set(variable.key, { variable, isInitial: step.isInitial, associations });
  }
  const stepsNamed = (names: readonly Name[]): Step[] =>
    names.flatMap(({ key, text, span }) => {
      const suggestion = steps.has(key)
        ? ""
        : didYouMean(
            text,
            [...steps.values()].map(({ variable }) => variable.name),
          );
      if (!steps.has(key)) reporter.error("unknown-name", span, `There is no step \`${text}\`.${suggestion}`);
      return steps.get(key) ?? [];
    });
  const transitions = chart
    .filter((element) => element.kind === "transition")
    .map(({ span, priority, from, to, condition }) => ({
      span,
      priority,
      from: stepsNamed(from),
      to: stepsNamed(to),
      condition: checkCondition(condition, scope),
    }));
  if (kind === "function")
    reporter.error("chart", name.span, "A function keeps no state, so it cannot be a chart.");
  else if (![...steps.values()].some(({ isInitial }) => isInitial))
    reporter.error("chart", chart[0]?.span ?? name.span, "This chart has no INITIAL_STEP.");
  return { steps: [...steps.values()], transitions, actions: [...actions.all().values()] };
}

function checkAssociation(
  written: AssociationSyntax,
  actions: Declared<Action>,
  scope: Scope,
): Association | undefined {
  const { action: name, duration } = written;
  const { span } = name;
  const refuse = (message: string): undefined => scope.reporter.error("chart", span, message);
  const qualifier = QUALIFIERS.find((each) => each === (written.qualifier?.key ?? "N"));
  if (!qualifier) return refuse(`An action's qualifier is one of ${QUALIFIERS.join(", ")}.`);
  if (/[LD]/.test(qualifier) !== (duration !== undefined))
    return refuse(
      duration
        ? `${qualifier} takes no time.`
        : `${qualifier} needs a time, as in \`${name.text}(${qualifier}, T#2s)\`.`,
    );
  if (!actions.has(name.key)) {
    if (!scope.variables.has(name.key))
      return refuse(
        `There is no action or variable \`${name.text}\`.${didYouMean(name.text, [...actions.names, ...scope.variables.names])}`,
      );
    const work = checkTarget({ kind: "name", span, name }, scope);
    if (work && !isOf(work.type, "bool"))
      refuse(`A step can hold a BOOL, but \`${name.text}\` is ${work.type.name}.`);
    if (work) actions.define(name, () => ({ name: name.text, span, work }));
  }
  const action = actions.get(name.key);
  if (action && "kind" in action.work && !written.qualifier)
    scope.reporter.reject(
      span,
      "a step that sets a variable with no qualifier",
      `It would never set it. Write \`${name.text}(N)\`.`,
    );
  const time = duration && checkValue(duration, TYPES.TIME, scope);
  return action && { span, action, qualifier, isImplied: !written.qualifier, duration: time };
}
