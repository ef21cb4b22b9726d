import { TrellisError } from "../../runtime/problem.js";
import type { LoadOptions } from "../load.js";
import { whyEdited } from "./checkout.js";
import { loadAll, termsOf } from "./pipeline.js";

export interface ReadyOptions extends LoadOptions {
  /** The pipeline's `TRELLIS_TERMS`. */
  readonly terms: string;
}

export async function requireReady(options: ReadyOptions): Promise<void> {
  const { plan, root } = (await loadAll(options)).tag;
  if (termsOf(plan) !== options.terms)
    throw new TrellisError(
      "stale",
      "This pipeline is out of date: the workflow now has another release job, environment or runner. Write it again, with the command in its first lines.",
    );
  const edit = plan.settings?.ci?.setup === undefined ? undefined : await whyEdited(root);
  if (edit !== undefined)
    throw new TrellisError("stale", `After the set-up, ${edit}. A result would not be the commit's.`);
}
