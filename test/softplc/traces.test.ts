import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HAS_OPENPLC, traceOfFiles } from "../support/plc.js";

const FOLDER = join(import.meta.dirname, "traces");
const CASES = readdirSync(FOLDER).filter((name) => name !== "README.md");

const run = (name: string, engine?: "openplc") =>
  traceOfFiles({ cwd: join(FOLDER, name), sources: ["program.st"], stimulus: "stimulus.csv", engine });
const recorded = (name: string) =>
  readFileSync(join(FOLDER, name, "expected.csv"), "utf8")
    .trimEnd()
    .split("\n");
/** A name with a comma is quoted in the file. */
const unquoted = (lines: string[]) => lines.map((line) => line.replaceAll('"', ""));

describe("the embedded simulator", () => {
  test.each(CASES.filter((name) => !name.startsWith("quirk-")))("gives the trace of %s", async (name) => {
    const { status, lines, findings } = await run(name);
    expect(lines).toEqual(unquoted(recorded(name)));
    expect(status).toBe("done");
    expect(findings.filter(({ rule }) => rule !== "doubtful-value")).toEqual([]);
  });

  test("scales times exactly, and warns that the target does not", async () => {
    const { lines, findings } = await run("quirk-time-scaling");
    expect(lines.slice(1).every((line) => line.endsWith(",1,1"))).toBe(true);
    expect(findings).toMatchObject([
      { rule: "target-differs", line: 12, message: expect.stringContaining("would be 0, not 1, in scan 1") },
    ]);
  });

  test("compares and searches strings rightly, and warns that the target does not", async () => {
    const { lines, findings } = await run("quirk-strings");
    expect(lines.slice(1, 3)).toEqual(["0,0,0,1,0", "1,0,0,2,0"]);
    expect(findings.map(({ rule, line }) => `${rule} ${line}`)).toContain("target-differs 15");
  });
});

describe.skipIf(!HAS_OPENPLC)("OpenPLC v3", () => {
  test.each(CASES)("gives the trace of %s from the released text", async (name) => {
    expect((await run(name, "openplc")).lines).toEqual(unquoted(recorded(name)));
  });
});
