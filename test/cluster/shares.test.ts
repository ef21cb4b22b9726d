import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeShares, shareOf } from "../../src/adapters/shares.js";
import { requireSameTools } from "../../src/cluster/home/replies.js";
import type { Reply } from "../../src/cluster/job.js";
import type { AdapterOutcome } from "../../src/plan/adapter.js";

const share = (name: string, more: Partial<AdapterOutcome> = {}) =>
  ({
    verdict: "pass",
    summary: "",
    findings: [],
    compared: 4,
    read: ["top.v", name],
    outputs: {},
    cases: [{ name, verdict: "pass" }],
    suite: { size: 2, unchecked: [] },
    ...more,
  }) as AdapterOutcome;

test("shares hold each scenario once, in order, and none is empty", () => {
  const property = fc.property(fc.integer({ min: 1, max: 300 }), fc.nat(255), (size, roll) => {
    const scenarios = [...Array(size).keys()];
    const count = (roll % size) + 1;
    const shares = Array.from({ length: count }, (_, index) =>
      shareOf(scenarios, { share: { index, count } }),
    );
    expect(shares.flat()).toEqual(scenarios);
    expect(shares.filter((each) => each.length === 0)).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test("shares pass only if each did, and all scenarios were run", () => {
  expect(mergeShares([share("a"), share("b")])).toMatchObject({
    verdict: "pass",
    compared: 8,
    read: ["top.v", "a", "b"],
  });
  const findings = [{ severity: "error", message: "differs" }] as const;
  expect(mergeShares([share("a"), share("b", { verdict: "fail", findings })]).verdict).toBe("fail");
  expect(mergeShares([share("a"), share("b", { verdict: "error", suite: undefined })]).verdict).toBe("error");
  expect(mergeShares([share("a"), share("b", { verdict: "fail" })]).verdict).toBe("fail");
  expect(() => mergeShares([share("a"), share("b", { cases: [] })])).toThrow("1 of 2 scenarios");
});

test("shares that met different simulators are no pass", () => {
  const reply = (worker: string, vvp: string) => ({ worker, tools: { vvp } }) as unknown as Reply;
  expect(() => requireSameTools([reply("a", "11"), reply("b", "11")])).not.toThrow();
  expect(() => requireSameTools([reply("a", "11"), reply("b", "13")])).toThrow("a has 11, and b has 13");
});
