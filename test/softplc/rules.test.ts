import { describe, expect, test } from "vitest";
import { findings, program } from "../support/plc.js";

const VARIABLES =
  "VAR_INPUT a, b : BOOL; n : INT; r : REAL; END_VAR VAR_OUTPUT o : BOOL; END_VAR VAR x : BOOL; i : INT; d : DINT; w : WORD; t1 : TON; c : CTD; span : TIME; msg : STRING; END_VAR";

/** The body starts on line 2. */
const inBody = (body: string, before = "") => findings(program(VARIABLES, body, before));

describe("in a body", () => {
  test.each([
    ["o := a;\no := b;", "3 error output-written-twice"],
    ["IF a THEN o := TRUE; END_IF;\no := b;", "3 error output-written-twice"],
    ["o := a;\nIF b THEN o := TRUE; ELSE o := FALSE; END_IF;", "3 error output-written-twice"],
    ["IF a THEN o := a;\no := b; END_IF;", "3 error output-written-twice"],
    ["o := a;\nt1(IN := b, Q => o);", "3 error output-written-twice"],
    ["o := a; WHILE a DO IF b THEN EXIT; END_IF; END_WHILE;\no := b;", "3 error output-written-twice"],
    ["o := a; x := o;\no := b;", "3 warning output-written-twice"],
    ["x := a;", "1 warning output-never-written"],
    ["o := a;\nb := a;", "3 warning input-written"],
    ["o := r = 0.1;", "2 warning real-equality"],
    ["o := NE(r, 0.1);", "2 warning real-equality"],
    ["o := t1.Q;\nIF a THEN t1(IN := b); END_IF;", "3 warning conditional-timer"],
    ["o := t1.Q;\nCASE n OF 1: t1(IN := b); 2: t1(IN := a); END_CASE;", "3 warning conditional-timer"],
    ["o := t1.Q; IF a THEN RETURN; END_IF;\nt1(IN := b);", "3 warning conditional-timer"],
    ["o := t1.Q;\nt1(EN := a, IN := b);", "3 warning conditional-timer"],
    ["o := a; RETURN;\nx := a;", "3 warning dead-code"],
    ["o := a; WHILE a DO IF b THEN EXIT; ELSE CONTINUE; END_IF;\nx := a; END_WHILE;", "3 warning dead-code"],
    ["IF FALSE AND a THEN o := a; END_IF;", "2 warning dead-code"],
    ["IF TRUE THEN o := a;\nELSE o := b; END_IF;", "3 warning dead-code"],
    ["IF n > 1 THEN o := a;\nELSIF n > 1 THEN o := b; END_IF;", "3 warning dead-code"],
    ["CASE n OF 1..5: o := a;\n3: o := b; END_CASE;", "3 warning dead-code"],
    ["FOR i := 5 TO 1 DO o := a; END_FOR;", "2 warning dead-code"],
    ["WHILE FALSE DO o := a; END_WHILE;", "2 warning dead-code"],
    ["o := span * n > T#1s;", "2 warning openplc-defect"],
    ["o := msg = 'ab';", "2 warning openplc-defect"],
    ["o := (NOT w) = 16#FF;", "2 warning openplc-defect"],
    ["o := SHL(w, 32) = w;", "2 warning openplc-defect"],
    ["o := D#2040-01-01 > D#2030-01-01;", "2 warning openplc-defect"],
    ["o := (n + n) / 2 > 0;", "2 warning openplc-versions"],
    ["o := d MOD d = 0;", "2 warning openplc-versions"],
    ["o := REAL_TO_INT(r) = 2;", "2 warning openplc-versions"],
    ["o := TIME_TO_DINT(span) = 2;", "2 warning openplc-versions"],
    ["o := a; msg := INSERT(msg, 'a', 1);", "2 warning openplc-versions"],
    ["c(CD := a, Q => o);", "2 warning openplc-versions"],
    ["FOR i := 1 TO 5 BY n DO o := a; END_FOR;", "2 warning openplc-versions"],
  ])("%j gives %s", (body, finding) => {
    expect(inBody(body)).toEqual([finding]);
  });

  test.each([
    "o := FALSE; IF a THEN o := TRUE; END_IF;",
    "o := FALSE; CASE n OF 1: o := a; ELSE o := b; END_CASE;",
    "o := a; o := o AND b;",
    "IF a THEN o := TRUE; END_IF; IF b THEN o := FALSE; END_IF;",
    "o := FALSE; IF a THEN RETURN; END_IF; o := b;",
    "x := a; x := b; o := x;",
    "IF a THEN t1(IN := TRUE); ELSE t1(IN := FALSE); END_IF; o := t1.Q;",
    "IF a THEN t1(IN := FALSE); END_IF; t1(IN := b); o := t1.Q;",
    "CASE n OF 3: o := b; 1..5: o := a; END_CASE;",
    "o := ABS(r - 0.1) < 0.001 AND d MOD 2 = 0;",
  ])("%j is clean", (body) => {
    expect(inBody(body)).toEqual([]);
  });
});

