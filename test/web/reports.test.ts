import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { LINTERS } from "../../src/adapters/web/lint/linters.js";
import { readJunit } from "../../src/adapters/web/reports/junit.js";
import { readSarif } from "../../src/adapters/web/reports/sarif.js";
import { Site } from "../../src/adapters/web/site.js";
import { readJest } from "../../src/adapters/web/tests/jest-report.js";
import { Unreadable } from "../../src/adapters/web/verdict.js";
import type { AdapterHost } from "../../src/plan/adapter.js";
import { Project } from "../support/project.js";
import { oneCheck, resultOf } from "./support.js";

const recorded = (name: string): string => readFileSync(`${import.meta.dirname}/recorded/${name}`, "utf8");

function siteWith(files: Record<string, string> = {}) {
  const { root } = new Project("", files);
  const replay = (name: string): string => recorded(name).replaceAll("/project/", `${root}/`);
  return { site: new Site({}, { root } as AdapterHost), replay };
}

describe("what real tools wrote", () => {
  test("pytest: a failure and a fixture's error, each at its line", () => {
    const { site, replay } = siteWith({ "test_calc.py": "" });
    expect(readJunit(replay("pytest.xml"), site)).toMatchObject({
      count: 3,
      skipped: 1,
      findings: [
        { file: "test_calc.py", line: 10, message: "test_odd: assert 2.5 == 2" },
        { file: "test_calc.py", line: 20, message: expect.stringContaining("no database") },
      ],
    });
  });

  test("mypy: one finding for each error in its one failure", () => {
    const { site, replay } = siteWith();
    expect(readJunit(replay("mypy.xml"), site).findings).toMatchObject([
      { file: "calc.py", line: 4, rule: "return-value" },
      { file: "calc.py", line: 7, rule: "assignment" },
    ]);
  });

  test("Mocha", () => {
    const { site, replay } = siteWith({ "a.js": "" });
    expect(readJunit(replay("mocha.xml"), site)).toMatchObject({
      count: 2,
      skipped: 1,
      findings: [{ file: "a.js", line: 3, column: 21 }],
    });
  });

  test("Ruff", () => {
    const { site, replay } = siteWith();
    expect(readSarif(replay("ruff.sarif.txt"), site).findings).toMatchObject([
      { severity: "error", file: "calc.py", line: 1, column: 8, rule: "F401" },
    ]);
  });

  test("Jest: a failure, `.only`, and a file that cannot load", () => {
    const { site, replay } = siteWith({
      "a.test.js": "",
      "broken.test.js": "",
      "only.test.js": 'test("a", f);\ntest.only("b", f);\n',
    });
    const { count, findings } = readJest(replay("jest.json.txt"), site);
    expect(count).toBe(3);
    expect(findings.map(({ file, line }) => `${file}:${line}`).sort()).toEqual([
      "a.test.js:3",
      "broken.test.js:1",
      "only.test.js:2",
    ]);
  });

  test("Biome", () => {
    const { site, replay } = siteWith();
    expect(
      LINTERS.biome.read({ stdout: replay("biome.txt"), output: "", exitCode: 1 }, site).findings,
    ).toMatchObject([
      { file: "a.js", line: 2, column: 3, rule: "lint/suspicious/noDebugger" },
      { file: "a.js", line: 3, column: 11, rule: "lint/suspicious/noDoubleEquals" },
    ]);
  });
});

describe("JUnit", () => {
  test.each([
    [
      "nested suites",
      "<testsuites><testsuite><testsuite><testcase/></testsuite><testcase/></testsuite></testsuites>",
      2,
      0,
    ],
    ["a count with no cases", '<testsuite tests="9"/>', 0, 0],
    ["a failure that is only counted", '<testsuite errors="1"><testcase/></testsuite>', 1, 1],
    ["a suite's own error", '<testsuite name="s"><testcase/><error message="set-up"/></testsuite>', 2, 1],
    ["a status in place of an element", '<testsuite><testcase status="notrun"/></testsuite>', 0, 0],
    ["a failure that is only a status", '<testsuite><testcase status="FAILED"/></testsuite>', 1, 1],
    [
      "a skipped test whose tear-down failed",
      "<testsuite><testcase><skipped/><error/></testcase></testsuite>",
      0,
      1,
    ],
    [
      "colours in a message",
      "<testsuite><testcase><failure>\x1b[31mred\0</failure></testcase></testsuite>",
      1,
      1,
    ],
    [
      "a failure that is only printed",
      "<testsuite><testcase><system-out><![CDATA[<failure/>]]></system-out></testcase></testsuite>",
      1,
      0,
    ],
  ])("%s", (_, xml, count, errors) => {
    const account = readJunit(xml, siteWith().site);
    expect([account.count, account.findings.length]).toEqual([count, errors]);
  });

  test("no beginning of a report is a report, and neither is a page", () => {
    const [{ site }, xml] = [siteWith(), recorded("pytest.xml").trimEnd()];
    expect(() => readJunit("<html><testcase/></html>", site)).toThrow(Unreadable);
    fc.assert(
      fc.property(fc.nat(xml.length - 1), (length) => {
        expect(() => readJunit(xml.slice(0, length), site)).toThrow(Unreadable);
      }),
      { seed: 1 },
    );
  });
});

