import type { Selection } from "../compiler/compile.js";
import type { DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import { PlanCache } from "./plan-cache.js";
import { adaptersOf, findEntry, type ProjectOptions } from "./project.js";
import { secretsOf, type Workflow } from "./workflow.js";

export interface LoadOptions extends ProjectOptions, Selection {
  /** Keep the plan under `.trellis/`, and reuse it while its sources are unchanged. */
  readonly cache?: boolean;
}

export interface CheckReport {
  /** The folder that the diagnostics' paths start from. */
  readonly root: string;
  readonly diagnostics: readonly DiagnosticData[];
}

/** Checks every workflow of a project under every profile. It runs nothing. */
export async function check(options: ProjectOptions = {}): Promise<CheckReport> {
  const entry = findEntry(options);
  const { checkProject } = await import("./compile.js");
  const signatures = adaptersOf(options).map(({ signature }) => signature);
  return { root: entry.root, diagnostics: checkProject(entry, signatures) };
}

/** Compiles one workflow of a project. Rejects with a `CompileError` if the source has a mistake. */
export async function load(options: LoadOptions = {}): Promise<Workflow> {
  const { params = {} } = options;
  const [entry, adapters] = [findEntry(options), adaptersOf(options)];
  const signatures = adapters.map(({ signature }) => signature);
  const cache = options.cache ? new PlanCache(entry, signatures, options) : undefined;
  const kept = cache?.find();
  if (kept)
    return {
      root: entry.root,
      plan: kept.plan,
      warnings: kept.warnings,
      adapters,
      secrets: secretsOf(kept.plan, params),
    };
  const compiled = (await import("./compile.js")).compileProject(entry, signatures, options);
  cache?.keep(compiled);
  const { plan, warnings, secrets } = compiled;
  return { root: entry.root, plan, warnings, adapters, secrets: secretsOf(plan, params, secrets) };
}
