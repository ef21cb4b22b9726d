import { copyFileSync, existsSync, mkdirSync, renameSync } from "node:fs";
import path from "node:path";
import type { Candidate, Finding } from "../plan/adapter.js";
import { digestOfFile } from "../runtime/files/digest.js";
import { TrellisError, unlessMissing } from "../runtime/problem.js";
import { withLock } from "../runtime/store/lock.js";
import { RunRecord } from "../runtime/store/run-record.js";
import { findStateRoot, type ProjectOptions } from "./project.js";
import { convertWave } from "./wave.js";

/** A bench's last waveform, which differs from its golden one. Paths are relative to `root`. */
export interface WaveProposal extends Candidate {
  readonly root: string;
  readonly run: string;
  readonly check: string;
  /** The difference, as the check reported it. */
  readonly findings: readonly Finding[];
}

export interface WaveProposalOptions extends ProjectOptions {
  /** Only this golden file. */
  readonly golden?: string;
  readonly workflow?: string;
}

/** What the latest run of each workflow offers. It changes nothing. */
export function proposeWaves(options: WaveProposalOptions = {}): WaveProposal[] {
  const root = findStateRoot(options);
  const named =
    options.golden === undefined
      ? undefined
      : [options.cwd ?? ".", root].map((base) => path.resolve(base, options.golden ?? ""));
  const workflows = options.workflow === undefined ? RunRecord.workflowsWithRuns(root) : [options.workflow];
  const proposals = workflows
    .flatMap((workflow) => RunRecord.latest(root, workflow) ?? [])
    .flatMap((run) =>
      [...run.state.checks].flatMap(([check, { findings }]) =>
        findings.flatMap(({ candidate }): WaveProposal | [] => {
          if (!candidate || holds(root, candidate.expected, candidate.digest)) return [];
          return {
            ...candidate,
            root,
            run: run.id,
            check,
            findings: findings.filter(({ file }) => file === candidate.expected),
          };
        }),
      ),
    )
    .filter(({ expected }) => named?.includes(path.resolve(root, expected)) ?? true);
  const shared = proposals.find(
    (one, index) => proposals.findIndex(({ expected }) => expected === one.expected) < index,
  );
  if (shared) {
    throw new TrellisError(
      "invalid",
      `Several results differ from ${shared.expected}. Give each bench a golden file of its own, or name a --workflow.`,
    );
  }
  return proposals;
}

/** Makes exactly the waveform that was proposed the expectation. Gives the path at which the old one is kept. */
export function acceptWave(
  { root, expected, actual, digest }: WaveProposal,
  signal?: AbortSignal,
): Promise<string | undefined> {
  return withLock(root, async () => {
    if (!holds(root, actual, digest)) {
      throw new TrellisError("stale", `${actual} is not what the run left. Run the workflow again.`);
    }
    const [from, to] = [path.resolve(root, actual), path.resolve(root, expected)];
    const previous = existsSync(to)
      ? `${actual.replace(/\.vcd$/, "")}.previous${path.extname(to)}`
      : undefined;
    if (previous !== undefined) copyFileSync(to, path.resolve(root, previous));
    mkdirSync(path.dirname(to), { recursive: true });
    if (/\.vcd$/i.test(to)) {
      copyFileSync(from, `${to}.partial`);
      renameSync(`${to}.partial`, to);
    } else await convertWave(from, to, { signal });
    return previous;
  });
}

function holds(root: string, file: string, digest: string): boolean {
  return unlessMissing(() => digestOfFile(path.resolve(root, file))) === digest;
}
