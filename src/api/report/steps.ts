import type { Case, Finding, Verdict } from "../../plan/adapter.js";
import type { Status } from "../../plan/journal.js";
import type { Check, Step } from "../../plan/plan.js";
import { shortLine } from "../../report/diff.js";
import type {
  CaseReport,
  CheckReport,
  FindingReport,
  ItemStatus,
  StepReport,
  ToolRow,
} from "../../report/model.js";
import type { Witness } from "../../report/requirements.js";
import { hasPassed } from "../../report/words.js";
import { parseJson } from "../../runtime/store/layout.js";
import type { RunRecord } from "../../runtime/store/run-record.js";
import type { CheckSummary, StepSummary } from "../../runtime/summary.js";
import { RECORDING_FORMAT, type Recording } from "../../waveform/recording.js";
import type { Expectations } from "./expectations.js";
import type { RunFiles } from "./run-files.js";
import type { Standing } from "./standing.js";

const LINES_AROUND = 2;

/** Every step of the plan, also those that the summary leaves out. */
export function stepsOf({ status, summary }: Standing, files: RunFiles): StepReport[] {
  const summaries = new Map(summary.steps.map((step) => [step.id, step]));
  const reader = new StepReader(files, status === "cancelled");
  return files.run.plan.steps.map((step) => reader.step(step, summaries.get(step.id)));
}

class StepReader {
  private readonly unfinished = new Set<string>();
  private readonly lines = new Map<string, string[] | undefined>();

  constructor(
    private readonly files: RunFiles,
    private readonly isCancelled: boolean,
  ) {
    for (const record of files.run.records) {
      if (record.type === "check.started") this.unfinished.add(record.id);
      if (record.type === "check.finished") this.unfinished.delete(record.id);
    }
  }

  step(step: Step, summary: StepSummary | undefined): StepReport {
    const { id, kind, needs, onFailure, handler } = step;
    const { state, records } = this.files.run;
    const action = state.actions.get(id);
    const started =
      action && records.findLast((record) => record.type === "action.started" && record.id === id);
    const omission = handler ? "it handles a failure, and none called it" : "`verify` leaves it out";
    const checks = step.kind === "phase" ? step.checks : [];
    return {
      id,
      kind,
      // Cancelling a run does not tell what became of an action that it had started.
      status: summary && action && !action.result ? "waiting" : this.statusOf(summary),
      summary: summary ? summary.reason : omission,
      needs,
      onFailure,
      handler,
      mandatory: step.kind === "phase" && step.mandatory,
      risk: step.kind === "action" ? step.risk : undefined,
      command: started?.type === "action.started" ? started.command : undefined,
      durationMs: action?.result?.durationMs,
      findings: (summary?.findings ?? []).map((finding) => this.finding(id, finding)),
      output: summary?.output,
      checks: checks.map((check, position) => this.check(check, summary?.checks?.[position])),
      published: Object.entries(summary?.published ?? {}).flatMap(([path, digest]) =>
        digest === null ? [] : { path, digest },
      ),
      statement: summary?.published && state.gates.get(id)?.statement,
    };
  }

  private check({ id, work, blocking }: Check, summary: CheckSummary | undefined): CheckReport {
    const result = summary && this.files.run.state.checks.get(id);
    const stated =
      work.kind === "adapter" ? work.adapter : work.kind === "confirm" ? `confirm: ${work.text}` : undefined;
    return {
      id,
      status: result?.verdict === "fail" && !blocking ? "tolerated" : this.statusOf(summary),
      summary:
        result?.summary || (this.unfinished.has(id) ? "it was started, and gave no result" : undefined),
      command: result?.basis?.command ?? stated,
      durationMs: result?.durationMs,
      cached: result?.cached ?? false,
      findings: (result?.findings ?? []).map((finding) => this.finding(id, finding)),
      output: result?.output,
      cases: (result?.cases ?? []).map((each) => this.case(each)),
    };
  }

  private statusOf(summary: { status: Status; verdict?: Verdict } | undefined): ItemStatus {
    if (!summary) return "omitted";
    if (summary.status === "waiting" && this.isCancelled) return "blocked";
    return summary.status === "passed" && summary.verdict === "warn" ? "warned" : summary.status;
  }

  private case({ waves: digest, ...described }: Case): CaseReport {
    if (digest === undefined) return described;
    const content = this.files.archived(digest);
    if (!content) return { ...described, wavesMissing: "Its waveforms are no longer in the archive." };
    const waves = parseJson<Recording | null>(content.toString());
    return waves?.format === RECORDING_FORMAT && Array.isArray(waves.signals) && Array.isArray(waves.kept)
      ? { ...described, waves }
      : { ...described, wavesMissing: "Its waveforms are in a form that this Trellis cannot draw." };
  }

  private finding(check: string, finding: Finding): FindingReport {
    const { file, line } = finding;
    if (file === undefined || line === undefined) return finding;
    const digest = this.files.digestFor(check, file);
    if (digest === undefined)
      return { ...finding, sourceMissing: "The run did not record this file's content." };
    if (!this.lines.has(digest)) {
      const content = this.files.content(file, digest);
      this.lines.set(
        digest,
        content &&
          (content.includes(0)
            ? []
            : new TextDecoder()
                .decode(content)
                .replace(/\r?\n$/, "")
                .split(/\r?\n/)),
      );
    }
    const lines = this.lines.get(digest);
    if (!lines) return { ...finding, sourceMissing: "The file as the run saw it is not at hand." };
    if (lines[line - 1] === undefined) return finding;
    const firstLine = Math.max(line - LINES_AROUND, 1);
    return {
      ...finding,
      source: { firstLine, lines: lines.slice(firstLine - 1, line + LINES_AROUND).map(shortLine) },
    };
  }
}

export function witnessesOf(
  { plan, state }: RunRecord,
  steps: readonly StepReport[],
  expectations: Expectations,
): Witness[] {
  const statuses = new Map(steps.flatMap(({ checks }) => checks).map(({ id, status }) => [id, status]));
  return plan.steps.flatMap((step): Witness[] => {
    if (step.kind !== "phase" || step.handler) return [];
    const checks = step.checks.map(({ id, covers, work }): Witness => {
      const status = statuses.get(id) ?? "blocked";
      const { cases, requirements } = state.checks.get(id) ?? {};
      const isSilent = !hasPassed(status) && status !== "omitted" && !cases && !requirements;
      return {
        id,
        status,
        covers,
        cases: cases ?? [],
        table: requirements ?? [],
        hasUnseenCases: isSilent && expectations.mayHaveCases(work),
      };
    });
    // The plan does not hold the checks of a phase that its profile leaves out.
    const absent: Witness = {
      id: step.id,
      status: "blocked",
      covers: [],
      cases: [],
      table: [],
      hasUnseenCases: true,
    };
    return step.leftOut === undefined ? checks : [...checks, absent];
  });
}

export function toolsOf({ state }: RunRecord): ToolRow[] {
  const rows = new Map<string, ToolRow>();
  for (const [id, { basis, evidence }] of state.checks) {
    for (const [name, version] of Object.entries(basis?.tools ?? evidence?.tools ?? {})) {
      const key = `${name}\0${version}`;
      rows.set(key, { name, version, checks: [...(rows.get(key)?.checks ?? []), id] });
    }
  }
  return [...rows.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
}
