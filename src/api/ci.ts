/** What a generated pipeline's jobs call. */
import type { Offer } from "../report/ci/offer.js";
import type { RunSummary } from "../runtime/summary.js";
import type { Collected } from "./ci/collect.js";
import type { ReadyOptions } from "./ci/ready.js";
import type { CiOptions, CiReleaseOptions } from "./ci/release.js";
import type { LoadOptions } from "./load.js";
import type { Workflow } from "./workflow.js";

/** Before `verify`: rejects unless the pipeline still fits the workflow, and the set-up has left the commit's files alone. */
export async function readyInCi(options: ReadyOptions): Promise<void> {
  return (await import("./ci/ready.js")).requireReady(options);
}

/** Writes a job's report, JUnit and evidence to one folder, also where no run began. */
export async function collectReport(options: LoadOptions = {}): Promise<Collected> {
  return (await import("./ci/collect.js")).collectReport(options);
}

/** After a `verify` that passed: writes the handover, and gives what the release job would do. */
export async function proposeRelease(workflow: Workflow, options: CiOptions = {}): Promise<Offer> {
  return (await import("./ci/release.js")).proposeRelease(workflow, options);
}

/** Runs the L2 and L3 actions and all behind them, on the approval that a person gave this job on its platform. */
export async function releaseInCi(workflow: Workflow, options: CiReleaseOptions): Promise<RunSummary> {
  return (await import("./ci/release.js")).releaseInCi(workflow, options);
}
