import { copyFileSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { splitIntoJobs } from "../../plan/jobs.js";
import type { Digest, JournalRecord, RunEvent } from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import { digestOf, digestOfFile } from "../files/digest.js";
import { statOf } from "../files/walk.js";
import { asCommandError, TrellisError } from "../problem.js";
import { writeSealed } from "../store/layout.js";
import { withLock } from "../store/lock.js";
import { RunRecord } from "../store/run-record.js";
import { findOutdated } from "../work/freshness.js";
import { actionQuestion } from "../work/requests.js";
import type { Surroundings, Workspace } from "../work/workspace.js";
import {
  carriedFile,
  HANDOVER_FORMAT,
  handoverFile,
  imagine,
  isResult,
  madeFiles,
  type Handover,
  type Offered,
  type PipelineRun,
} from "./handover.js";

export interface HandOverOptions {
  readonly pipeline: PipelineRun;
  /** The top of the repository, and where the handover goes. Both are absolute. */
  readonly top: string;
  readonly folder: string;
}

export interface ProposeOptions extends HandOverOptions {
  /** Whether the release job will have this file, though it is not handed over. */
  readonly comesByItself: (file: string) => boolean;
}

/** Writes the handover of the `verify` that has just passed. */
export function handOver(
  plan: Plan,
  { pipeline, top, folder, comesByItself }: ProposeOptions,
  surroundings: Surroundings,
): Promise<{ handover: Handover; digest: Digest }> {
  const { root, version } = surroundings;
  return withLock(root, async () => {
    rmSync(folder, { recursive: true, force: true });
    const run = verifiedRun(plan, root);
    const events = run.records.filter(isResult).map((record) => portable(record, root, top));
    const { platform, arch } = process;
    const workspace = imagine(plan, { events, platform, arch }, surroundings);
    const [outdated] = Object.entries(await findOutdated(workspace));
    if (outdated) throw notHandedOver(`${outdated[0]} no longer holds: ${outdated[1]}`);
    const made = new Map(madeFiles(workspace));
    requireNoSecret(made, workspace);
    const actions: Offered[] = [];
    for (const action of splitIntoJobs(plan).actions) {
      const { request, files } = await actionQuestion(action, workspace).catch(
        asCommandError(`${action.id} cannot be shown to a reviewer`),
      );
      const [absent] =
        Object.entries(files).find(
          ([path, digest]) => digest !== null && !made.has(path) && !comesByItself(resolve(root, path)),
        ) ?? [];
      if (absent !== undefined)
        throw notHandedOver(
          `${action.id} reads ${absent}, which the release job would lack. Commit it, or list it in a check's \`outputs\``,
        );
      actions.push({ id: action.id, text: request.text, files });
    }
    const named = [
      ...[...workspace.state.checks.values()].flatMap(({ evidence, basis }) => [
        evidence?.inputs,
        basis?.files,
      ]),
      ...[...workspace.state.actions.values()].map(({ consumed }) => consumed?.inputs),
    ];
    const handover: Handover = {
      format: HANDOVER_FORMAT,
      pipeline,
      trellis: version,
      platform,
      arch,
      plan: run.planDigest,
      run: run.id,
      made: new Date().toISOString(),
      events,
      manifests: [...new Set(named)]
        .filter((digest) => digest !== undefined)
        .map((digest) => workspace.archive.manifest(digest))
        .filter((manifest) => manifest !== undefined),
      executables: [...made].flatMap(([path, digest]) =>
        carry(resolve(root, path), carriedFile(folder, digest), top) ? path : [],
      ),
      actions,
    };
    writeSealed(handoverFile(folder), handover);
    return { handover, digest: digestOfFile(handoverFile(folder)) };
  });
}

function verifiedRun(plan: Plan, root: string): RunRecord {
  const run = RunRecord.latest(root, plan.workflow);
  if (run?.planDigest !== digestOf(plan))
    throw notHandedOver("the latest run is not of this profile and these params");
  const last = run.records.at(-1);
  if (!run.verifyOnly || run.commands.length > 1)
    throw notHandedOver("the latest run is not one `trellis verify --new`");
  if (last?.type !== "run.stopped" || last.status !== "passed")
    throw notHandedOver("the latest run did not pass");
  const [cached] = [...run.state.checks].find(([, result]) => result.cached) ?? [];
  if (cached !== undefined)
    throw notHandedOver(`${cached} came from a cache, which a release never trusts. Verify with --force`);
  return run;
}

/** Whoever can see the pipeline can download the handover. What a gate publishes is meant to be seen. */
function requireNoSecret(made: ReadonlyMap<string, Digest>, { root, state, surroundings }: Workspace): void {
  const published = new Set([...state.gates.values()].flatMap((gate) => Object.values(gate.published)));
  for (const [path, digest] of made) {
    const file = resolve(root, path);
    if (!published.has(digest) && statOf(file)?.isFile() && surroundings.secrets.areIn(readFileSync(file)))
      throw notHandedOver(
        `${path} holds a secret, and would be uploaded. Keep it out of the check's \`outputs\``,
      );
  }
}

/** The release job's checkout lies elsewhere, and its machine lacks the tools' own libraries. */
function portable({ at: _at, hash: _hash, ...event }: JournalRecord, root: string, top: string): RunEvent {
  if (event.type !== "check.finished" || !event.result.evidence) return event;
  const { evidence } = event.result;
  const discovered = Object.entries(evidence.discovered).flatMap(([path, digest]) => {
    if (!path.startsWith("/")) return [[path, digest] as const];
    return path.startsWith(`${top}/`) ? [[relative(root, path), digest] as const] : [];
  });
  return {
    ...event,
    result: { ...event.result, evidence: { ...evidence, discovered: Object.fromEntries(discovered) } },
  };
}

/** Gives whether the file is executable. */
function carry(file: string, copy: string, top: string): boolean {
  const stats = statOf(file);
  if (!file.startsWith(`${top}/`) || !stats?.isFile())
    throw notHandedOver(`a check wrote ${file}, which is no plain file inside the repository`);
  mkdirSync(dirname(copy), { recursive: true });
  rmSync(copy, { force: true });
  copyFileSync(file, copy);
  return (stats.mode & 0o100) !== 0;
}

export function notHandedOver(why: string): TrellisError {
  return new TrellisError("stale", `Nothing is handed over: ${why}.`);
}
