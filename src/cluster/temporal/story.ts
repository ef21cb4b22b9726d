/** A run as its workflow is told of it: only what the interpreter reads, and so no command, param, path or output. */
import { constant } from "../../plan/expr.js";
import type { RunEvent, WorkResult } from "../../plan/journal.js";
import type { Plan, Step } from "../../plan/plan.js";
import { mapValues } from "../../plan/value.js";
import type { RunRecord } from "../../runtime/store/run-record.js";
import type { Passage } from "./protocol.js";

/** Well under Temporal's 2 MB for one message, at up to 6 bytes for a character. */
const LONGEST_PASSAGE = 200_000;

const NO_WORK = { kind: "adapter", adapter: "", args: {} } as const;
const NO_EVIDENCE = { key: "", inputs: "", tools: {}, discovered: {}, written: {} };

export class Story {
  private text: string;
  private records = 0;

  constructor(private readonly run: Pick<RunRecord, "plan" | "records">) {
    const { plan } = run;
    const outline: Plan = {
      ...plan,
      params: {},
      secrets: [],
      policies: [],
      settings: undefined,
      steps: plan.steps.map(outlineOf),
    };
    this.text = `${JSON.stringify(outline)}\n`;
  }

  passage(from: number, isStopped: boolean): Passage {
    for (let record; (record = this.run.records[this.records]); this.records++)
      this.text += `${JSON.stringify(gistOf(record))}\n`;
    return { from, text: this.text.slice(from, from + LONGEST_PASSAGE), length: this.text.length, isStopped };
  }
}

function outlineOf(step: Step): Step {
  switch (step.kind) {
    case "phase": {
      const { task } = step;
      return {
        ...step,
        policies: [],
        task: task && { text: constant(""), attempts: task.attempts, agent: task.agent && [] },
        checks: step.checks.map(({ id, blocking }) => ({ id, blocking, covers: [], work: NO_WORK })),
      };
    }
    case "gate":
      return { ...step, publish: {} };
    case "action":
      return {
        ...step,
        impact: [],
        irreversible: undefined,
        assessment: undefined,
        preview: undefined,
        work: NO_WORK,
      };
  }
}

function verdictOf({ verdict }: WorkResult): WorkResult {
  return { verdict, summary: "", findings: [], outputs: {}, durationMs: 0 };
}

function gistOf(event: RunEvent): RunEvent {
  switch (event.type) {
    case "run.started":
      return { ...event, origin: undefined, cluster: undefined };
    case "run.revalidated":
      return { ...event, stale: mapValues(event.stale, () => "") };
    case "check.finished":
      return {
        ...event,
        result: { ...verdictOf(event.result), cached: false, evidence: event.result.evidence && NO_EVIDENCE },
      };
    case "gate.finished":
      return { ...event, result: { open: event.result.open, summary: "", outputs: {}, published: {} } };
    case "action.finished":
      return { ...event, result: verdictOf(event.result) };
    case "approval.requested":
      return { ...event, request: { ...event.request, text: "" } };
    case "task.set":
      return { ...event, text: "", writes: undefined, scenarios: [] };
    case "task.refused":
      return { ...event, objections: mapValues(event.objections, verdictOf) };
    case "task.finished":
      return { ...event, changed: undefined };
    case "check.started":
    case "action.started":
    case "agent.started":
      return { ...event, command: "" };
    case "policy.decided":
    case "run.warned":
      return { ...event, message: "" };
    case "run.cancelled":
    case "approval.rejected":
      return { ...event, reason: undefined };
    case "run.resumed":
    case "run.stopped":
    case "journal.mended":
    case "approval.given":
    case "task.tried":
    case "task.reopened":
    case "files.saved":
    case "files.restored":
    case "action.recovered":
    case "action.kept":
      return event;
  }
}
