import { resolve } from "node:path";
import { validatePlan } from "../plan/validate.js";
import { TrellisError } from "../runtime/problem.js";
import { Secrets } from "../runtime/process/secrets.js";
import { adaptersOf, readUserFile, startFolder, type ProjectOptions } from "./project.js";
import { secretParams, type Workflow } from "./workflow.js";

export interface LoadPlanOptions extends Omit<ProjectOptions, "file"> {
  /** Values for the plan's secrets. Its other params were fixed when it was compiled. */
  readonly params?: Readonly<Record<string, string>>;
}

/** Reads a compiled plan and proves it again. `cwd` is the root that it runs in. */
export function loadPlan(file: string, options: LoadPlanOptions = {}): Workflow {
  const root = startFolder(options);
  const adapters = adaptersOf(options);
  const refuse = (problem: string): never => {
    throw new TrellisError("invalid", `Cannot use the plan ${file}: ${problem}.`);
  };
  const read = readUserFile(resolve(root, file));
  if ("problem" in read) return refuse(read.problem);
  let data: unknown;
  try {
    data = JSON.parse(read.text);
  } catch {
    return refuse("it is not JSON. `trellis compile` prints a plan");
  }
  const reading = validatePlan(
    data,
    adapters.map(({ signature }) => signature),
  );
  if ("problem" in reading) return refuse(reading.problem);
  const { plan } = reading;
  const params = options.params ?? {};
  const fixed = Object.keys(params).find((name) => !plan.secrets.includes(name));
  if (fixed !== undefined)
    return refuse(`\`${fixed}\` is none of its secrets, and its other params are fixed`);
  return { root, plan, warnings: [], adapters, secrets: new Secrets(secretParams(plan, params)) };
}
