import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Verdict } from "../../plan/adapter.js";
import type { CheckResult, Manifest } from "../../plan/journal.js";
import { absolute, statOf } from "../files/walk.js";
import { WorkTree } from "../files/work-tree.js";
import { effectiveVerdict, statusOf, worst } from "../interpreter/verdicts.js";
import { TrellisError } from "../problem.js";
import { Archive } from "../store/archive.js";
import { PATHS } from "../store/layout.js";
import { RunRecord } from "../store/run-record.js";
import { runCheck, type RunnableCheck } from "../work/check.js";
import { Workspace, type Surroundings } from "../work/workspace.js";

export interface ReplayedCheck extends Pick<
  CheckResult,
  "verdict" | "summary" | "findings" | "output" | "log"
> {
  readonly id: string;
  /** The copy that it ran in. The paths of its findings and its log start there. */
  readonly folder: string;
  readonly recorded: Verdict;
  /** The tools whose versions are not those of the run. */
  readonly otherTools: readonly string[];
}

export interface Replay {
  readonly status: ReturnType<typeof statusOf>;
  readonly verdict: Verdict;
  readonly run: string;
  readonly step: string;
  /** Whether every check gave the verdict that it gave then. */
  readonly reproduced: boolean;
  readonly checks: readonly ReplayedCheck[];
}

/** Runs a step's checks again, each in a copy of the files that it had. No result, gate or file of the project changes. */
export async function replayStep(run: RunRecord, step: string, surroundings: Surroundings): Promise<Replay> {
  const checks: ReplayedCheck[] = [];
  const verdicts: Verdict[] = [];
  for (const check of checksOf(run, step)) {
    const replayed = await replayCheck(check, run, surroundings);
    if (!replayed) continue;
    checks.push(replayed);
    verdicts.push(effectiveVerdict(check, replayed.verdict));
  }
  if (checks.length === 0) throw new TrellisError("invalid", `The run ${run.id} ran no check of ${step}.`);
  const verdict = worst(verdicts);
  const reproduced = checks.every((check) => check.verdict === check.recorded);
  return { status: statusOf(verdict), verdict, run: run.id, step, reproduced, checks };
}

function checksOf({ id: run, state: { index }, plan }: RunRecord, id: string): RunnableCheck[] {
  const [step, single] = [index.step(id), index.checks.get(id)?.check];
  const checks = single ? [single] : step?.kind === "phase" ? step.checks : undefined;
  if (checks)
    return checks.flatMap(({ work, ...check }) => (work.kind === "confirm" ? [] : { ...check, work }));
  const phases = plan.steps
    .filter((each) => each.kind === "phase" && each.checks.length > 0)
    .map((each) => each.id);
  const problem = step
    ? `${id} is ${step.kind === "gate" ? "a gate" : "an action"}, and only checks are replayed`
    : `The run ${run} has no step ${id}`;
  throw new TrellisError("invalid", `${problem}. Its phases: ${phases.join(", ") || "none"}.`);
}

async function replayCheck(
  check: RunnableCheck,
  run: RunRecord,
  surroundings: Surroundings,
): Promise<ReplayedCheck | undefined> {
  const { id } = check;
  const ended = run.records
    .filter((record) => record.type === "check.finished")
    .findLast((record) => record.id === id);
  if (!ended) return undefined;
  const { basis, evidence, verdict: recorded, summary: why } = ended.result;
  const known = basis?.files ?? evidence?.inputs;
  const inputs = known === undefined ? undefined : new Archive(surroundings.root).manifest(known);
  if (!inputs)
    throw new TrellisError("stale", `The run has no record of the files of ${id}${known ? "" : `: ${why}`}.`);
  const folder = rebuild(surroundings.root, { ...evidence?.discovered, ...inputs }, id);
  // A command may count on the folders that it ran and wrote in.
  const used = [
    ...Object.keys(evidence?.written ?? {}).map(dirname),
    (check.work.kind === "command" && check.work.dir) || "",
  ];
  for (const path of used.filter((each) => !/^(?:\/|\.\.)/.test(each)))
    mkdirSync(join(folder, path), { recursive: true });

  const copy = RunRecord.create(folder, run.plan, { trellis: surroundings.version });
  for (const record of run.records.slice(0, run.records.indexOf(ended))) copy.state.apply(record);
  const onStart = (command: string): void => copy.append({ type: "check.started", id, command });
  const workspace = new Workspace(copy, { ...surroundings, root: folder });
  const result = await copy.writing(() => runCheck(check, { force: true, onStart }, workspace));
  const tools = basis?.tools ?? evidence?.tools ?? {};
  const otherTools = Object.entries(result.basis?.tools ?? {}).flatMap(([name, version]) =>
    tools[name] === version ? [] : name,
  );
  const { verdict, summary, findings, output, log } = result;
  return { id, folder, verdict, recorded, summary, findings, output, log, otherTools };
}

/** Makes a folder that holds exactly these files, from the archive or else from today's where those are the same. */
function rebuild(root: string, files: Manifest, id: string): string {
  const [archive, today] = [new Archive(root), new WorkTree(root, join(root, PATHS.spareGit))];
  mkdirSync(join(root, PATHS.replays), { recursive: true });
  // Files above the root must land inside the copy too.
  const levels = Object.keys(files).reduce(
    (most, path) => Math.max(most, (/^(?:\.\.\/)*/.exec(path)?.[0].length ?? 0) / 3),
    0,
  );
  const folder = join(mkdtempSync(`${join(root, PATHS.replays)}/`), ...root.split("/").slice(-levels - 1));
  mkdirSync(folder, { recursive: true });
  for (const [path, digest] of Object.entries(files)) {
    if (digest === null) continue;
    const [source, target] = [absolute(root, path), posix.join(folder, path)];
    const content = posix.isAbsolute(path) ? undefined : archive.content(digest);
    if (!content && today.digest(path) !== digest)
      throw new TrellisError(
        "stale",
        `${id} cannot be replayed: ${path} has changed since, and no copy of it was kept.`,
      );
    if (posix.isAbsolute(path)) continue;
    mkdirSync(dirname(target), { recursive: true });
    if (content) writeFileSync(target, content, { mode: statOf(source)?.mode ?? 0o755 });
    else cpSync(source, target, { dereference: statOf(source)?.isFile(), recursive: true });
  }
  return folder;
}
