import type { Policy } from "../../plan/plan.js";

export async function worktreePolicies(_root: string): Promise<readonly Policy[]> {
  return [];
}
