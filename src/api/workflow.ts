import type { DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import type { Adapter } from "../plan/adapter.js";
import type { Origin } from "../plan/journal.js";
import type { Plan } from "../plan/plan.js";
import { TrellisError } from "../runtime/problem.js";
import type { Secrets } from "../runtime/process/secrets.js";
import type { Surroundings } from "../runtime/work/workspace.js";
import { buildId } from "./installation.js";

/** A plan with the project that it runs in. */
export interface Workflow {
  /** Absolute. */
  readonly root: string;
  readonly plan: Plan;
  readonly warnings: readonly DiagnosticData[];
  readonly adapters: readonly Adapter[];
  readonly secrets: Secrets;
  /** What `resume` compiles it from again. */
  readonly origin?: Origin;
}

export class CompileError extends TrellisError {
  constructor(readonly diagnostics: readonly DiagnosticData[]) {
    const first = diagnostics.find(({ severity }) => severity === "error");
    super("invalid", `${first?.file}:${first?.line}:${first?.column}: ${first?.message}`);
  }
}

export function surroundingsOf(
  { root, adapters, secrets }: Pick<Workflow, "root" | "adapters" | "secrets">,
  signal: AbortSignal = new AbortController().signal,
): Surroundings {
  return {
    root,
    adapters,
    secrets,
    signal,
    version: buildId,
    treeRules: async () => (await import("./rails/tree-rules.js")).treeRules(root),
    connect: async (cluster) => (await import("../cluster/index.js")).openEngine(cluster, root, buildId),
  };
}

/** The params that are secrets go to the run; the rest went into the plan. */
export function secretParams(
  plan: Plan,
  params: Readonly<Record<string, string>> = {},
): Record<string, string> {
  return Object.fromEntries(Object.entries(params).filter(([name]) => !Object.hasOwn(plan.params, name)));
}
