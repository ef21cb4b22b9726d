import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { Project } from "../support/project.js";
import { checkIn, hostileReport, inEveryFormat, lateStarter, reportOn } from "./support.js";

const SHIP = `workflow w {
  mandatory phase lint { check a { run = "true", inputs = ["src/*"] } }
  mandatory phase test { needs = [lint], from = standard
    check b { run = "true", inputs = ["src/*"] } }
  gate release { needs = [test], publish = { file = "src/a" } }
  action ship { needs = [release], risk = L2, impact = ["Ships"], run = "true" }
}`;

const shipping = () => new Project(SHIP, { "src/a": "1" });

/** Leaves the journal as a kill just before a record would. */
function cutBefore(project: Project, run: string, type: string): void {
  const path = `.trellis/runs/${run}/journal.jsonl`;
  const lines = project.read(path).split(/(?<=\n)/);
  project.write(
    path,
    lines
      .slice(
        0,
        lines.findLastIndex((line) => JSON.parse(line).type === type),
      )
      .join(""),
  );
}

async function shipped(): Promise<[Project, string]> {
  const project = shipping();
  await project.run();
  await project.approve("ship");
  return [project, (await project.run()).run];
}

async function expectNoPass(report: trellis.Report, heading: string): Promise<void> {
  const { html, junit, sarif, markdown } = await inEveryFormat(report);
  expect(html).toContain(`<title>${heading}`);
  expect(markdown.split("\n")[0]).toContain(heading);
  expect(junit).toMatch(/name="the run" [^>]*><(?:error|failure|skipped) /);
  expect(sarif.results[0].ruleId).toMatch(/^trellis\/(?:run-|out-of-date)/);
}