describe("SARIF", () => {
  const rules = [
    { id: "R", defaultConfiguration: { level: "error" }, messageStrings: { m: { text: "{0} is bad" } } },
  ];
  const read = (run: object) =>
    readSarif(
      JSON.stringify({ version: "2.1.0", runs: [{ tool: { driver: { rules } }, ...run }] }),
      siteWith().site,
    ).findings;
  const message = { text: "bad" };

  test.each([
    ["its own level", { ruleId: "R", level: "note" }, ["warning"]],
    ["its rule's level", { ruleId: "R" }, ["error"]],
    ["its rule's level, by index", { ruleIndex: 0 }, ["error"]],
    ["no level", { ruleId: "other" }, ["warning"]],
    ["a pass", { ruleId: "R", kind: "pass" }, []],
    ["suppressed", { ruleId: "R", suppressions: [{ kind: "inSource" }] }, []],
    ["a rejected suppression", { ruleId: "R", suppressions: [{ status: "rejected" }] }, ["error"]],
    ["an empty list of suppressions", { ruleId: "R", suppressions: [] }, ["error"]],
    ["gone since the baseline", { ruleId: "R", baselineState: "absent" }, []],
  ])("a result with %s", (_, result, severities) => {
    expect(read({ results: [{ message, ...result }] }).map(({ severity }) => severity)).toEqual(severities);
  });

  test.each([
    ["no results", {}],
    ["a failed invocation", { results: [], invocations: [{ executionSuccessful: false }] }],
    [
      "an error of the tool's own",
      { results: [], invocations: [{ toolExecutionNotifications: [{ level: "error", message }] }] },
    ],
  ])("a run with %s is an error", (_, run) => {
    expect(read(run)).toMatchObject([{ severity: "error" }]);
  });

  test("a message and a place are put together from their parts", () => {
    const physicalLocation = { artifactLocation: { index: 0 }, region: { startLine: 3 } };
    const findings = read({
      originalUriBaseIds: { SRC: { uri: "src/", uriBaseId: "ROOT" }, ROOT: {} },
      artifacts: [{ location: { uri: "a%20b.py", uriBaseId: "SRC" } }],
      results: [{ ruleId: "R", message: { id: "m", arguments: ["x"] }, locations: [{ physicalLocation }] }],
    });
    expect(findings).toMatchObject([{ message: "x is bad", file: "src/a b.py", line: 3 }]);
  });
});

describe("a command and its report", () => {
  const CLEAN = "<testsuite>\r\n<testcase/>\r\n</testsuite>";
  const files = {
    ".gitignore": "out\n",
    "clean.xml": `\uFEFF${CLEAN}`,
    "skipped.xml": "<testsuite><testcase><skipped/></testcase></testsuite>",
    "no-runs.sarif": '{ "version": "2.1.0", "runs": [] }',
    "clean.sarif": '{ "version": "2.1.0", "runs": [{ "tool": { "driver": {} }, "results": [] }] }',
    "out/old.xml": CLEAN,
    "exits.sh": '#!/bin/sh\ncp clean.xml "$TO"\nexit "$1"\n',
    "node_modules/.bin/own": "#!/bin/sh\ncat clean.xml\n",
  };

  test.each([
    ['junit.report { command = ["cp", "clean.xml", "{report}"] }', "pass", "1 test"],
    ['junit.report { command = ["own"] }', "pass", "1 test"],
    [
      'junit.report { command = ["cp", "clean.xml", "out/old.xml"], report = "out/old.xml" }',
      "pass",
      "1 test",
    ],
    ['junit.report { command = ["cp", "clean.xml", "out/new.xml"], report = "out" }', "pass", "1 test"],
    ['junit.report { command = ["true"], report = "out/old.xml" }', "fail", "is from before"],
    ['junit.report { command = ["true", "{report}"] }', "fail", "wrote no report"],
    [
      'junit.report { command = ["./exits.sh", "3"], variables = { TO = "{report}" } }',
      "fail",
      "exited with code 3, though",
    ],
    ['junit.report { command = ["cat", "skipped.xml"] }', "fail", "ran no test: it skipped all 1"],
    ['junit.report { command = ["cat", "clean.sarif"] }', "error", "cannot be read"],
    ['junit.report { command = ["no-such-runner"] }', "error", "Install it"],
    ['junit.report { command = ["cat clean.xml"] }', "error", "an element of its own"],
    [
      'junit.report { command = ["env", "sh", "-ec", "cat clean.xml"] }',
      "invalid",
      "Put that code in a script",
    ],
    ["junit.report { command = [] }", "invalid", "names no program"],
    ['junit.report { command = ["true"], dir = "absent" }', "invalid", "is no folder"],
    ['sarif.report { command = ["cat", "clean.sarif"] }', "pass", "1 run"],
    ['sarif.report { command = ["cat", "no-runs.sarif"] }', "fail", "examined no run"],
    ['sarif.report { command = ["cat", "clean.xml"] }', "error", "cannot be read"],
  ])("%s", async (check, verdict, words) => {
    const result = await resultOf(new Project(oneCheck(check), files));
    expect(result.verdict).toBe(verdict);
    expect(`${result.summary}\n${result.said}`).toContain(words);
  });
});
