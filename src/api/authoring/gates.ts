import { join } from "node:path";
import type { Step } from "../../plan/plan.js";
import { commandsOf, worksOf } from "../../plan/uses.js";
import { digestOf } from "../../runtime/files/digest.js";
import { gateStatusIn } from "../../runtime/gate-status.js";
import { isSystemError, TrellisError } from "../../runtime/problem.js";
import { RunRecord } from "../../runtime/store/run-record.js";
import { summarise, type StepSummary } from "../../runtime/summary.js";
import { Workspace } from "../../runtime/work/workspace.js";
import { load } from "../load.js";
import type { Entry } from "../project.js";
import { CompileError, surroundingsOf } from "../workflow.js";

export interface Standing {
  /** A gate is `stale` if the latest run opened it, and `trellis gate` no longer finds it open. */
  readonly state: "open" | "closed" | "stale";
  /** Why it is not open, or on what terms it is. */
  readonly detail: string;
}

export interface Standings {
  readonly hasRun: boolean;
  readonly gates: ReadonlyMap<string, Standing>;
  /** For any gate that is not among them. */
  readonly otherwise: Standing;
}

/**
 * Where a workflow's gates stand for the files on disk, under the profile and the params of its latest run.
 * No command of the workflow is run.
 */
export async function gateStandings(entry: Entry, workflow: string): Promise<Standings> {
  const all = (detail: string, hasRun = true): Standings => ({
    hasRun,
    gates: new Map(),
    otherwise: { state: "closed", detail },
  });
  try {
    const run = RunRecord.latest(entry.root, workflow);
    if (!run) return all(`${workflow} has not been run`, false);
    return { ...all("the latest run did not have it"), gates: await standingsIn(run, entry) };
  } catch (error) {
    if (error instanceof TrellisError || isSystemError(error)) return all(error.message);
    throw error;
  }
}

async function standingsIn(run: RunRecord, { root, name }: Entry): Promise<Map<string, Standing>> {
  const { plan, start } = run;
  const params = start.origin?.params ?? {};
  const selection = { workflow: plan.workflow, profile: plan.profile.name, params };
  const steps = new Map(summarise(run, false, new Set()).steps.map((step) => [step.id, step]));
  const today = await load({ ...selection, file: join(root, name) }).catch((error: unknown) => {
    if (error instanceof CompileError)
      return `${error.diagnostics.find(({ severity }) => severity === "error")?.file} has a mistake`;
    if (error instanceof TrellisError) return `${name} has changed`;
    throw error;
  });
  const isCurrent = typeof today !== "string" && digestOf(today.plan) === run.planDigest;
  const latest = isCurrent
    ? new Workspace(run, { ...surroundingsOf(today), assumesVersions: true })
    : undefined;
  const standingOf = async (gate: Step): Promise<Standing> => {
    const before = run.state.index.ancestry.ancestors(gate.id);
    const wasOpen = steps.get(gate.id)?.status === "passed" && !run.state.cancelled;
    if (!latest) {
      const detail =
        typeof today === "string" ? today : `the workflow in ${name} has changed since its latest run`;
      return { state: wasOpen ? "stale" : "closed", detail };
    }
    const { open, reason = "" } = await gateStatusIn(plan, gate, latest);
    if (open) return { state: "open", detail: termsOf(run, params, [...before, gate]) };
    if (wasOpen) return { state: "stale", detail: reason };
    return {
      state: "closed",
      detail: firstFailure(before.flatMap(({ id }) => steps.get(id) ?? [])) ?? reason,
    };
  };
  const standings = new Map<string, Standing>();
  for (const gate of plan.steps.filter(({ kind }) => kind === "gate"))
    standings.set(gate.id, await standingOf(gate));
  return standings;
}

function termsOf(
  { plan: { profile }, state }: RunRecord,
  params: Readonly<Record<string, string>>,
  steps: readonly Step[],
): string {
  const given = Object.entries(params).map(([name, value]) => `${name}=${value}`);
  const assumed = steps.flatMap(worksOf).find(({ work }) => commandsOf(work)?.version);
  // No file changes when it does, so the editor may go on showing this.
  const expiring = steps
    .flatMap((step): readonly { id: string }[] =>
      step.kind === "phase" ? step.checks : step.kind === "gate" ? [step] : [],
    )
    .find(({ id }) => state.index.approversOf(id)?.expiresMs !== undefined);
  return [
    ...(profile.name === "standard" ? [] : [`under ${profile.name}`]),
    ...(given.length > 0 ? [`with ${given.join(" ")}`] : []),
    ...(expiring ? [`until the approval of ${expiring.id} expires`] : []),
    ...(assumed ? ["if no `version` command prints anything new"] : []),
  ].join(", ");
}

function firstFailure(steps: readonly StepSummary[]): string | undefined {
  const failed = steps
    .flatMap(({ checks = [] }) => checks)
    .find(({ status }) => status === "failed" || status === "error");
  if (!failed) return undefined;
  const finding = failed.findings.find(({ severity, file }) => severity === "error" && file !== undefined);
  const place = finding && [finding.file, finding.line].filter((part) => part !== undefined).join(":");
  return finding
    ? `${failed.id} failed at ${place}: ${finding.message}`
    : `${failed.id} failed: ${failed.summary}`;
}
