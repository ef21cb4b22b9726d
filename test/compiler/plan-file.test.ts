import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { validatePlan } from "../../src/plan/validate.js";
import { planOf, signatures } from "../support/compile.js";

const plan = JSON.stringify(planOf(readFileSync("test/acceptance/uart/main.trellis", "utf8")));
const fresh = () => JSON.parse(plan);
type Data = ReturnType<typeof fresh>;

test.each<[string, (plan: Data) => unknown, string]>([
  ["a newer format", (p) => (p.format = 2), "upgrade Trellis"],
  ["a missing field", (p) => delete p.steps[0].checks, "/steps/0"],
  ["an unknown risk", (p) => (p.steps[4].risk = "L9"), "/steps/4"],
  ["a workflow named as a path", (p) => (p.workflow = "../x"), "/workflow"],
  ["a way round", (p) => (p.steps[2].needs = ["rtl.static"]), "without rtl.simulate"],
  ["a cycle", (p) => (p.steps[0].needs = ["flash"]), "not an earlier step"],
  ["a repeated step", (p) => p.steps.push(p.steps[4]), "flash occurs twice"],
  ["an L3 handler", (p) => Object.assign(p.steps[4], { handler: true, needs: [] }), "cannot be a handler"],
  ["no impact", (p) => (p.steps[4].impact = []), "states no impact"],
  ["an unknown adapter", (p) => (p.steps[0].checks[0].work.adapter = "x.y"), "no check adapter"],
  ["a missing argument", (p) => delete p.steps[0].checks[0].work.args.top, "no top"],
])("a plan with %s is refused", (_name, edit, says) => {
  const data = fresh();
  expect(validatePlan(data, signatures)).toHaveProperty("plan");
  edit(data);
  expect(validatePlan(data, signatures)).toEqual({ problem: expect.stringContaining(says) });
});

test.each(["null", "[]", "1", "{}", `${"[".repeat(10_000)}${"]".repeat(10_000)}`])(
  "other JSON is refused: %#",
  (text) => {
    expect(validatePlan(JSON.parse(text), signatures)).toHaveProperty("problem");
  },
);
