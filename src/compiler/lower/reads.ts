import { LEVELS } from "../../plan/plan.js";
import type { OutputReader, Session } from "../check/context.js";
import { NEVER, type CheckDraft, type StepDraft, type Threshold } from "../check/drafts.js";
import type { Graph } from "../check/link.js";

/** A step that, when left out, blocks what is behind it. The rest are bridged over. */
export function blocksWhenLeftOut({ outline, scope, handler }: StepDraft): boolean {
  return (
    scope.live && !handler && (outline.mandatory || outline.kind === "gate" || outline.kind === "action")
  );
}

/** Tracks the levels at which each step runs, and lets only outputs be read that will be there. */
export class Reads {
  private readonly thresholds = new Map<StepDraft, Threshold>();
  /** Below this level a step is behind something that blocks. */
  private readonly blockedBelow = new Map<string, Threshold>();
  private readonly inherited = new Map<StepDraft, Threshold>();

  constructor(
    private readonly graph: Graph,
    private readonly session: Session,
  ) {}

  /** The lowest level that includes the step. */
  thresholdOf(step: StepDraft): Threshold {
    return this.thresholds.get(step) ?? step.threshold;
  }

  /** Lowers a step. Steps must come in the order of their needs. */
  within<T>(step: StepDraft, lower: () => T): T {
    const inherited = step.needs.reduce((level, id) => Math.max(level, this.blockedBelow.get(id) ?? 0), 0);
    this.inherited.set(step, inherited);
    // An ordinary phase with nothing left to do is left out: to call it passed would be an empty pass.
    if (!step.outline.mandatory && step.checks.length > 0 && !step.outline.attributes.has("task")) {
      const lowest = step.checks.reduce((level, check) => Math.min(level, check.threshold), NEVER);
      this.thresholds.set(step, Math.max(step.threshold, lowest));
    }
    const lowered = lower();
    this.blockedBelow.set(step.id, Math.max(inherited, blocksWhenLeftOut(step) ? this.thresholdOf(step) : 0));
    return lowered;
  }

  /** The lowest level at which the step or check really runs. */
  runsFrom(draft: StepDraft | CheckDraft): Threshold {
    if (draft.kind === "check") return Math.max(draft.threshold, this.runsFrom(draft.step));
    return Math.max(this.thresholdOf(draft), this.inherited.get(draft) ?? 0);
  }

  readerFor(reader: StepDraft | CheckDraft): OutputReader {
    const { reporter } = this.session;
    const step = reader.kind === "check" ? reader.step : reader;
    return (source, span, live) => {
      const sourceStep = source.kind === "check" ? source.step : source;
      const names = { source: source.id, reader: reader.id };
      if (sourceStep === step) {
        const help = "Only a check that is written above this one can be read.";
        if (!source.outputs && !this.isEarlierCheck(source, reader))
          reporter.report("not-earlier", span, { ...names, help });
      } else if (step.handler) {
        const rule =
          sourceStep.outline.kind === "gate" ? "read what a gate publishes" : "read another step's outputs";
        reporter.report("bad-handler", span, { id: step.id, rule });
        return undefined;
      } else if (!this.graph.ancestry) {
        return undefined;
      } else if (live && !this.graph.ancestry.isAncestor(sourceStep.id, step.id)) {
        reporter.report("not-earlier", span, {
          ...names,
          help: `Add \`${sourceStep.id}\` to the \`needs\` of \`${step.id}\`.`,
        });
        return undefined;
      }
      const level = this.runsFrom(source);
      if (!live || level <= this.runsFrom(reader)) return source.outputs;
      if (level === NEVER) {
        reporter.report("left-out", span, {
          source: source.id,
          when: "by `when`",
          help: "Put the same condition on this, with `when` or `if`.",
        });
      } else if (reader.kind === "step" && reader.outline.kind !== "phase") {
        // A gate or an action is blocked where its files are not made.
        this.thresholds.set(reader, level);
      } else {
        reporter.report("left-out", span, {
          source: source.id,
          when: `below \`${LEVELS[level]}\``,
          help: `Add \`from = ${LEVELS[level]}\` here too.`,
        });
      }
      return source.outputs;
    };
  }

  private isEarlierCheck(source: StepDraft | CheckDraft, reader: StepDraft | CheckDraft): boolean {
    if (source.kind !== "check" || reader.kind !== "check") return false;
    return source.step.checks.indexOf(source) < source.step.checks.indexOf(reader);
  }
}
