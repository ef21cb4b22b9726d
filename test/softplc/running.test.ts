import { describe, expect, test } from "vitest";
import { program, traceOf } from "../support/plc.js";

const VARIABLES =
  "VAR_INPUT n : INT; END_VAR VAR_OUTPUT o : INT; END_VAR VAR a : ARRAY[1..3] OF INT; r : REAL; i : SINT; msg : STRING; END_VAR";
const FALLING = "scan,n\n0,2\n4,0\n9,";

describe("a program that stops", () => {
  test.each([
    ["o := 10 / n;", "division-by-zero"],
    ["o := DIV(10, n);", "division-by-zero"],
    ["r := 1.0 / INT_TO_REAL(n);", "division-by-zero"],
    ["o := a[n];", "index-out-of-range"],
    ["a[4 - n] := 1;", "index-out-of-range"],
    ["msg := MID('abc', 1, n);", "index-out-of-range"],
    ["WHILE n = 0 DO o := o + 1; END_WHILE;", "endless-scan"],
    ["REPEAT o := 1; UNTIL n > 0 END_REPEAT;", "endless-scan"],
    ["FOR i := 1 TO INT_TO_SINT(127 - n) DO o := 1; END_FOR;", "endless-scan"],
  ])("%s names the line and the scan", async (body, rule) => {
    const { status, findings, lines } = await traceOf(program(VARIABLES, body), FALLING);
    expect(status).toBe("failed");
    expect(findings).toMatchObject([
      { rule, file: "main.st", line: 2, message: expect.stringContaining("in scan 4 of in.csv") },
    ]);
    expect(lines).toHaveLength(5);
  });

  test("a guard before the division keeps it running", async () => {
    const { status } = await traceOf(
      program(VARIABLES, "IF n <> 0 AND 10 / n > 1 THEN o := 1; END_IF;"),
      FALLING,
    );
    expect(status).toBe("done");
  });
});

describe("the top", () => {
  const DELAY = `FUNCTION_BLOCK Delay VAR_INPUT go : BOOL; END_VAR VAR_OUTPUT done : BOOL; END_VAR VAR_IN_OUT calls : INT; END_VAR
    VAR wait : TON; END_VAR calls := calls + 1; wait(IN := go, PT := T#40ms, Q => done); END_FUNCTION_BLOCK `;

  test("may be a block, which runs at the given cycle with its in-outs kept", async () => {
    const { lines } = await traceOf(DELAY, "scan,go,wait.ET\n0,1,\n2,,", { cycle: "20ms" });
    expect(lines).toEqual(["scan,done,calls,wait.ET", "0,0,1,0", "1,0,2,20", "2,1,3,40"]);
  });

  test("runs every 10 ms where nothing says otherwise", async () => {
    expect((await traceOf(DELAY, "time,go\n0s,1\n40ms,")).lines.slice(-2)).toEqual(["3,0,4", "4,1,5"]);
  });

  test("keeps its task's interval, and says that the cycle is not used", async () => {
    const task = "CONFIGURATION c TASK t(INTERVAL := T#40ms, PRIORITY := 0); END_CONFIGURATION";
    const { lines, findings } = await traceOf(DELAY + task, "scan,go\n0,1\n1,", { cycle: "1ms" });
    expect(lines.at(-1)).toBe("1,1,2");
    expect(findings).toMatchObject([{ rule: "unused-cycle" }]);
  });

  test.each([
    [{ top: "Dely" }, "Did you mean `Delay`?"],
    [{}, "Name the program or function block to run"],
    [{ top: "Delay", cycle: "0ms" }, "The cycle must be"],
    [{ top: "Delay", cycle: "fast" }, "is not a duration"],
  ])("%j is invalid", async (options, message) => {
    const { status, findings } = await traceOf(
      DELAY + DELAY.replace("Delay", "Other"),
      "scan,go\n0,1",
      options,
    );
    expect([status, findings[0]?.message]).toEqual(["invalid", expect.stringContaining(message)]);
  });
});

test("forms that only other vendors build are simulated, with a warning", async () => {
  const source = program(
    "VAR_INPUT w : WORD; END_VAR VAR_OUTPUT b : BOOL; d : DINT; r : REAL; msg : STRING[3]; END_VAR VAR waits : ARRAY[1..2] OF TON; END_VAR",
    "b := w.1; // a bit\nd := WORD_TO_INT(w); r := 2 ** 3; msg := 'abcdef'; waits[2](IN := b)\n;IF b THEN d := d + 1; END_IF",
  );
  const { lines, findings } = await traceOf(source, "scan,w\n0,16#02");
  expect(lines).toEqual(["scan,b,d,r,msg", "0,1,3,8,'abc'"]);
  expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(["openplc-rejects"]));
});

test("names that JavaScript knows are only names", async () => {
  const source = program(
    "VAR_INPUT constructor : INT; END_VAR VAR_OUTPUT prototype : INT; text : STRING; END_VAR",
    "prototype := constructor; text := '\"; throw 1; // `$${x}';",
  );
  expect((await traceOf(source, "scan,constructor\n0,7")).lines[1]).toBe("0,7,'$22; throw 1; // `$${x}'");
});
