import fc from "fast-check";
import { expect, test } from "vitest";
import { start } from "../../src/adapters/plc/embedded.js";
import { readValue, writeValue } from "../../src/adapters/plc/values.js";
import {
  compile,
  InvalidProject,
  readString,
  release,
  review,
  Signals,
  Simulation,
} from "../../src/softplc/index.js";
import { respelled } from "../../src/softplc/target/strings.js";
import { program } from "../support/plc.js";
import { prepare } from "./differential.js";
import { chartProgram, Dice, expressionProgram, randomValue } from "./random-programs.js";
import { verdictCases } from "./verdict-cases.js";

const SEEDED = { seed: 61131, numRuns: 200 };
const designOf = (text: string) => compile([{ name: "main.st", text }]).design!;

test("a damaged source gives messages with places, or a program that can be reviewed, run and released", () => {
  const sources = verdictCases().map(({ text }) => text.split(/(?<=[\s;(),])/));
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...new Set(sources.flat()), ""));
  const damaged = fc.tuple(fc.constantFrom(...sources), fc.array(edit, { minLength: 1, maxLength: 2 }));
  const isHandled = ([words, edits]: [string[], [number, number, string][]]) => {
    const text = edits
      .reduce((all, [at, count, word]) => all.toSpliced(at % all.length, count, word), words)
      .join("");
    try {
      const { design, diagnostics } = compile([{ name: "main.st", text }]);
      if (!design) return diagnostics.some(({ kind, span }) => kind === "error" && span.line >= 1);
      review(design);
      if (diagnostics.every(({ kind }) => kind === "warning")) release(design);
      return !new Simulation(design.controller, { driven: [], watched: [] }).warnings.length;
    } catch (error) {
      if (error instanceof InvalidProject) return true;
      throw error;
    }
  };
  fc.assert(
    fc.property(damaged, (each) => {
      expect(isHandled(each)).toBe(true);
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

test("a release is a fixed point, and runs as its source does", () => {
  const runsAlike = (seed: number, isChart: boolean) => {
    const text = isChart ? chartProgram(new Dice(seed)) : expressionProgram(new Dice(seed), 10);
    const released = release(designOf(text));
    expect(release(designOf(released))).toBe(released);
    const [before, after] = [text, released].map((each) => prepare(each, new Dice(seed), 30));
    expect([...start(after!.program.design, after!.trial).trace]).toEqual([
      ...start(before!.program.design, before!.trial).trace,
    ]);
  };
  fc.assert(fc.property(fc.nat(), fc.boolean(), runsAlike), { ...SEEDED, numRuns: 40 });
});

test.each([
  ["SINT", 8],
  ["USINT", 8],
  ["INT", 16],
  ["UINT", 16],
  ["DINT", 32],
  ["UDINT", 32],
  ["LINT", 64],
  ["ULINT", 64],
])("%s wraps as %i bits do", (type, width) => {
  const wrap = (value: bigint) =>
    type.startsWith("U") ? BigInt.asUintN(width, value) : BigInt.asIntN(width, value);
  const design = designOf(
    program(
      `VAR_INPUT a, b : ${type}; END_VAR VAR_OUTPUT x, y, z : ${type}; END_VAR`,
      "x := a * b; y := a - b; z := a + b;",
    ),
  );
  const places = (names: string[]) => names.map((name) => new Signals(design).find(name).place);
  const operand = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n }).map(wrap);
  const wraps = (a: bigint, b: bigint) => {
    const changes = [a, b].map((value, input) => ({
      scan: 0,
      input,
      value: width === 64 ? value : Number(value),
    }));
    const [first] = new Simulation(design.controller, {
      driven: places(["a", "b"]),
      watched: places(["x", "y", "z"]),
    }).run({ changes, scans: 1 });
    expect(first!.values.map(BigInt)).toEqual([a * b, a - b, a + b].map(wrap));
  };
  fc.assert(fc.property(operand, operand, wraps), SEEDED);
});

test("a released string has its value, and nothing that OpenPLC v3 trips over", () => {
  const piece = fc.oneof(
    fc.constantFrom("(*", " AT ", "END_", "??", "$", "'", "{", "A", "f", "0"),
    fc.nat(255).map((code) => String.fromCharCode(code)),
  );
  const isSafe = (pieces: string[]) => {
    const text = respelled(pieces.join(""));
    expect(readString(text)).toBe(pieces.join(""));
    expect(text.replace(/\$[$']/g, "~")).not.toMatch(/[^ -~]|\(\*| AT |END_|\?\?|\{|\$[\dA-F]{3}/i);
  };
  fc.assert(fc.property(fc.array(piece), isSafe), SEEDED);
});

test("a printed value reads back as itself", () => {
  const types = [
    "BOOL",
    "SINT",
    "LINT",
    "ULINT",
    "WORD",
    "REAL",
    "LREAL",
    "TIME",
    "TOD",
    "DATE",
    "DT",
    "STRING",
    "Mode",
  ];
  const variables = types.map((type) => `v_${type} : ${type};`).join(" ");
  const signals = new Signals(
    designOf(program(`VAR ${variables} END_VAR`, "RETURN;", "TYPE Mode : (Idle, Busy); END_TYPE ")),
  );
  const readsBack = (type: string, seed: number) => {
    const signal = signals.find(`v_${type}`);
    const value = randomValue(signal, new Dice(seed));
    expect(readValue({ text: writeValue(value, signal), step: 0, line: 1, column: 1 }, signal)).toBe(value);
  };
  fc.assert(fc.property(fc.constantFrom(...types), fc.nat(), readsBack), SEEDED);
});
