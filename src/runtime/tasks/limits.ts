/** When an agent has had its chance, and a person takes over. */
import type { Ruling } from "../../guard/rails.js";
import type { CallLog } from "./call-log.js";

export interface Limits {
  /** The task's id. */
  readonly id: string;
  readonly maxSteps?: number;
  readonly maxDenials: number;
}

export const DEFAULT_MAX_DENIALS = 10;
/** Cursor and Trae stop asking after five. */
export const MAX_STOPS = 4;

/** `pending` is 1 for a call that is about to be made. */
export function handOver(
  { id, maxSteps, maxDenials }: Limits,
  log: CallLog,
  pending = 0,
): Ruling | undefined {
  const over = (rule: string, why: string): Ruling => ({
    decision: "deny",
    rule,
    message: `${rule}: ${why}, so the task ${id} is handed over to a person. Stop, and tell them where the work stands. They can hand it back with \`trellis resume\`.`,
  });
  const [first] = log.handOvers;
  if (first) return { decision: first.decision, rule: first.rule, message: first.message };
  if (log.calls.size + pending > (maxSteps ?? Infinity))
    return over("trellis.max_steps", `its ${maxSteps} tool calls are spent`);
  if (log.denials >= maxDenials) return over("trellis.max_denials", `${maxDenials} calls were denied`);
  if (log.stops > MAX_STOPS)
    return over("trellis.max_stops", `the agent tried ${log.stops} times to stop while checks failed`);
  return undefined;
}
