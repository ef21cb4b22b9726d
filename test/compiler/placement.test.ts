import { expect, test } from "vitest";
import type { Plan } from "../../src/plan/plan.js";
import { diagnose, PASSES, planOf, workflow } from "../support/compile.js";

const DESIGN = 'sources = ["a.v"], top = "a", scenarios = ["a.csv"]';

const placements = ({ steps }: Plan) =>
  Object.fromEntries(
    steps
      .flatMap((step): { id: string; worker?: string; spread?: number }[] =>
        step.kind === "phase" ? [...step.checks] : [step],
      )
      .map(({ id, worker, spread }) => [id, [worker, spread].filter(Boolean).join(" ")]),
  );

test("the nearest options place a check, and only scenarios are spread", () => {
  const plan = planOf(
    workflow(
      `use rtl: std.fpga {
        ${DESIGN}, options = { worker = "farm", spread = 4 }
        phase build { options = { worker = "licence" }, check extra { run = "true", options = { worker = "local" } } }
      }`,
      'action load { needs = [rtl], risk = L1, run = "true", options = { worker = "bench" } }',
      `phase plain { ${PASSES} }`,
    ),
  );
  expect(placements(plan)).toMatchObject({
    "rtl.static.structure": "farm",
    "rtl.simulate.match": "farm 4",
    "rtl.build.synth": "licence",
    "rtl.build.extra": "local",
    "rtl.release": "",
    load: "bench",
    "plain.c": "",
  });
});

test("a workflow that places nothing has no trace of workers in its plan", () => {
  expect(JSON.stringify(planOf(workflow(`use rtl: std.fpga { ${DESIGN} }`)))).not.toMatch(/worker|spread/);
});

test("a phase's label passes over a check that needs the project's folder", () => {
  const plan = planOf(
    workflow(`phase p { options = { worker = "farm" }, ${PASSES}, check t: web.tests {} }`),
  );
  expect(placements(plan)).toEqual({ "p.c": "farm", "p.t": "" });
});

test.each([
  ['phase p { check c { run = "true", options = { worker = "a b" } } }', /cannot be a worker's label/],
  ['phase p { check c { run = "true", options = { worker = "" } } }', /cannot be a worker's label/],
  ['phase p { check c { run = "true", options = { spread = 2 } } }', /no scenarios to spread/],
  ['phase p { check c: web.tests { options = { worker = "farm" } } }', /No worker can take/],
  [`phase p { ${PASSES}, options = { spread = 0 } }`, /from 1 to 256/],
  [`phase p { ${PASSES}, options = { spread = 2.5 } }`, /from 1 to 256/],
  [`phase p { ${PASSES}, options = { spread = 257 } }`, /from 1 to 256/],
  [`phase p { ${PASSES}, options = { wroker = "a" } }`, /wroker/],
  ['action a { risk = L1, run = "true", options = { spread = 2 } }', /spread/],
  ['gate g { approval = true, options = { worker = "a" } }', /worker/],
])("refuses %s", (member, message) => {
  const errors = diagnose(workflow(member)).filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([{ line: 2, message: expect.stringMatching(message) }]);
});
