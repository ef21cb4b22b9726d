import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { convertWave, diffWaves, waveInfo } from "../../src/api/index.js";
import { readWave } from "../../src/waveform/vcd/index.js";
import { scratchFolder } from "../support/project.js";
import { source, verdict } from "./support.js";

interface Entry {
  file: string;
  probes: { signal: string; time: string }[];
}

/** Dumps of many producers, and an `expected.json` that lists what `wave info` must say of each. */
const corpus = process.env["TRELLIS_VCD_CORPUS"];
const entries: Entry[] = corpus
  ? JSON.parse(readFileSync(join(corpus, "expected.json"), "utf8"))
  : [{ file: "the files in TRELLIS_VCD_CORPUS", probes: [] }];

describe.skipIf(!corpus).each(entries)("$file", ({ file, ...expected }) => {
  const path = join(corpus ?? "", file);

  test("is described as expected", async () => {
    const probes = expected.probes.map(({ signal, time }) => `${signal}@${time}`);
    expect(await waveInfo(path, { probes })).toMatchObject(expected);
  });

  test("matches under another root, but not with a signal renamed", async () => {
    const text = readFileSync(path, "latin1");
    const wrapped = text.replace(/\$(?:scope|var)\s/, "$$scope module wrapper $$end $&");
    const renamed = text.replace(/(?<=\$scope\s+\S+\s+)\S+/, "other_root");
    const hasOneRoot = readWave(source(text)).header.variables.every(
      ({ scope }, _, [first]) => scope[0] && scope[0] === first!.scope[0],
    );
    for (const other of hasOneRoot ? [wrapped, renamed] : [wrapped]) {
      expect([await verdict(text, other), await verdict(other, text)]).toEqual(["match", "match"]);
      const lacking = other.replace(/(?<=\$var\s+\S+\s+\S+\s+\S+\s+)[^\s[]+/, "other_name");
      expect(await verdict(text, lacking)).toMatch(/missing|width/);
    }
  });

  test("matches itself and its conversion, but not its first half", async () => {
    const cwd = scratchFolder();
    await convertWave(path, "copy.vcd", { cwd });
    for (const other of [path, "copy.vcd"]) {
      for (const comparison of [await diffWaves(path, other, { cwd }), await diffWaves(other, path, { cwd })])
        expect(comparison, other).toMatchObject({ match: true, problems: [], mismatches: [] });
    }
    const text = readFileSync(path, "latin1");
    const middle = Math.floor((text.indexOf("$enddefinitions") + text.length) / 2);
    writeFileSync(join(cwd, "half.vcd"), text.slice(0, middle), "latin1");
    expect((await diffWaves(path, "half.vcd", { cwd })).match).toBe(false);
  });
});
