import type { TemporalOptions } from "../../api/cluster.js";
import { TrellisError } from "../../runtime/problem.js";

export interface EngineFlags extends Omit<TemporalOptions, "patienceMs"> {
  readonly engine?: "local" | "temporal";
  readonly patience?: number;
  readonly wait?: boolean;
}

export function temporalOf({
  engine,
  store,
  address,
  namespace,
  patience,
  wait,
}: EngineFlags): TemporalOptions | undefined {
  if (engine === "temporal") return { store, address, namespace, patienceMs: patience };
  const [stray] =
    Object.entries({ store, address, namespace, patience, wait }).find(([, value]) => value !== undefined) ??
    [];
  if (stray !== undefined)
    throw new TrellisError("invalid", `--${stray} is for a run with --engine temporal.`);
  return undefined;
}
