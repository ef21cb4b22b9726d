import { Ancestry, orderByNeeds } from "../../plan/graph.js";
import type { AttributeName } from "../blocks.js";
import type { Span } from "../source.js";
import type { Expression } from "../syntax/ast.js";
import type { Context, Session } from "./context.js";
import { siteOf, stepsOf, usesAround, type Entity, type StepDraft, type UseDraft } from "./drafts.js";
import { branchesOf, check } from "./expressions.js";
import { followSteps } from "./references.js";
import { reportUnknownName } from "./unknown-names.js";

export interface Graph {
  /** Needs first. */
  readonly steps: readonly StepDraft[];
  /** Missing where a mistake, or a param that was not given, leaves the order in doubt. */
  readonly ancestry: Ancestry<StepDraft> | undefined;
  readonly retryTargets: ReadonlyMap<StepDraft, StepDraft>;
}

interface Target {
  readonly entity: Entity;
  readonly span: Span;
  /** It hangs on a param that was not given. All that it might be is needed, which can only hide a fault. */
  readonly guessed: boolean;
}

/** Resolves `needs`, `on_failure` and `retry_from`, and puts the steps in order. */
export function link(steps: readonly StepDraft[], session: Session, mistakesBefore: number): Graph {
  const linker = new Linker(session);
  const { reporter } = session;
  for (const step of steps) linker.linkHandlers(step);
  for (const step of steps) linker.linkNeeds(step);
  const { order, cycles } = orderByNeeds(steps);
  for (const cycle of cycles) linker.reportCycle(cycle);
  const damaged = steps.some((step) => [step, ...usesAround(step)].some(({ outline }) => outline.damaged));
  const ancestry =
    cycles.length > 0 || damaged || reporter.mistakes > mistakesBefore ? undefined : new Ancestry(order);
  const retryTargets = new Map<StepDraft, StepDraft>();
  const actions = ancestry?.maskWhere(({ outline }) => outline.kind === "action") ?? 0n;
  for (const step of order) {
    const target = linker.retryTarget(step, ancestry, actions);
    if (target) retryTargets.set(step, target);
  }
  return { steps: order, ancestry, retryTargets };
}

class Linker {
  private readonly edges = new Map<StepDraft, Map<string, Target>>();
  private readonly resolved = new Map<StepDraft | UseDraft, Map<AttributeName, Target[]>>();

  constructor(private readonly session: Session) {}

  linkHandlers(step: StepDraft): void {
    for (const owner of [step, ...usesAround(step)]) {
      for (const { step: handler, span } of this.singleSteps(owner, "on_failure")) {
        const { outline, id } = handler;
        const broken = outline.kind === "gate" ? "be a gate" : outline.mandatory ? "be mandatory" : undefined;
        if (broken) this.session.reporter.report("bad-handler", span, { id, rule: broken });
        else if (!step.onFailure.includes(handler)) step.onFailure.push(handler);
        handler.handler ||= !broken;
      }
    }
  }

  linkNeeds(step: StepDraft): void {
    const { reporter } = this.session;
    // A `use` puts its needs before the steps that have none.
    const targets = [step, ...usesAround(step)]
      .map((owner) => this.targets(owner, "needs"))
      .find((each) => each.length > 0);
    if (step.handler) {
      step.onFailure = [];
      for (const name of ["needs", "on_failure", "retry_from"] as const) {
        const attribute = step.outline.attributes.get(name);
        const isEmpty = attribute?.value.kind === "list" && attribute.value.items.length === 0;
        if (attribute && !isEmpty)
          reporter.report("bad-handler", attribute.name.span, { id: step.id, rule: `have \`${name}\`` });
      }
      return;
    }
    const edges = new Map<string, Target>();
    for (const target of targets ?? []) {
      const { entity, span } = target;
      const all = stepsOf(entity);
      const needed = all.filter(({ handler }) => !handler);
      if (all[0] && needed.length === 0)
        reporter.report("bad-handler", span, { id: all[0].id, rule: "be needed" });
      if (all.length === 0) this.refuseEmptyUse(entity, span);
      reporter.spend(all.length * 20, span);
      for (const { id } of needed) if (id !== step.id || !target.guessed) edges.set(id, target);
    }
    step.needs = [...edges.keys()];
    this.edges.set(step, edges);
  }

  reportCycle(cycle: readonly StepDraft[]): void {
    const [first] = cycle;
    if (!first) return;
    const labels = cycle.map((step, position) => {
      const { id } = cycle[position + 1] ?? first;
      const edge = this.edges.get(step)?.get(id);
      return {
        span: edge?.span ?? siteOf(step),
        text: `\`${step.id}\` needs \`${id}\``,
        guessed: edge?.guessed && step.scope.live,
      };
    });
    if (labels.some(({ guessed }) => guessed)) return;
    const [main, ...related] = labels.filter(({ span }) => !span.file.isStdlib);
    const chain = [...cycle, first].map(({ id }) => id);
    this.session.reporter.report(
      "cycle",
      main?.span ?? siteOf(first),
      { what: "steps", chain },
      related.slice(0, 5),
    );
  }

