/** One check's scenarios, spread over workers. Each loads them all, so that all agree on what is invalid, and plays its part. */
import type { AdapterOutcome, Share } from "../plan/adapter.js";
import type { ValueRecord } from "../plan/value.js";
import { isError, judge } from "./outcome.js";
import { describeComparison } from "./scenario-files.js";

export function shareOf<Scenario>(scenarios: readonly Scenario[], args: ValueRecord): readonly Scenario[] {
  const { index, count } = (args["share"] as Share | undefined) ?? { index: 0, count: 1 };
  const start = (share: number): number => Math.ceil((scenarios.length * share) / count);
  return scenarios.slice(start(index), start(index + 1));
}

export function mergeShares(shares: readonly AdapterOutcome[]): AdapterOutcome {
  const read = [...new Set(shares.flatMap((share) => share.read))];
  // A share that stopped short, as at a compile error, would have stopped the whole.
  const halted = shares.find(
    ({ suite, verdict, findings }) =>
      !suite || (verdict !== "pass" && verdict !== "warn" && !findings.some(isError)),
  );
  const suite = shares[0]?.suite;
  if (halted) return { ...halted, read };
  const cases = shares.flatMap((share) => share.cases ?? []);
  if (suite?.size !== cases.length) throw new Error(`${cases.length} of ${suite?.size} scenarios were run`);
  const compared = shares.reduce((sum, share) => sum + share.compared, 0);
  const findings = shares.flatMap((share) => share.findings);
  return {
    ...judge(findings, compared, describeComparison(suite.size, compared, suite.unchecked)),
    cases,
    read,
  };
}
