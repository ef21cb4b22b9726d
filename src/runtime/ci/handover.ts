/** What a verify job leaves for its release job: results, the files that they made, and no approval. */
import { join } from "node:path";
import type { Digest, Manifest, RunEvent } from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import { STATEMENT_FILE } from "../evidence/statement.js";
import { PATHS } from "../store/layout.js";
import { RunRecord } from "../store/run-record.js";
import { Workspace, type Surroundings } from "../work/workspace.js";

export const HANDOVER_FORMAT = 1;

/** One run of a pipeline, as its platform names it. */
export interface PipelineRun {
  readonly id: string;
  readonly commit: string;
}

/** An action as the reviewer is shown it. */
export interface Offered {
  readonly id: string;
  readonly text: string;
  readonly files: Manifest;
}

export interface Handover {
  readonly format: number;
  readonly pipeline: PipelineRun;
  readonly trellis: string;
  readonly platform: string;
  readonly arch: string;
  readonly plan: Digest;
  readonly run: string;
  readonly made: string;
  readonly events: readonly RunEvent[];
  /** Those that the events name, so that a refusal can say which file differs. */
  readonly manifests: readonly Manifest[];
  /** An artifact keeps neither modes nor every name, so each file lies under its digest. */
  readonly executables: readonly string[];
  readonly actions: readonly Offered[];
}

export const handoverFile = (folder: string): string => join(folder, "handover.jsonl");
export const carriedFile = (folder: string, digest: Digest): string => join(folder, "files", digest);

const RESULTS: ReadonlySet<RunEvent["type"]> = new Set([
  "check.finished",
  "gate.finished",
  "action.started",
  "action.finished",
  "action.kept",
  "run.revalidated",
]);

export function isResult({ type }: RunEvent): boolean {
  return RESULTS.has(type);
}

/** A run that holds these results and is not recorded, in which the checks count as run elsewhere. */
export function imagine(
  plan: Plan,
  { events, platform, arch }: Pick<Handover, "events" | "platform" | "arch">,
  surroundings: Surroundings,
): Workspace {
  const run = RunRecord.imagined(surroundings.root, plan);
  for (const event of events) run.state.apply(event);
  const checks = new Set(run.state.checks.keys());
  return new Workspace(run, { ...surroundings, elsewhere: { checks, platform, arch } });
}

/** What the checks wrote and the gates published: all that a checkout lacks. */
export function madeFiles({ state, plan }: Workspace): [path: string, digest: Digest][] {
  const manifests: Manifest[] = [
    ...[...state.checks.values()].map(({ evidence }) => evidence?.written ?? {}),
    ...[...state.gates].map(([id, { published, statement = null }]) => ({
      ...published,
      [`${PATHS.release(plan.workflow, id)}/${STATEMENT_FILE}`]: statement,
    })),
  ];
  const all = new Map(manifests.flatMap((manifest) => Object.entries(manifest)));
  return [...all].flatMap(([path, digest]) => (digest === null ? [] : [[path, digest]]));
}
