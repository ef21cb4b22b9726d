import { describe, expect, test } from "vitest";
import { compile, release } from "../../src/softplc/index.js";
import { HAS_OPENPLC, traceOf } from "../support/plc.js";
import { verdictCases } from "./verdict-cases.js";

const CASES = verdictCases();
const labelled = (...labels: string[]) => CASES.filter(({ label }) => labels.includes(label));

function judged(text: string) {
  const { design, diagnostics } = compile([{ name: "case.st", text }], { top: "main" });
  return { design, faults: diagnostics.filter(({ kind }) => kind !== "warning") };
}

test.each(labelled("accepted", "mended"))("releases: $title", ({ text }) => {
  const { design, faults } = judged(text);
  expect(faults).toEqual([]);
  expect(release(design!)).toMatch(/^CONFIGURATION Config0\n/m);
});

test.each(labelled("rejected", "invalid"))("fails at its line: $title", ({ text, line }) => {
  expect(judged(text).faults.map(({ span }) => span.line)).toContain(line);
});

test.each(labelled("refused"))("refuses: $title", ({ text }) => {
  expect(judged(text).faults).not.toEqual([]);
});

describe.skipIf(!HAS_OPENPLC)("OpenPLC v3", () => {
  test.each(labelled("accepted", "mended"))("builds the release: $title", async ({ text }) => {
    // A case may divide by zero or loop for ever once it runs.
    const { status, findings } = await traceOf(text, "scan,#\n0,\n", { engine: "openplc", top: "main" });
    expect(status, findings[0]?.message).toMatch(/done|failed/);
  });
});
