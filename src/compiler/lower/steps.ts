import {
  LEVELS,
  type Check,
  type Phase,
  type Settings,
  type Step,
  type StepLinks,
  type Task,
} from "../../plan/plan.js";
import { Attributes } from "../check/attributes.js";
import type { Context, Session } from "../check/context.js";
import { NEVER, usesAround, type CheckDraft, type StepDraft, type WorkflowDraft } from "../check/drafts.js";
import type { Graph } from "../check/link.js";
import { childrenOf, type Outline } from "../check/outline.js";
import type { Scope } from "../check/scope.js";
import { withNorms, type Demand } from "../rule-files/place-norms.js";
import type { Rules } from "../rule-files/read.js";
import { lowerAction } from "./action.js";
import { lowerGate } from "./gate.js";
import { placeCheck } from "./placement.js";
import { joinRules, lowerPolicy } from "./policy.js";
import type { Reads } from "./reads.js";
import { lowerSettings } from "./settings.js";
import { lowerCheckWork } from "./work.js";

interface WorkflowSettings extends Pick<Task, "agent" | "maxSteps">, Rules {
  readonly options: Settings | undefined;
}

function usedWorkflowsAround(draft: StepDraft): WorkflowDraft[] {
  return [draft, ...usesAround(draft)].slice(0, -1).map(({ within }) => within);
}

/** Turns drafts into the plan's steps, with every check in them; the profile is applied later. */
export class StepLowering {
  private readonly settings = new Map<WorkflowDraft, WorkflowSettings>();

  constructor(
    private readonly graph: Graph,
    private readonly reads: Reads,
    private readonly session: Session,
  ) {}

  lower(draft: StepDraft): Step {
    const { id, needs, handler, outline } = draft;
    const links: StepLinks = { id, needs, onFailure: draft.onFailure.map((target) => target.id), handler };
    return this.reads.within(draft, () => {
      if (outline.kind === "gate") return lowerGate(draft, links, this.contextOf(draft, false), this.graph);
      return outline.kind === "action"
        ? lowerAction(draft, links, this.contextOf(draft, true))
        : this.phase(draft, links);
    });
  }

  settingsOf(workflow: WorkflowDraft): WorkflowSettings {
    let settings = this.settings.get(workflow);
    if (!settings) {
      const attributes = new Attributes(workflow.outline, { session: this.session, scope: workflow.scope });
      const outer = workflow.usedBy && this.settingsOf(workflow.usedBy.within);
      settings = {
        agent: attributes.texts("agent") ?? outer?.agent,
        maxSteps: attributes.count("max_steps") ?? outer?.maxSteps,
        ...this.policiesOf(workflow),
        options: lowerSettings(attributes),
      };
      this.settings.set(workflow, settings);
    }
    return settings;
  }

  /** The norms of each used workflow, with its steps. */
  demandsOfUses(): Demand[] {
    const demands = new Map<WorkflowDraft, Demand & { readonly steps: Set<string> }>();
    for (const draft of this.graph.steps) {
      for (const workflow of usedWorkflowsAround(draft)) {
        const demand = demands.get(workflow) ?? {
          norms: this.settingsOf(workflow).norms,
          steps: new Set<string>(),
        };
        demands.set(workflow, demand);
        demand.steps.add(draft.id);
      }
    }
    return [...demands.values()];
  }

  /** A workflow with no step for its policies to go with gives them to the one that uses it. */
  private policiesOf({ outline, scope, stepless }: WorkflowDraft): Rules {
    return joinRules([...stepless.map((used) => this.policiesOf(used)), this.policies(outline, scope)]);
  }

  private policies(holder: Outline, scope: Scope): Rules {
    return joinRules(
      childrenOf(holder, "policy").map((policy) => lowerPolicy(policy, { session: this.session, scope })),
    );
  }

  private contextOf(draft: StepDraft | CheckDraft, allowsSecrets: boolean): Context {
    return {
      session: this.session,
      scope: draft.scope,
      readOutputs: this.reads.readerFor(draft),
      allowsSecrets,
    };
  }

  private phase(draft: StepDraft, links: StepLinks): Phase {
    const { outline, scope } = draft;
    // The plan holds the policies of the workflow itself; a used workflow's go with its steps.
    const workflows = usedWorkflowsAround(draft);
    const own = this.policies(outline, scope);
    const phase: Phase = {
      kind: "phase",
      ...links,
      mandatory: outline.mandatory,
      task: this.task(draft),
      retryFrom: this.graph.retryTargets.get(draft)?.id,
      checks: draft.checks.map((each) => this.check(each)),
      policies: [...workflows.flatMap((workflow) => this.settingsOf(workflow).policies), ...own.policies],
    };
    const runsFrom = this.reads.runsFrom(draft);
    const blockingFrom = draft.checks.reduce(
      (level, each, index) => (phase.checks[index]?.blocking ? Math.min(level, each.threshold) : level),
      own.norms.some(({ blocking }) => blocking) ? 0 : NEVER,
    );
    if (outline.mandatory && !outline.damaged && runsFrom < blockingFrom) {
      const when = blockingFrom === NEVER ? "at all" : `below \`${LEVELS[blockingFrom]}\``;
      this.session.reporter.report("no-blocking-check", outline.name.span, { id: draft.id, when });
    }
    return withNorms(phase, own.norms);
  }

  private task(draft: StepDraft): Task | undefined {
    const attributes = new Attributes(draft.outline, this.contextOf(draft, false));
    const [text, writes, attempts = 1] = [
      attributes.expr("task"),
      attributes.expr("writes"),
      attributes.count("attempts"),
    ];
    if (text) {
      const { agent, maxSteps } = this.settingsOf(draft.within);
      return { text, writes, attempts, agent, maxSteps, mustChange: draft.options.mustChange };
    }
    const idle = attributes.get("writes") ?? attributes.get("attempts");
    if (idle && !draft.outline.damaged)
      this.session.reporter.report("no-effect", idle.name.span, { name: idle.name.text, lacking: "task" });
    return undefined;
  }

  private check(draft: CheckDraft): Check {
    const attributes = new Attributes(draft.outline, this.contextOf(draft, true));
    const { work, outputs } = lowerCheckWork(draft.id, attributes, draft.signature);
    draft.outputs = outputs;
    const severity = attributes.value("severity");
    return {
      id: draft.id,
      blocking: severity !== "warn" && severity !== "warning",
      covers: attributes.texts("covers") ?? [],
      timeoutMs: attributes.timeoutMs(),
      work,
      ...placeCheck(draft, work, attributes),
    };
  }
}
