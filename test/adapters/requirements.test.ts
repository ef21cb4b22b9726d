import { expect, test } from "vitest";
import { checkOf, Project, statuses } from "../support/project.js";
import { formatted, sheet } from "../support/workbook.js";
import { Project as Files, told } from "./project.js";

const CHECK = "logic.simulate.requirements_covered";
const scenario = (title: string) => `${title}\nscan,line\n0,0\n`;
const covered = (table: string, scenarios: Record<string, string> = {}) =>
  new Files({ "reqs.txt": table, ...scenarios }).run("requirements.covered", { table: "reqs.txt" });

test("each requirement that nothing names is an error at its row, and all rows come back", async () => {
  const outcome = await covered("ID,Text\nREQ-1,runs\nREQ-10,stops\nREQ-2,rests", {
    "a.csv": scenario("req-10, REQ-2: both"),
    "b.csv": scenario("# REQ-2: again"),
  });
  expect(outcome).toMatchObject({
    verdict: "fail",
    findings: [{ severity: "error", file: "reqs.txt", line: 2, column: 1, requirement: "REQ-1" }],
    requirements: [
      { id: "REQ-1", text: "runs", file: "reqs.txt", line: 2, cases: [] },
      { id: "REQ-10", cases: ["a.csv"] },
      { id: "REQ-2", cases: ["a.csv", "b.csv"] },
    ],
  });
  const many = await covered(Array.from({ length: 150 }, (_, index) => `R-${index},a`).join("\n"));
  expect(many.findings).toHaveLength(150);
});

test("an id that is not in the table warns, and suggests the one that is left uncovered", async () => {
  const outcome = await covered("REQ-1,a\nREQ-2,b", { "a.csv": scenario("REQ-1, REQ_002: x") });
  expect(told(outcome)).toMatch(/\nwarning a.csv.*"REQ_002", which is not in reqs.txt. Did you mean REQ-2\?/);
});

test.each(["", "ID,Text\n", "# none yet\n"])("the table %j is no pass", async (table) => {
  expect(told(await covered(table))).toMatch(/^invalid\n.*has no requirements/);
});

test("an invalid scenario covers nothing", async () => {
  expect(await covered("R-1,a", { "a.csv": "# R-1: a" })).toMatchObject({
    verdict: "invalid",
    requirements: [{ id: "R-1", cases: [] }],
  });
});

test("a new requirement closes the gate until a check covers it", async () => {
  const project = Project.copyOf("examples/starter");
  expect(statuses(await project.verify())["logic.release"]).toBe("passed");
  project.write("requirements.csv", `${project.read("requirements.csv")}REQ-3,It is documented\n`);
  expect(statuses(await project.verify())).toMatchObject({
    "logic.simulate": "failed",
    "logic.release": "blocked",
  });

  const added = 'phase simulate { check doc { run = "true", severity = warn, covers = ["req-3"] } }';
  project.edit("main.trellis", 'top = "main"', `top = "main"\n${added}`);
  expect(checkOf(await project.verify(), CHECK).findings).toMatchObject([
    { severity: "warning", rule: "weakly-covered", requirement: "REQ-3" },
  ]);
  project.edit("main.trellis", "severity = warn, ", "");
  expect(checkOf(await project.verify(), CHECK)).toMatchObject({ status: "passed", findings: [] });
  project.edit("main.trellis", '"req-3"', '"REQ-30"');
  expect(checkOf(await project.verify(), CHECK).findings).toMatchObject([
    { rule: "uncovered-requirement" },
    { rule: "unknown-requirement", message: expect.stringContaining("Did you mean REQ-3?") },
  ]);
});

test("a bench covers requirements, and a plan that asks for neither shows no trace of them", async () => {
  const project = Project.copyOf("examples/pwm");
  expect(JSON.stringify((await project.load()).plan)).not.toMatch(/requirements|"covers":null/);
  project.write("reqs.csv", "PWM-1,a\nPWM-2,b");
  project.edit("main.trellis", "benches =", 'requirements = "reqs.csv", linter = "none", benches =');
  project.edit("main.trellis", "pass =", 'covers = ["PWM-1"], pass =');
  expect(checkOf(await project.verify(), "rtl.simulate.requirements_covered").findings).toMatchObject([
    { requirement: "PWM-2" },
  ]);
});

test("workbooks give the verdict of text, name the cell, and may be open meanwhile", async () => {
  const project = Project.copyOf("examples/starter");
  const rows = (line: Parameters<typeof sheet>[0][number][number]) => [
    ["REQ-1, REQ-2: starts"],
    ["time (s)", "start", "line"],
    [0, false, false],
    [0.1 + 0.2, true, line],
  ];
  const first = async (id: string) => checkOf(await project.verify(), id).findings[0]?.message;
  project.edit("main.trellis", "*.csv", "*.xlsx");
  project.edit("main.trellis", "requirements.csv", "reqs.xlsx");
  project.write("reqs.xlsx", sheet([["ID"], ["REQ-1"], ["REQ-2"]]));
  project.write("spec/~$a.xlsx", "\x03Ann");
  project.write("spec/a.xlsx", sheet(rows(true)));
  expect(statuses(await project.verify())["logic.release"]).toBe("passed");
  project.write("spec/a.xlsx", sheet(rows(false)));
  expect(await first("logic.simulate.match")).toMatch(
    /^line is 1 .* expected by cell C3 \(REQ-1, REQ-2: starts\)/,
  );
  project.write("spec/a.xlsx", sheet(rows(formatted(1, 14))));
  expect(await first("logic.simulate.match")).toMatch(/^Cell C4: .*date or time 1900-01-01/);
  project.remove("spec/a.xlsx");
  expect(await first("logic.simulate.match")).toMatch(/no scenarios/);
});

test("the commands read a workbook, and write no text under its name", async () => {
  const project = Project.copyOf("examples/starter");
  project.write(
    "a.xlsx",
    sheet([
      ["time (s)", "on", "level"],
      [0, true, 0.5],
      [0.5, false, 1.125],
    ]),
  );
  project.write("a.csv", "time (s);on;level\n0;WAHR;0,5\n0,5;FALSCH;1,125");
  const [same, ...writers] = await Promise.all(
    ["wave diff a.xlsx a.csv", "wave convert a.csv b.xlsx", "scenario new b.xlsx"].map((each) =>
      project.cli(each),
    ),
  );
  expect(same).toMatchObject({ exitCode: 0 });
  for (const writer of writers)
    expect(writer).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("does not write it") });
  expect(project.has("b.xlsx")).toBe(false);
});

test.each([
  ["after the gate", "needs = [logic.release]", "", "weakly-covered"],
  ["in a handler", "", "on_failure = other", "uncovered-requirement"],
])("a `covers` %s cannot stand for a check before the release", async (_where, needs, handler, rule) => {
  const project = Project.copyOf("examples/starter");
  project.write("requirements.csv", `${project.read("requirements.csv")}REQ-3,It is documented\n`);
  project.edit("main.trellis", 'top = "main"', `top = "main"\n${handler}`);
  const other = `phase other {\n${needs}\ncheck doc { run = "true", covers = ["REQ-3"] } }`;
  project.edit("main.trellis", "action download", `${other}\naction download`);
  expect(checkOf(await project.verify(), CHECK).findings).toMatchObject([{ rule, requirement: "REQ-3" }]);
});
