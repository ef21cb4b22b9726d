import { placeOf, type Reporter } from "../diagnostic.js";
import { fold } from "../model/fold.js";
import type { Action, Association, Chart, Pou } from "../model/program.js";

export function checkChart({ chart }: Pou, reporter: Reporter): void {
  if (!chart) return;
  checkReach(chart, reporter);
  const associations = chart.steps.flatMap((step) => step.associations);
  const last = new Map<Action, Association>();
  for (const association of associations) {
    const { action, qualifier, span } = association;
    const earlier = last.get(action);
    if (earlier && qualifier.startsWith("P")) {
      const message = `OpenPLC v3 lets this pulse switch \`${action.name}\` off in every other scan, whatever the step at ${placeOf(earlier.span, span)} asks. Give each step an action of its own.`;
      reporter.warn("openplc-defect", span, message);
    }
    last.set(action, association);
  }
  for (const action of chart.actions)
    if (!last.has(action))
      reporter.warn(
        "dead-code",
        action.span,
        `This can never run: no step has the action \`${action.name}\`.`,
      );
}

function checkReach({ steps, transitions }: Chart, reporter: Reporter): void {
  const reached = new Set(steps.filter(({ isInitial }) => isInitial));
  const exits = new Map(steps.map((step) => [step, [] as Chart["transitions"][number][]]));
  for (const transition of transitions) for (const step of transition.from) exits.get(step)?.push(transition);
  for (const step of reached) {
    for (const { from, to, condition } of exits.get(step) ?? [])
      if (fold(condition) !== false && from.every((each) => reached.has(each)))
        for (const next of to) reached.add(next);
  }
  for (const { variable } of steps.filter((step) => !reached.has(step)))
    reporter.warn(
      "dead-code",
      variable.span,
      `This can never run: no transition that can fire leads to the step \`${variable.name}\`.`,
    );
}