  retryTarget(
    step: StepDraft,
    ancestry: Ancestry<StepDraft> | undefined,
    actions: bigint,
  ): StepDraft | undefined {
    if (step.handler || step.outline.kind === "gate" || step.outline.kind === "action") return undefined;
    const [found] = [step, ...usesAround(step)].flatMap((owner) => this.singleSteps(owner, "retry_from"));
    if (!found || !ancestry) return undefined;
    const { id, outline } = found.step;
    const between = ancestry.ancestors(step.id, actions).find((action) => ancestry.isAncestor(id, action.id));
    let why: string | undefined;
    if (!outline.attributes.has("task")) why = "it has no task";
    else if (!ancestry.isAncestor(id, step.id)) why = `it does not come before \`${step.id}\``;
    else if (between) why = `the action \`${between.id}\` lies in between, and would be repeated`;
    if (why !== undefined) this.session.reporter.report("bad-retry", found.span, { id, why });
    return found.step;
  }

  /** Needing a `use` with no steps would also drop what that `use` needs. */
  private refuseEmptyUse(entity: Entity, span: Span): void {
    if (entity.kind === "use" && !entity.members) this.session.reporter.mistakes++;
    else
      this.session.reporter.report("bad-value", span, {
        problem: `\`${entity.id}\` has no steps to wait for`,
        help: "Remove it from `needs`.",
      });
  }

  private singleSteps(owner: StepDraft | UseDraft, name: AttributeName): { step: StepDraft; span: Span }[] {
    return this.targets(owner, name).flatMap(({ entity, span }) => {
      if (entity.kind === "step") return { step: entity, span };
      this.session.reporter.report("type-mismatch", span, {
        expected: "one step",
        found: `a ${entity.kind}`,
        help: "Name one of its steps.",
      });
      return [];
    });
  }

  private targets(owner: StepDraft | UseDraft, name: AttributeName): Target[] {
    const attribute = owner.outline.attributes.get(name);
    if (!attribute) return [];
    const cache = this.resolved.get(owner) ?? new Map<AttributeName, Target[]>();
    const context = { session: this.session, scope: owner.scope };
    const targets = cache.get(name) ?? this.resolve(attribute.value, context, owner, name === "needs");
    this.resolved.set(owner, cache.set(name, targets));
    return targets;
  }

  private resolve(
    expression: Expression,
    context: Context,
    owner: StepDraft | UseDraft,
    wantsList: boolean,
  ): Target[] {
    const { reporter } = this.session;
    const { span } = expression;
    if (expression.kind === "if") {
      const { condition, branches } = branchesOf(expression, context);
      return branches.flatMap((branch) => {
        const targets = this.resolve(branch.expression, branch.context, owner, wantsList);
        return branch.possible
          ? targets.map((target) => (condition.expr ? target : { ...target, guessed: true }))
          : [];
      });
    }
    if (expression.kind === "list" && wantsList)
      return expression.items.flatMap((item) => this.resolve(item, context, owner, false));
    if (expression.kind === "literal" && expression.value === null) return [];
    const isLost =
      expression.kind === "reference" &&
      !wantsList &&
      this.session.program.lostNames.has(expression.head.text) &&
      !context.scope.hasStep(expression.head.text);
    if (expression.kind === "missing" || isLost) reporter.mistakes++;
    else if (expression.kind !== "reference" || wantsList || context.scope.value(expression.head.text)) {
      const help = wantsList
        ? "Write it as `needs = [a, b]`."
        : "Write the step's name, with no quotes and no brackets.";
      const found = expression.kind === "reference" && wantsList ? "one name" : "a value";
      reporter.report("type-mismatch", span, {
        expected: wantsList ? "a list of steps" : "a step",
        found,
        help,
      });
    } else if (!context.scope.hasStep(expression.head.text)) {
      reportUnknownName(
        expression.head,
        "step",
        context.scope.stepNames().filter((name) => name !== owner.outline.name.text),
        context,
      );
    } else {
      const found = followSteps(expression, context, check);
      const [first] = found?.entities ?? [];
      if (!found || !first) reporter.mistakes++;
      else if (found.rest.length === 0 && !isCheck(first))
        return found.entities.map((entity) => ({ entity, span, guessed: !found.exact }));
      else
        reporter.report("type-mismatch", span, {
          expected: "a step",
          found: "a part of one",
          help: "Name the whole phase or gate.",
        });
    }
    return [];
  }
}

function isCheck(entity: Entity): boolean {
  return entity.kind === "check" || (entity.kind === "loop" && stepsOf(entity).length === 0);
}