describe("the verdict", () => {
  test("a pass names its gate, approver and published bytes, and has no failure in any format", async () => {
    const [project] = await shipped();
    const report = await reportOn(project);
    expect(report).toMatchObject({ status: "passed", changedSince: [], caveats: [] });
    expect(report.decisions).toMatchObject([{ id: "ship", what: "approved" }]);
    expect(report.steps[2]!.published).toEqual([
      { path: ".trellis/release/w/release/a", digest: report.inputs[0]!.digest },
    ]);
    const { html, junit, sarif } = await inEveryFormat(report);
    expect(html).toContain("It opened release.");
    expect(junit).not.toMatch(/<(?:error|failure|skipped)/);
    expect(sarif.results).toEqual([]);
  });

  test("a waiting run is no pass, nor is it once approved", async () => {
    const project = shipping();
    await project.run();
    const waiting = await reportOn(project);
    await expectNoPass(waiting, "Waiting");
    expect((await inEveryFormat(waiting)).junit).toMatch(/name="ship" [^>]*><skipped message="waiting/);
    await project.approve("ship");
    await expectNoPass(await reportOn(project), "Waiting");
  });

  test("an approval for files that then changed is shown as void", async () => {
    const project = shipping();
    await project.run();
    await project.approve("ship");
    project.write("src/a", "2");
    await project.run();
    expect((await reportOn(project)).decisions[0]).toMatchObject({ what: "approved, now void" });
  });

  test("an approval that expired, or whose run ended before it was used, is shown as void", async () => {
    const source = `workflow w { action a { risk = L2, impact = ["x"], inputs = ["in"], run = "true", approval = { expires = 1ms } } }`;
    const [expired, ended] = [new Project(source, { in: "" }), new Project(source, { in: "" })];
    for (const project of [expired, ended]) {
      await project.run();
      await project.approve("a");
    }
    ended.remove("in");
    await setTimeout(5);
    for (const project of [expired, ended]) await project.run();
    expect((await reportOn(expired)).decisions[0]?.remark).toContain("expired after 1ms");
    expect((await reportOn(ended)).decisions[0]?.remark).toContain("ended before it was used");
  });

  test("a run that was killed has no verdict, even if every step had passed", async () => {
    const [project, run] = await shipped();
    cutBefore(project, run, "run.stopped");
    await expectNoPass(await reportOn(project), "Not finished");
    cutBefore(project, run, "action.finished");
    const { markdown, junit, sarif } = await inEveryFormat(await reportOn(project));
    expect(markdown).toContain("ship was started, and its outcome is unknown");
    expect(junit).toContain(`errors="1"`);
    expect(sarif.invocations[0].executionSuccessful).toBe(false);
  });

  test("a cancelled run says who cancelled it", async () => {
    const project = shipping();
    await project.run();
    await trellis.cancel({ cwd: project.root, by: "ann", reason: "wrong board" });
    const report = await reportOn(project);
    await expectNoPass(report, "Cancelled");
    expect(report.decisions).toMatchObject([{ by: "ann", remark: "wrong board" }]);
    expect(report.steps.at(-1)!.status).toBe("blocked");
  });

  test("a fast run is no release, and a verification says what it left out", async () => {
    const project = shipping();
    await project.run({ profile: "fast" });
    const fast = await reportOn(project);
    await expectNoPass(fast, "Partly checked");
    expect((await inEveryFormat(fast)).markdown).toContain("no release");
    await project.verify();
    const verified = await reportOn(project);
    expect(verified.status).toBe("verified");
    expect((await inEveryFormat(verified)).markdown).toContain("which left out ship");
  });

  test("a failed gate, action and empty mandatory phase are failures; a check that only warns is skipped", async () => {
    const project = new Project(
      `workflow w {
      mandatory phase empty { check soft { run = "false", severity = warn, inputs = ["main.trellis"] }
        check hard { run = "true", from = strict } }
      action tell { risk = L1, run = "false" }
    }
    workflow g {
      mandatory phase p { check c { run = "true", inputs = ["main.trellis"] } }
      gate out { needs = [p], publish = { file = "unread" } }
    }`,
      { unread: "" },
    );
    await project.run({ workflow: "w" });
    await project.run({ workflow: "g" });
    const { junit } = await inEveryFormat(await reportOn(project, { workflow: "w" }));
    expect(junit).toMatch(/name="empty" [^>]*><failure message="failed: it is mandatory/);
    expect(junit).toMatch(/name="empty.soft" [^>]*><skipped message="failed, not blocking/);
    expect(junit).toMatch(/name="tell" [^>]*><failure/);
    const gate = await inEveryFormat(await reportOn(project, { workflow: "g" }));
    expect(gate.junit).toMatch(/name="out" [^>]*><failure/);
    expect(gate.sarif.results[1].message.text).toContain("out failed: no check before this gate");
  });

  test.each([
    ["src/a", "2", "changed"],
    ["src/new", "", "added"],
    ["main.trellis", SHIP.replace("Ships", "Sails"), "changed"],
    [".trellis/release/w/release/a", "2", "changed"],
  ])("a pass is out of date once %s is written", async (path, text, kind) => {
    const [project] = await shipped();
    project.write(path, text);
    const report = await reportOn(project);
    expect(report.changedSince).toEqual([{ path, kind }]);
    await expectNoPass(report, "Out of date");
  });
});

describe("source lines", () => {
  const finding = async (project: Project) =>
    checkIn(await reportOn(project), "logic.simulate.match").findings[0]!;

  test("come from the archive, from today's file only if it is the same, or not at all", async () => {
    const project = await lateStarter();
    const seen = project.read("spec/run_up.csv");
    const { source } = await finding(project);
    expect(source).toMatchObject({ firstLine: 4, lines: expect.arrayContaining(["3.1s,,,,,0,"]) });
    project.write("spec/run_up.csv", "other\n".repeat(10));
    expect((await finding(project)).source).toEqual(source);

    const { inputs } = await reportOn(project);
    project.remove(`.trellis/archive/${inputs.find(({ path }) => path === "spec/run_up.csv")!.digest}`);
    expect(await finding(project)).toMatchObject({ sourceMissing: expect.stringContaining("not at hand") });
    project.write("spec/run_up.csv", seen);
    expect((await finding(project)).source).toEqual(source);
  });

  test("are not taken from a file that holds a secret", async () => {
    const project = Project.copyOf("examples/starter");
    project.edit("main.trellis", "workflow starter {", "workflow starter {\n  param key: secret");
    project.edit("main.trellis", "cp ", "KEY=${key} cp ");
    project.edit("spec/run_up.csv", "3.2s", "# hunter2\n3.2s");
    project.edit("src/starter.st", "T#3s", "T#4s");
    await project.verify({ params: { key: "hunter2" } });
    const report = await reportOn(project);
    expect(report.status).toBe("failed");
    expect(JSON.stringify(report)).not.toContain("hunter2");
  });

  test("a run of journal format 1 says what it lacks", async () => {
    const project = await lateStarter();
    const path = `.trellis/runs/${(await reportOn(project)).run.id}/journal.jsonl`;
    const newer = ["hash", "basis", "cases", "requirements", "origin", "verifyOnly"];
    const asFormat1 = (key: string, value: unknown) =>
      newer.includes(key) ? undefined : key === "format" ? 1 : value;
    project.write(
      path,
      project.read(path).replace(/.+/g, (line) => JSON.stringify(JSON.parse(line), asFormat1)),
    );
    const report = await reportOn(project);
    expect(report.status).toBe("failed");
    expect(report.caveats.join()).toMatch(/older Trellis.*No list of files/);
    expect(await finding(project)).toMatchObject({
      sourceMissing: expect.stringContaining("did not record"),
    });
  });
});

test("users' text stays text in XML, SARIF and Markdown", async () => {
  const { junit, sarif, markdown } = await inEveryFormat(await hostileReport());
  expect(junit).not.toMatch(/<img|\]\]>|(?![\n\t])[\p{Cc}\p{Cs}\u202e]/u);

  const located = Array.from(
    sarif.results.keys(),
    (index: number) => sarif.results[index].locations[0].physicalLocation,
  ).map((place) => [place.artifactLocation.uri, place.region.startLine]);
  expect(located).toEqual([
    ["main.trellis", 1],
    ["src/a%20b%23%3Ci%3E%25.v", 1],
    ["s.csv", 3],
    ["main.trellis", 1],
  ]);
  expect(sarif.results[1].message.text).toMatch(/\\\[a\\\]\(http.*\{\{0\}\}$/);
  expect(sarif.results[3].message.text).toBe("/usr/share/cells.v:9: far away");

  const prose = markdown.replace(/^(`{3,})\w+\n[^]*?\n\1$/gm, "");
  expect(prose).toContain("\\<img");
  expect(prose).not.toMatch(/(?<!\\)[<[`]|@all|:\/\//);
});
