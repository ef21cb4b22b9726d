import { expect, test } from "vitest";
import type * as trellis from "../../src/api/index.js";
import { Project } from "../support/project.js";
import { lateStarter, reportOn, telling } from "./support.js";

const statuses = ({ requirements }: trellis.Report) =>
  Object.fromEntries(requirements.map(({ id, status }) => [id, status]));

async function matrixOf(source: string, adapters: trellis.Adapter[], options: trellis.LoadOptions = {}) {
  const project = new Project(source, {}, adapters);
  await project.run(options);
  return reportOn(project, { adapters });
}

test("with no table, the rows are those that scenarios name", async () => {
  const report = await reportOn(await lateStarter());
  expect(statuses(report)).toEqual({ "REQ-1": "failed", "REQ-2": "verified" });
  expect(report.requirements[1]).toMatchObject({
    text: expect.stringContaining("an overload"),
    evidence: [{ check: "logic.simulate.match", case: "spec/overload.csv", result: "passed" }],
  });
});

test("a table's row is verified only if all that names it ran and passed", async () => {
  const row = (id: string, ...cases: string[]) => ({ id, text: id, file: "reqs.csv", line: 2, cases });
  const requirements = [
    row("OK", "a"),
    row("Spelt"),
    row("HALF", "a", "never"),
    row("BAD", "a"),
    row("LATER", "a"),
    row("SOFT"),
    row("NONE"),
  ];
  const cases = [
    { name: "a", passed: true, requirements: [" sPELT", "EXTRA"] },
    { name: "b", passed: false, requirements: ["bad"] },
  ];
  const report = await matrixOf(
    `workflow w {
      phase first { check table: my.table {}
        check soft { run = "false", severity = warn, covers = ["SOFT"] } }
      phase second { check run: my.run {} }
      phase third { needs = [second]
        check c { run = "true", covers = ["later"] } }
    }`,
    [telling("my.table", { requirements }), telling("my.run", { verdict: "fail", cases })],
  );
  expect(statuses(report)).toEqual({
    OK: "verified",
    Spelt: "verified",
    HALF: "incomplete",
    BAD: "failed",
    LATER: "incomplete",
    SOFT: "failed",
    NONE: "uncovered",
    EXTRA: "verified",
  });
  expect(report.requirements.filter(({ unlisted }) => unlisted).map(({ id }) => id)).toEqual(["EXTRA"]);
});

test("a check that fails for no fault of its cases verifies none of them", async () => {
  const cases = [{ name: "a", passed: true, requirements: ["R"] }];
  const report = await matrixOf("workflow w { phase p { check c: my.run {} } }", [
    telling("my.run", { verdict: "fail", cases }),
  ]);
  expect(statuses(report)).toEqual({ R: "failed" });
});

test.each(["fast", "standard"])(
  "scenarios that a %s run did not reach may name any requirement",
  async (profile) => {
    const project = Project.copyOf("examples/starter");
    project.edit(
      "main.trellis",
      "  action",
      `  phase review { check c { run = "true", inputs = ["src/*"], covers = ["REQ-1"] } }\n  action`,
    );
    if (profile === "standard") project.edit("src/starter.st", "line :=", "line := :=");
    await project.verify({ profile });
    expect(statuses(await reportOn(project))).toEqual({ "REQ-1": "incomplete" });
  },
);
