import { expect, test } from "vitest";
import { checkOf, Project, statuses } from "../support/project.js";

const strict = { profile: "strict" };

test.each([
  ["starter", "logic", "simulate", "time,start,stop,overload,line,star,delta\n0s,0,0,0,0,0,0\n6s,,,,,,\n"],
  ["uart", "rtl", "build", "cycle,rst,valid,data,ready,tx\n0,1,0,0,x,x\n1,0,,,1,1\n25,,,,,\n"],
])(
  "%s passes strict with its scenarios, and not with one that idles",
  async (name, use, phase, idle) => {
    const project = Project.copyOf(`test/acceptance/${name}`);
    expect((await project.verify(strict)).status).toBe("passed");
    expect(project.has(`.trellis/release/${name}/${use}.release`)).toBe(true);

    project.remove("spec");
    project.write("spec/idle.csv", idle);
    project.write("main.trellis", project.read("main.trellis").replace(', "spec/*.json5"', ""));
    const weak = await project.verify(strict);
    const failed = weak.steps
      .flatMap(({ checks = [] }) => checks)
      .filter(({ status }) => status === "failed");
    expect(failed.map(({ id }) => id)).toEqual([`${use}.${phase}.fault_injection`]);
    expect(project.has(`.trellis/release/${name}/${use}.release`)).toBe(false);
  },
  120_000,
);

test.each([
  [
    "`ifndef SYNTHESIS",
    "always @* begin\n y = a;\n`ifndef SYNTHESIS\n y = a & b;\n`endif\nend",
    "0,1,1,1\n1,,0,0",
  ],
  ["a short sensitivity list", "always @(a) y = a & b;", "0,1,1,1\n1,,0,1"],
  [
    "an ignored delay",
    "wire late;\nassign #15000 late = a & b;\nalways @* y = late;",
    "0,0,1,x\n2,1,,0\n3,,,1",
  ],
])("%s closes the gate", async (_, body, rows) => {
  const project = new Project(
    'workflow w { use rtl: std.fpga { sources = ["top.v"], top = "top", scenarios = ["s.csv"], linter = "none" } }',
    {
      "top.v": `module top(input a, input b, output reg y);\n${body}\nendmodule\n`,
      "s.csv": `cycle,a,b,y\n${rows}\n`,
    },
  );
  const run = await project.verify(strict);
  expect(statuses(run)).toMatchObject({
    "rtl.simulate": "passed",
    "rtl.build": "failed",
    "rtl.release": "blocked",
  });
  expect(checkOf(run, "rtl.build.replay").findings?.[0]?.message).toMatch(/^In the netlist, y is/);
});

function starterWith(settings: string): Project {
  const project = Project.copyOf("test/acceptance/starter");
  project.edit("main.trellis", 'top = "main"', `top = "main"\n${settings}`);
  return project;
}

test("properties are checked from standard up, and searched under strict", async () => {
  const project = starterWith('properties = ["never stop and star"], search_runs = 20, min_score = none');
  const ofSimulate = async (profile: string) =>
    (await project.verify({ profile })).steps
      .find(({ id }) => id === "logic.simulate")
      ?.checks?.map(({ id }) => id.split(".")[2]);
  expect(await ofSimulate("standard")).toEqual(["match", "properties_hold"]);
  expect(await ofSimulate("strict")).toEqual(["match", "properties_hold", "property_search"]);
  project.edit("main.trellis", "stop and star", "start and star");
  expect(statuses(await project.verify())).toMatchObject({
    "logic.simulate": "failed",
    "logic.release": "blocked",
  });
});

test("a workflow with no properties has no trace of them in its plan", async () => {
  const { stdout } = await Project.copyOf("examples/starter").cli("compile");
  expect(stdout).toContain("requirements.covered");
  expect(stdout).not.toContain("properties");
});

test("a property whose trigger never fires does not open the gate for its requirement", async () => {
  const project = starterWith(
    'requirements = "reqs.csv"\nproperties = ["REQ-3: while stop and overload, line is off"]',
  );
  project.write("reqs.csv", "id,text\nREQ-1,a\nREQ-2,b\nREQ-3,c\n");
  const run = await project.verify();
  expect(checkOf(run, "logic.simulate.properties_hold").status).toBe("failed");
  expect(statuses(run)["logic.release"]).toBe("blocked");
});

test("a property covers its requirement, and the report shows how it fared", async () => {
  const project = starterWith(
    'requirements = "reqs.csv"\nproperties = ["REQ-3: never star and delta", "REQ-4: never start and stop"]',
  );
  project.write("reqs.csv", "id,text\nREQ-1,a\nREQ-2,b\nREQ-3,c\nREQ-4,d\n");
  const run = await project.verify(strict);
  expect(checkOf(run, "logic.simulate.requirements_covered").status).toBe("passed");
  await project.cli("report --format markdown -o report.md");
  const rows = project.read("report.md").match(/^\| REQ.*/gm) ?? [];
  expect(rows.map((row) => /verified|failed/.exec(row)?.[0])).toEqual([
    "verified",
    "verified",
    "verified",
    "failed",
  ]);
});

test.each([
  ["starter", '"never star and detla"', "detla", 'top = "main"'],
  ["uart", '"while ready, tx is on", "never data"', "data", 'clock = "clk"'],
])("in %s, the editor's check points at the wrong word of a property", async (name, list, word, line) => {
  const project = Project.copyOf(`test/acceptance/${name}`);
  project.edit("main.trellis", line, `${line}\nproperties = [${list}]`);
  const { diagnostics } = await project.json("check --designs");
  expect(diagnostics).toMatchObject([
    { code: "invalid-property", column: `properties = [${list}]`.indexOf(word) + 1 },
  ]);
});
