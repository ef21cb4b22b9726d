import type { AdapterSignature } from "../../plan/adapter.js";
import { LIMITS } from "../limits.js";
import { Attributes, checkArgumentNames } from "./attributes.js";
import type { Session } from "./context.js";
import { instancesOf, NEVER, type CheckDraft, type Entity, type Instance, type LoopDraft } from "./drafts.js";
import type { StepDraft, Threshold, UseDraft, WorkflowDraft } from "./drafts.js";
import { iterate } from "./loops.js";
import { childrenOf, reportDuplicate, type Outline } from "./outline.js";
import { bindParams, checkSetting, type ParamSource } from "./params.js";
import { settingsWithin, type Profile } from "./profiles.js";
import { Scope } from "./scope.js";
import { readStepOptions, type StepOptions } from "./step-options.js";

export interface Expansion {
  readonly root: WorkflowDraft;
  readonly steps: StepDraft[];
}

/** Flattens `use` and `for` into one list of steps. It needs constants only. */
export function expand(
  workflow: Outline,
  params: ParamSource,
  profile: Profile,
  session: Session,
): Expansion {
  const expander = new Expander(profile, session);
  const root = expander.workflow(workflow, params, undefined, new Map());
  return { root, steps: expander.steps };
}

class Expander {
  readonly steps: StepDraft[] = [];
  private readonly openWorkflows: Outline[] = [];

  constructor(
    private readonly profile: Profile,
    private readonly session: Session,
  ) {}

  workflow(
    outline: Outline,
    params: ParamSource,
    usedBy: UseDraft | undefined,
    members: Map<string, Entity>,
  ): WorkflowDraft {
    const blocks = childrenOf(outline, "use", "phase", "checklist", "gate", "action");
    const names = new Map<string, Entity | undefined>(blocks.map(({ name }) => [name.text, undefined]));
    const scope = new Scope(undefined, usedBy?.scope.live, names);
    const prefix = usedBy ? `${usedBy.id}.` : "";
    const within: WorkflowDraft = { outline, scope, usedBy, stepless: [] };
    bindParams(outline.params, prefix, params, { session: this.session, scope });
    this.openWorkflows.push(outline);
    for (const block of blocks) {
      const entity = this.repeat(block, prefix, scope, (id, inner) =>
        block.kind === "use" ? this.use(block, id, inner, within) : this.step(block, id, inner, within),
      );
      names.set(block.name.text, entity);
      members.set(block.name.text, entity);
    }
    this.openWorkflows.pop();
    return within;
  }

  private repeat(
    outline: Outline,
    prefix: string,
    outer: Scope,
    create: (id: string, scope: Scope) => Instance,
  ): Entity {
    const loop: LoopDraft = { kind: "loop", id: prefix + outline.name.text, instances: new Map() };
    for (const { key, name, scope } of iterate(outline, { session: this.session, scope: outer })) {
      const instance = create(prefix + name, scope);
      if (!outline.loop) return instance;
      if (key === undefined) loop.sample = instance;
      else loop.instances.set(key, instance);
    }
    return loop;
  }

  private threshold(outline: Outline, scope: Scope, within?: WorkflowDraft): Threshold {
    const attributes = new Attributes(outline, { session: this.session, scope });
    return Math.max(attributes.threshold(), within?.usedBy?.threshold ?? 0, scope.live ? 0 : NEVER);
  }

  private options(outline: Outline, scope: Scope): StepOptions {
    return readStepOptions(new Attributes(outline, { session: this.session, scope }));
  }

  private step(outline: Outline, id: string, scope: Scope, within: WorkflowDraft): StepDraft {
    const step: StepDraft = {
      kind: "step",
      id,
      outline,
      scope,
      within,
      options: this.options(outline, scope),
      threshold: this.threshold(outline, scope, within),
      members: new Map(),
      displaced: new Map(),
      checks: [],
      publishers: [{ outline, scope }],
      needs: [],
      onFailure: [],
      handler: false,
    };
    if (this.steps.push(step) > LIMITS.steps) {
      this.session.reporter.abort("too-large", outline.name.span, { what: "steps", limit: LIMITS.steps });
    }
    this.addChecks(step, outline, scope);
    return step;
  }

  private addChecks(step: StepDraft, holder: Outline, outer: Scope): void {
    for (const outline of childrenOf(holder, "check", "item")) {
      const taken = step.members.get(outline.name.text);
      const [first] = taken ? instancesOf(taken) : [];
      // So a workflow can gain a check that is off by default, and break none of its users.
      const yields =
        taken?.kind === "check" &&
        taken.threshold === NEVER &&
        holder !== step.outline &&
        step.outline.children.includes(taken.outline);
      if (yields) step.displaced.set(outline.name.text, taken);
      else if (first) {
        reportDuplicate(this.session.reporter, outline.name, first.outline.name);
        continue;
      }
      const signature = findAdapter(outline, "check", this.session);
      const entity = this.repeat(outline, `${step.id}.`, outer, (id, scope) => {
        const check: CheckDraft = {
          kind: "check",
          id,
          outline,
          scope,
          step,
          signature,
          options: this.options(outline, scope),
          threshold: this.threshold(outline, scope),
        };
        step.checks.push(check);
        return check;
      });
      step.members.set(outline.name.text, entity);
    }
  }

