import type { AdapterSignature } from "../../plan/adapter.js";
import type { Step } from "../../plan/plan.js";
import type { Type } from "../../plan/type.js";
import type { Span } from "../source.js";
import type { Outline } from "./outline.js";
import type { Scope } from "./scope.js";
import type { StepOptions } from "./step-options.js";

/** One instance of a block, once `use` and `for` are expanded. */
interface Draft {
  readonly id: string;
  readonly outline: Outline;
  readonly scope: Scope;
  /** With those that a `use` gives it. */
  options: StepOptions;
}

/** The lowest level that includes something, as an index into `LEVELS`. */
export type Threshold = number;
/** The threshold of what `when` leaves out. */
export const NEVER: Threshold = 3;

export interface WorkflowDraft {
  readonly outline: Outline;
  readonly scope: Scope;
  readonly usedBy: UseDraft | undefined;
  /** The workflows that it uses and that have no steps. */
  readonly stepless: WorkflowDraft[];
}

export interface UseDraft extends Draft {
  readonly kind: "use";
  readonly within: WorkflowDraft;
  readonly threshold: Threshold;
  /** The steps of its workflow; missing if that could not be found. */
  members?: ReadonlyMap<string, Entity>;
}

export interface StepDraft extends Draft {
  readonly kind: "step";
  readonly within: WorkflowDraft;
  readonly threshold: Threshold;
  /** Its checks by name. */
  readonly members: Map<string, Entity>;
  /** Checks that `when` leaves out, and whose name a `use` gave to another. Their own workflow still sees them. */
  readonly displaced: Map<string, Entity>;
  readonly checks: CheckDraft[];
  /** The gate's own block, and the blocks of `use`s that add files to it. */
  readonly publishers: { readonly outline: Outline; readonly scope: Scope }[];
  // Linking fills in these.
  needs: string[];
  onFailure: StepDraft[];
  handler: boolean;
  /** What a gate publishes, once it is lowered. */
  outputs?: Readonly<Record<string, Type>>;
}

export interface CheckDraft extends Draft {
  readonly kind: "check";
  readonly step: StepDraft;
  readonly threshold: Threshold;
  readonly signature: AdapterSignature | undefined;
  /** Set once it is lowered, so it is missing for the checks that come later. */
  outputs?: Readonly<Record<string, Type>>;
}

export interface LoopDraft {
  readonly kind: "loop";
  readonly id: string;
  /** By the JSON of their loop value. */
  readonly instances: Map<string, Instance>;
  /** Stands in where the list is empty or not known, so that the body is checked all the same. */
  sample?: Instance;
}

/** One workflow under one profile, whatever mistakes it has. */
export interface Drafted {
  readonly root: WorkflowDraft;
  readonly profile: string;
  /** Needs first. */
  readonly steps: ReadonlyMap<StepDraft, Step>;
  runsFrom(draft: StepDraft | CheckDraft): Threshold;
}

export type Instance = UseDraft | StepDraft | CheckDraft;
export type Entity = Instance | LoopDraft;

export function instancesOf(entity: Entity): Instance[] {
  if (entity.kind !== "loop") return [entity];
  return entity.sample ? [entity.sample] : [...entity.instances.values()];
}

/** Every step that the entity stands for. */
export function stepsOf(entity: Entity): StepDraft[] {
  return instancesOf(entity).flatMap((instance) => {
    if (instance.kind === "use") return [...(instance.members?.values() ?? [])].flatMap(stepsOf);
    return instance.kind === "step" ? [instance] : [];
  });
}

/** The `use`s that a step came in by, innermost first. */
export function usesAround(draft: StepDraft | UseDraft): UseDraft[] {
  const use = draft.within.usedBy;
  return use ? [use, ...usesAround(use)] : [];
}

/** Where the workflow being compiled names the step: its own block, or the `use` that brought it. */
export function siteOf(step: StepDraft): Span {
  return (usesAround(step).at(-1) ?? step).outline.name.span;
}
