import type { Selection } from "../compiler/compile.js";
import type { DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import { Secrets } from "../runtime/process/secrets.js";
import { PlanCache } from "./plan-cache.js";
import { adaptersOf, findEntry, type ProjectOptions } from "./project.js";
import { secretParams, type Workflow } from "./workflow.js";

export interface LoadOptions extends ProjectOptions, Selection {
  /** Keep the plan under `.trellis/`, and reuse it while its sources are unchanged. */
  readonly cache?: boolean;
}

export interface CheckOptions extends ProjectOptions {
  /** Also read the Structured Text, the scenarios and the tops that the workflows name, as the editor does. */
  readonly designs?: boolean;
}

export interface CheckReport {
  /** The folder that the diagnostics' paths start from. */
  readonly root: string;
  readonly diagnostics: readonly DiagnosticData[];
}

/** Checks every workflow of a project under every profile. It runs nothing. */
export async function check(options: CheckOptions = {}): Promise<CheckReport> {
  const entry = findEntry(options);
  const checkAll = options.designs
    ? (await import("./authoring/check.js")).checkWithDesigns
    : (await import("./compile.js")).checkProject;
  const signatures = adaptersOf(options).map(({ signature }) => signature);
  return { root: entry.root, diagnostics: await checkAll(entry, signatures) };
}

/** Compiles one workflow of a project. Rejects with a `CompileError` if the source has a mistake. */
export async function load(options: LoadOptions = {}): Promise<Workflow> {
  const [entry, adapters] = [findEntry(options), adaptersOf(options)];
  const signatures = adapters.map(({ signature }) => signature);
  const cache = options.cache ? new PlanCache(entry, signatures, options) : undefined;
  let compiled = cache?.find();
  if (!compiled) {
    const afresh = (await import("./compile.js")).compileProject(entry, signatures, options);
    cache?.keep(afresh);
    compiled = afresh;
  }
  const { plan, warnings } = compiled;
  const secrets = new Secrets(secretParams(plan, options.params), compiled.secrets);
  const params = Object.entries(options.params ?? {}).filter(([name]) => Object.hasOwn(plan.params, name));
  const origin = { file: entry.name, params: Object.fromEntries(params) };
  return { root: entry.root, plan, warnings, adapters, secrets, origin };
}