describe("of addresses", () => {
  const located = (declarations: string) =>
    findings(program(`VAR ${declarations} END_VAR VAR x : BOOL; END_VAR`, "x := TRUE;"));

  test.each([
    ["a AT %IX0.0 : BOOL;\nb AT %i0.00 : BOOL;", "2 error overlapping-addresses"],
    ["a AT %MW1 : INT;\nb AT %MW1 : WORD;", "2 error overlapping-addresses"],
    ["a AT %IB0 : BYTE;\nb AT %IX0.3 : BOOL;", "2 warning overlapping-addresses"],
    ["a AT %IX0.8 : BOOL;", "1 error address"],
    ["a AT %IW1024 : INT;", "1 error address"],
    ["a AT %IW0.0 : INT;", "1 error address"],
    ["a AT %MX0.0 : BOOL;", "1 warning openplc-defect"],
    ["a AT %QL0 : LINT;", "1 warning openplc-defect"],
    ["a AT %ML1024 : LINT;", "1 warning special-register"],
    ["a AT %QX0.0 : BOOL;", "1 warning output-never-written"],
  ])("%j gives %s", (declarations, finding) => {
    expect(located(declarations)).toContain(finding);
  });

  test("a bit and a word of one number are apart", () => {
    expect(located("a AT %IX0.0 : BOOL; b AT %IW0 : INT;")).toEqual([]);
  });
});

describe("of a whole controller", () => {
  const lamp = (name: string, variable: string) =>
    `PROGRAM ${name} VAR ${variable} AT %QX0.0 : BOOL; END_VAR ${variable} := TRUE; END_PROGRAM\n`;
  const running = (...programs: string[]) =>
    `CONFIGURATION c RESOURCE r ON PLC ${programs.map((name) => `PROGRAM ${name}0 : ${name};`).join(" ")} END_RESOURCE END_CONFIGURATION`;

  test("two programs write one output", () => {
    expect(findings(lamp("main", "lamp") + lamp("other", "lamp") + running("main", "other"))).toEqual([
      "2 warning output-written-twice",
    ]);
  });

  test("two programs give one output different names", () => {
    expect(findings(lamp("main", "lamp") + lamp("other", "horn") + running("main", "other"))).toContain(
      "2 error overlapping-addresses",
    );
  });

  test("a program has no task", () => {
    expect(findings(lamp("main", "lamp") + lamp("other", "lamp") + running("main"))).toEqual([
      "2 warning dead-code",
    ]);
  });

  test("the top has no task", () => {
    expect(findings(lamp("main", "lamp") + lamp("other", "lamp") + running("other"), "main")).toEqual([
      "3 error never-runs",
    ]);
  });

  test("a chart has a step and an action that nothing reaches, and a pulse that undoes another step", () => {
    const chart =
      "INITIAL_STEP one: o(N); END_STEP\nSTEP two: END_STEP\nACTION spare: x := a; END_ACTION\nSTEP three: o(P); END_STEP TRANSITION FROM one TO three := a; END_TRANSITION";
    expect(inBody(chart)).toEqual([
      "2 warning openplc-versions",
      "3 warning dead-code",
      "4 warning dead-code",
      "5 warning openplc-defect",
    ]);
  });

  test("a block that holds a timer is skipped, unless the CASE has every value", () => {
    const before =
      "TYPE Mode : (Hand, Remote); END_TYPE FUNCTION_BLOCK Delay VAR t1 : TON; END_VAR t1(); END_FUNCTION_BLOCK ";
    const calling = (labels: string) =>
      findings(program("VAR d : Delay; m : Mode; END_VAR", `CASE m OF ${labels}: d(); END_CASE;`, before));
    expect([calling("Hand"), calling("Hand, Remote")]).toEqual([["2 warning conditional-timer"], []]);
  });

  test("a block reads a temporary before it writes it", () => {
    const block = (body: string) =>
      `FUNCTION_BLOCK Fb VAR_OUTPUT o : INT; END_VAR VAR_TEMP k : INT; END_VAR ${body} END_FUNCTION_BLOCK`;
    expect(findings(block("k := k + 1; o := k;"))).toEqual(["1 warning openplc-versions"]);
    expect(findings(block("k := 1; o := k;"))).toEqual([]);
  });
});

describe("limits", () => {
  test("the compiler stops at 100 errors", () => {
    expect(findings(program(VARIABLES, "gone := 1;".repeat(500)))).toHaveLength(100);
  });

  const chain = (count: number) =>
    Array.from(
      { length: count },
      (_, index) =>
        `FUNCTION_BLOCK B${index} VAR inner : ${index + 1 < count ? `B${index + 1}` : "TON"}; END_VAR inner(); END_FUNCTION_BLOCK `,
    ).join("");

  test.each([
    ["brackets", program(VARIABLES, `o := ${"(".repeat(5000)}a${")".repeat(5000)};`)],
    ["operators", program(VARIABLES, `o := ${"a OR ".repeat(5000)}a;`)],
    ["prefixes", program(VARIABLES, `o := ${"NOT ".repeat(5000)}a;`)],
    ["blocks in blocks", program("VAR b : B0; END_VAR", "b();", chain(3000))],
    [
      "constants in constants",
      program(
        `VAR CONSTANT ${Array.from({ length: 3000 }, (_, index) => `k${index} : INT := k${index + 1};`).join(" ")} k3000 : INT; END_VAR`,
        "RETURN;",
      ),
    ],
    ["values", program("VAR a : ARRAY[1..100000, 1..100000] OF INT; END_VAR", "RETURN;")],
  ])("too many %s are refused", (_, text) => {
    expect(findings(text).join()).toContain("error limit");
  });
});
