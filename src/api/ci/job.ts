/** The CI job that this process runs in. */
import type { PipelineRun } from "../../runtime/ci/handover.js";
import { TrellisError } from "../../runtime/problem.js";

export type Variables = Readonly<Record<string, string | undefined>>;

export interface CiJob {
  readonly pipeline: PipelineRun;
  /** The digest that the verify job gave for its handover, where the platform passes one on. */
  handoverDigest(): string | undefined;
  /** Rejects unless this is a tag's first release job, and a person approved it. Gives that person's name. */
  approver(environment: string, signal: AbortSignal): Promise<string>;
}

export function required(variables: Variables, name: string): string {
  const value = variables[name];
  if (value) return value;
  throw new TrellisError(
    "invalid",
    `${name} is not set. This command belongs in a pipeline that \`trellis compile\` wrote.`,
  );
}