  private use(outline: Outline, id: string, scope: Scope, within: WorkflowDraft): UseDraft {
    const use: UseDraft = {
      kind: "use",
      id,
      outline,
      scope,
      within,
      options: this.options(outline, scope),
      threshold: this.threshold(outline, scope, within),
    };
    const workflow = this.workflowOf(outline);
    if (!workflow) {
      this.session.reporter.mistakes++;
      return use;
    }
    const context = { session: this.session, scope };
    const slots = workflow.params.map(
      (param) =>
        [
          param.name.text,
          { optional: param.default !== undefined || param.type.kind === "optional" },
        ] as const,
    );
    checkArgumentNames(outline, new Map(slots), context);
    const settings = settingsWithin(workflow, this.profile, this.session);
    const params: ParamSource = ({ name }, type, slot) => {
      const [argument, setting] = [outline.arguments.get(name.text), settings.get(name.text)];
      if (argument) return checkSetting(argument.value, type, slot, context);
      return (
        setting &&
        checkSetting(setting.value, type, slot, { ...context, scope: new Scope(undefined, scope.live) })
      );
    };
    const members = new Map<string, Entity>();
    const stepsBefore = this.steps.length;
    const used = this.workflow(workflow, params, use, members);
    if (this.steps.length === stepsBefore && use.threshold !== NEVER) within.stepless.push(used);
    use.members = members;
    this.extend(use, outline, scope);
    return use;
  }

  private workflowOf({ name, target }: Outline): Outline | undefined {
    const { reporter, program } = this.session;
    if (!target) {
      const problem = `\`use ${name.text}\` does not say which workflow to use`;
      reporter.report("bad-value", name.span, {
        problem,
        help: `Name one after a colon, as in \`use ${name.text}: std.fpga\`.`,
      });
      return undefined;
    }
    const workflow = program.findWorkflow(target);
    const position = workflow ? this.openWorkflows.indexOf(workflow) : -1;
    if (this.openWorkflows.length > LIMITS.useDepth)
      reporter.abort("too-deep", target.span, { limit: LIMITS.useDepth });
    if (position < 0) return workflow;
    // Each workflow of the cycle meets it in turn, so it is always told from the same one.
    const cycle = this.openWorkflows.slice(position).map((each) => each.name);
    const first = cycle.reduce((a, b) => (b.text < a.text ? b : a));
    const start = cycle.indexOf(first);
    const chain = [...cycle.slice(start), ...cycle.slice(0, start + 1)].map(({ text }) => text);
    reporter.report("cycle", first.span, { what: "workflows", chain });
    return undefined;
  }

  /** Applies the blocks in a `use`'s body. They see its workflow's steps, and the params of their own. */
  private extend(use: UseDraft, holder: Outline, outer: Scope): void {
    const { members } = use;
    if (!members) return;
    const scope = new Scope(outer, outer.live, members);
    for (const extension of holder.children) {
      const { kind, name } = extension;
      const ofKind = (entity: Entity | undefined): Instance[] =>
        (entity ? instancesOf(entity) : []).filter(({ outline }) => outline.kind === kind);
      const targets = ofKind(members.get(name.text));
      if (targets.length === 0) {
        const known = [...members].flatMap(([each, entity]) => (ofKind(entity).length > 0 ? each : []));
        const owner = `\`${use.outline.target?.text}\``;
        this.session.reporter.report("unknown-member", name.span, {
          owner,
          what: kind,
          name: name.text,
          known,
        });
      }
      const options = this.options(extension, scope);
      for (const target of targets) {
        target.options = { ...target.options, ...options };
        if (target.kind === "use") this.extend(target, extension, scope);
        else if (target.kind === "step" && kind === "gate")
          target.publishers.push({ outline: extension, scope });
        else if (target.kind === "step") this.addChecks(target, extension, scope);
      }
    }
  }
}

/** The adapter that follows a block's colon. Reports if there is no such adapter. */
export function findAdapter(
  { target }: Outline,
  kind: AdapterSignature["kind"],
  { program, reporter }: Session,
): AdapterSignature | undefined {
  if (!target) return undefined;
  const adapters = program.host.adapters.filter((adapter) => adapter.kind === kind);
  const signature = adapters.find(({ name }) => name === target.text);
  if (signature) return signature;
  const { text: name, span } = target;
  if (program.adapters.has(name) && kind === "action") {
    reporter.report("bad-value", span, {
      problem: `\`${name}\` is a declared adapter, and those are for checks`,
      help: "Remove it, and give the action's command with `run`.",
    });
  } else if (program.adapters.has(name)) {
    const declared = program.adapters.get(name);
    if (!declared) reporter.mistakes++;
    return declared?.signature;
  } else if (!name.includes(".") && (!program.complete || program.lostNames.has(name))) {
    reporter.mistakes++;
  } else {
    const known = [
      ...adapters.map((each) => each.name),
      ...(kind === "check" ? program.adapters.keys() : []),
    ];
    const help = known.length === 0 ? "Remove it, and give the command with `run`." : undefined;
    reporter.report("unknown-name", span, { what: `${kind} adapter`, name, known, help });
  }
  return undefined;
}
