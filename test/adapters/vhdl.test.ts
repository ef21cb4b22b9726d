import { writeFileSync } from "node:fs";
import path from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import type { ValueRecord } from "../../src/plan/value.js";
import { runBenches } from "./bench-fixtures.js";
import { type Files, Project, told } from "./project.js";

const IEEE = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;";
const design = (body: string, declarations = "", generics = "") => `${IEEE}
entity Top is ${generics} port (Clk, rst : in std_logic; N : out unsigned(3 downto 0)); end;
architecture rtl of Top is signal count : unsigned(3 downto 0); ${declarations}
begin
${body}
end;
`;
const COUNTS = `process (clk) begin if rising_edge(clk) then
  if rst = '1' then count <= x"0"; else count <= count + 1; end if;
end if; end process; n <= count;`;
const COUNTER = design(COUNTS);
const TABLE = "cycle,rst,n\n0,1,x\n1,0,0\n2,,1\n3,,2\n";

/** Counts to 5, then runs `ending`, on line 10. */
const benchWith = (ending: string, declarations = "", statements = "") => `${IEEE} use std.textio.all;
entity tb is generic (wanted : natural := 5; name : string := "none"); end;
architecture sim of tb is signal clk : std_logic := '0'; signal rst : std_logic := '1'; signal n : unsigned(3 downto 0);
  component absent port (a : in std_logic); end component;
begin
  dut : entity work.top port map (clk, rst, n); ${statements}
  process variable l : line; variable i : integer; ${declarations} begin
    wait for 5 ns; clk <= '1'; wait for 5 ns; clk <= '0'; rst <= '0';
    for k in 1 to 5 loop wait for 5 ns; clk <= '1'; wait for 5 ns; clk <= '0'; end loop;
    ${ending}
    wait;
  end process;
end;
`;
const OK = `report "ALL OK";`;
const TICKING = "process begin wait for 1 ns; end process;";

const run = (bench: string, settings: ValueRecord = {}, files: Files = {}) =>
  runBenches({ "top.vhd": COUNTER, "tb/tb.vhd": bench, ...files }, [{ pass: "ALL OK", ...settings }]).run();

describe("a VHDL bench", () => {
  const READS = `readline(f, l); read(l, i); if n = i then ${OK} end if;`;
  test.each<[string, string, ValueRecord?]>([
    ["a note", benchWith(`if n = wanted then ${OK} end if;`)],
    ["text output", benchWith(`write(l, string'("ALL OK")); writeline(output, l);`)],
    ["finish", benchWith(`${OK} std.env.finish;`, "", TICKING)],
    ["a failure that holds its text", benchWith(`report "== ALL OK ==" severity failure;`, "", TICKING)],
    [
      "a failure that it names as its end",
      benchWith(`${OK} assert false report "bye" severity failure;`),
      { ends: "bye" },
    ],
    [
      "a failure that denies any error",
      benchWith(`assert false report "ALL OK, no errors" severity failure;`),
    ],
    [
      "a failed condition that is its text alone",
      benchWith(`assert n /= 5 report "ALL OK!" severity failure;`),
    ],
    ["a simulated time", benchWith(OK, "", TICKING), { until: "1us" }],
    ["GHDL's own stop time", benchWith(OK, "", TICKING), { args: ["--stop-time=1us"] }],
    [
      "generics",
      benchWith(`if wanted = 7 and name = "a b" then ${OK} end if;`),
      { parameters: { wanted: 7, NAME: "a b" } },
    ],
    ["a file that it writes", benchWith(OK, `file f : text open write_mode is "out/log.txt";`)],
  ])("passes with %s", async (_, bench, settings) => {
    expect(told(await run(bench, settings))).toBe("pass");
  });

  test.each([
    ["in a declaration", benchWith(READS, `file f : text open read_mode is "data/5.txt";`)],
    [
      "by a computed name",
      benchWith(`file_open(f, "data/" & integer'image(wanted) & ".txt"); ${READS}`, "file f : text;"),
    ],
    [
      "with a status",
      benchWith(
        `file_open(s, f, "data/" & integer'image(wanted) & ".txt"); ${READS}`,
        "file f : text; variable s : file_open_status;",
      ),
    ],
  ])("reads a file %s, which is an input", async (_, bench) => {
    const outcome = await run(bench, {}, { "data/5.txt": "5\n" });
    expect([told(outcome), outcome.read]).toEqual(["pass", expect.arrayContaining(["data/5.txt"])]);
  });

  test.each<[string, string, RegExp, ValueRecord?]>([
    [
      "severity error",
      benchWith(`assert n = 4 report "wrong"; ${OK}`),
      /tb\/tb.vhd:10 tb: wrong \(at 60ns\)/,
    ],
    [
      "severity error before its failure for success",
      benchWith(`assert n = 4; report "ALL OK" severity failure;`),
      /Assertion violation/,
    ],
    ["an error that holds its text", benchWith(`report "ALL OK" severity error;`), /ALL OK/],
    [
      "another failure after its text",
      benchWith(`${OK} report "broken" severity failure;`),
      /tb.vhd:10 tb: broken/,
    ],
    [
      "a failed condition that mentions its text",
      benchWith(`assert n = 4 report "ALL OK mode: 5" severity failure;`),
      /mode/,
    ],
    ["a failure that denies its text", benchWith(`report "not ALL OK" severity failure;`), /not ALL OK/],
    [
      "a stall before finish",
      benchWith(`${OK} wait until n = 9;`).replace("    wait;", "std.env.finish;"),
      /stalled/,
    ],
    [
      "an architecture of its own for the design",
      `architecture other of top is begin n <= x"5"; end; ${benchWith(OK)}`,
      /several architectures/,
    ],
    [
      "a failure with its text inside a word",
      benchWith(`report "SUCCESS 1"; report "UNSUCCESSFUL" severity failure;`),
      /UNSUCCESSFUL/,
      { pass: "SUCCESS" },
    ],
    [
      "a failure with its ending inside a number",
      benchWith(`${OK} report "10 left" severity failure;`),
      /10 left/,
      { ends: "0 left" },
    ],
    ["a status from finish", benchWith(`${OK} std.env.finish(3);`), /status 3/],
    ["stop before its text", benchWith(`std.env.stop; ${OK}`), /never printed/],
    [
      "a stop time before its text",
      benchWith(OK, "", TICKING),
      /never printed/,
      { args: ["--stop-time=20ns"] },
    ],
    ["a stall after its text", benchWith(`${OK} wait until n = 9;`), /tb.vhd:7 tb: it stalled/],
    [
      "a loop with no time in it",
      benchWith(`${OK} for k in 1 to 9999 loop wait for 0 ns; end loop; std.env.finish;`),
      /stop-delta/,
    ],
    [
      "a value out of range",
      benchWith(`${OK} small := to_integer(n);`, "variable small : natural range 0 to 3;"),
      /tb.vhd:10 .*bound check/,
    ],
    ["an unbound component", benchWith(OK, "", "u : absent port map (clk);"), /tb.vhd:6 .*not bound/],
    ["a missing file", benchWith(OK, `file f : text open read_mode is "absent.txt";`), /absent\.txt/],
    [
      "a missing file whose status it ignores",
      benchWith(
        `file_open(s, f, "absent.txt", read_mode); ${OK}`,
        "file f : text; variable s : file_open_status;",
      ),
      /cannot read absent\.txt/,
    ],
    ["a timeout", benchWith(OK, "", TICKING), /did not end/, { timeout: "1s" }],
    ["a generic that it lacks", benchWith(OK), /absent/, { parameters: { absent: 1 } }],
    ["its own copy of the design", COUNTER + benchWith(OK), /also declared in top.vhd/],
    ["no design", benchWith(OK).replace(/dut :.*?;/, ""), /instantiates no entity/],
    ["a word of its file's name", benchWith(`report "done";`), /never printed/, { pass: "note" }],
  ])("fails on %s", async (_, bench, message, settings) => {
    expect(told(await run(bench, settings))).toMatch(new RegExp(`^fail.*${message.source}`, "s"));
  });

  test("reads a file by an absolute path from a generic, which is an input", async () => {
    const { project } = runBenches(
      {
        "top.vhd": COUNTER,
        "tb/tb.vhd": benchWith(READS, "file f : text open read_mode is name;"),
        "5.txt": "5",
      },
      [],
    );
    const benches = [
      { top: "tb", files: ["tb/tb.vhd"], pass: "ALL OK", args: [`-gname=${project.root}/5.txt`] },
    ];
    const outcome = await project.run("rtl.benches", { benches });
    expect([told(outcome), outcome.read]).toEqual(["pass", expect.arrayContaining(["5.txt"])]);
  });

  test("may not turn its assertions off", async () => {
    expect(told(await run(benchWith(OK), { args: ["--asserts=disable"] }))).toMatch(/^invalid/);
  });

  test("matches the golden waveform that GHDL recorded, until the design breaks", async () => {
    const { project, run: again } = runBenches({ "top.vhd": COUNTER, "tb/tb.vhd": benchWith("") }, [
      { golden: "golden.vcd" },
    ]);
    execaSync("ghdl", ["-c", "--std=08", "top.vhd", "tb/tb.vhd", "-r", "tb", "--vcd=golden.vcd"], {
      cwd: project.root,
    });
    expect(told(await again())).toBe("pass");
    writeFileSync(path.join(project.root, "top.vhd"), COUNTER.replace("+ 1", "+ 2"));
    expect((await again()).findings[0]!.mismatch).toMatchObject({ expected: "0001", actual: "0010" });
  });
});

describe("a generic whose default reads one that is set", () => {
  test("follows it in scenarios, as in synthesis", async () => {
    const top = design(
      COUNTS.replace("+ 1", "+ by"),
      "",
      "generic (Half : natural := 1; BY : natural := 2 * half);",
    );
    const project = new Project({
      "a.vhd": top,
      "s.csv": "cycle,rst,n\n0,1,x\n1,0,0\n2,,6\n",
      "old.csv": "cycle,rst,n\n0,1,x\n1,0,0\n2,,2\n",
    });
    const args = { clock: "clk", parameters: { half: 3 }, scenarios: ["s.csv"] };
    expect(told(await project.run("rtl.scenarios", args))).toBe("pass");
    expect(told(await project.replay(args))).toBe("pass");
    expect(told(await project.run("rtl.scenarios", { ...args, scenarios: ["old.csv"] }))).toMatch(
      /^fail.*N is 6/s,
    );
  });

  test("must be set too in a bench", async () => {
    const bench = benchWith(OK).replace(`name : string := "none"`, "twice : natural := 2 * wanted");
    for (const settings of [{ parameters: { wanted: 7 } }, { args: ["-gWANTED=7"] }] as ValueRecord[])
      expect(told(await run(bench, settings))).toMatch(/^invalid.*Set twice too/s);
    expect(told(await run(bench, { parameters: { wanted: 7, twice: 14 } }))).toBe("pass");
  });
});

describe("a VHDL design", () => {
  test("passes lint, its scenario and the same on its netlist, in any letter case and order of files", async () => {
    const project = new Project({
      "a.vhd": design(COUNTS.replace("+ 1", "+ work.steps.step * by"), "", "generic (BY : natural := 2);"),
      "z.vhd": "package steps is constant step : natural := 1; end;",
      "s.csv": TABLE,
    });
    const args = { clock: "CLK", parameters: { by: 1 } };
    expect(told(await project.run("rtl.lint", args))).toBe("pass");
    expect(told(await project.run("rtl.scenarios", args))).toBe("pass");
    expect(told(await project.replay(args))).toBe("pass");
    expect(told(await project.run("rtl.scenarios", { clock: "clk" }))).toMatch(
      /^fail\nerror s.csv:4 N is 2 in cycle 2/,
    );
  });

  test.each([
    [
      "a latch",
      `process (all) begin if rst = '1' then n <= x"1"; end if; end process;`,
      /top.vhd:\d .*latch/,
    ],
    ["a loop", "count <= count + 1; n <= count;", /top.vhd:\d .*loop/],
    ["two drivers", `${COUNTS} n <= x"0";`, /top.vhd:\d .*(multiple|more than one)/],
    ["an undriven signal", "n <= count;", /top.vhd:\d count is used, but nothing drives it/],
    [
      "two architectures",
      `${COUNTS} end; architecture other of top is begin n <= x"0";`,
      /several architectures/,
    ],
    ["a mistake", "n <= absent;", /top.vhd:5 no declaration for "absent"/],
  ])("with %s fails the structure check", async (_, body, message) => {
    expect(told(await new Project({ "top.vhd": design(body) }).run("yosys.check"))).toMatch(
      new RegExp(`^fail.*${message.source}`, "s"),
    );
  });

  test("with an unbound component fails both simulation and structure", async () => {
    const project = new Project({
      "top.vhd": design(
        `${COUNTS} u : cell port map (clk);`,
        "component cell port (a : in std_logic); end component;",
      ),
      "s.csv": TABLE,
    });
    expect(told(await project.run("rtl.scenarios", { clock: "clk" }))).toMatch(/^fail.*not bound/s);
    expect(told(await project.run("yosys.check"))).toMatch(/^fail.*cell/s);
  });

  test.each([
    [
      "an incomplete sensitivity list",
      `${COUNTS.replace("n <= count;", "")} process (rst) begin n <= count; end process;`,
    ],
    [
      "code that synthesis skips",
      COUNTS.replace("n <= count;", "n <= count\n-- pragma translate_off\n+ 1\n-- pragma translate_on\n;"),
    ],
  ])("whose netlist differs for %s gets none, though no scenario shows it", async (_, body) => {
    const outcome = await new Project({ "top.vhd": design(body) }).run("yosys.synth");
    expect([told(outcome), outcome.outputs]).toEqual([
      expect.stringMatching(/^fail.*(does not behave as the VHDL|sensitivity)/s),
      {},
    ]);
  });

  // GHDL 2 builds both wrongly. A later one may build them right.
  test.each([
    [
      "part of a constant",
      `process (all) begin n <= x"1"; if rst = '1' then n(0) <= clk; end if; if clk = '1' then n(3) <= rst; end if; end process;`,
    ],
    [
      "a comparison beyond a vector's range",
      `count <= clk & rst & "00"; n <= x"1" when count < 16 else x"0";`,
    ],
    [
      "a function in a port map",
      `u : entity work.pass port map (i => flip(rst), o => n(0)); n(3 downto 1) <= "000";`,
    ],
  ])("with %s is either built right or refused", async (_, body) => {
    const project = new Project({
      "top.vhd": design(body, "function flip(v : std_logic) return std_logic is begin return not v; end;"),
      "pass.vhd": `${IEEE} entity pass is port (i : in std_logic; o : out std_logic); end; architecture a of pass is begin o <= i; end;`,
      "s.csv": `cycle,clk,rst,n\n0,0,0,1\n`,
    });
    expect(told(await project.run("rtl.scenarios"))).toBe("pass");
    expect(told(await project.replay())).toMatch(/^pass$|^fail\n.*(GHDL 2|does not behave as the VHDL)/);
  });

  test("with a wide constant whose top word GHDL 2 loses is either built right or refused", async () => {
    const project = new Project({
      "top.vhd": `${IEEE} entity top is port (c : in boolean; q : out std_logic_vector(63 downto 0)); end;
        architecture a of top is begin q <= x"DEADBEEF00000000" when c else x"0000000000000001"; end;`,
      "s.csv": "cycle,c,q\n0,1,0xDEADBEEF00000000\n",
    });
    expect(told(await project.replay())).toMatch(/^pass$|^fail\n.*does not behave as the VHDL/);
  });

  test("that makes a clock of its own says that its netlist was not compared", async () => {
    const body = `${COUNTS.replaceAll("clk", "half")} half <= not half when rising_edge(clk);`;
    const project = new Project({ "top.vhd": design(body, "signal half : std_logic := '0';") });
    expect(told(await project.run("yosys.synth"))).toMatch(/^warn.*not compared.*clock of its own/s);
  });

  test.each(["falling_edge(clk)", "clk'event and clk = '0'"])(
    "sees %s in the middle of step 0, and no rising edge before",
    async (edge) => {
      const body = `n(0) <= rst when ${edge}; count(1) <= '1' when clk'event and clk = '1'; n(3 downto 1) <= "00" & count(1);`;
      const source = design(body).replace(
        "count : unsigned(3 downto 0)",
        `count : unsigned(3 downto 0) := x"0"`,
      );
      const project = new Project({ "top.vhd": source, "s.csv": "cycle,rst,n\n0,1,1\n1,0,2\n" });
      expect(told(await project.run("rtl.scenarios", { clock: "clk" }))).toBe("pass");
    },
  );

  test("fails a scenario on an assertion of its own", async () => {
    const project = new Project({
      "top.vhd": design(`${COUNTS} assert count /= 1 report "one";`),
      "s.csv": TABLE,
    });
    expect(told(await project.run("rtl.scenarios", { clock: "clk" }))).toMatch(
      /^fail.*top.vhd:7 While running s.csv: one/s,
    );
  });

  test("uses a vendor's library, its own library's name, and VHDL-93", async () => {
    const project = new Project({
      "top.vhd": `library unisim, mine; use mine.names.all; ${design(`u : entity unisim.buf port map (clk, default); ${COUNTS.replaceAll("clk", "default")}`, "signal default : std_logic;")}`,
      "names.vhd": "package names is end;",
      "vendor/unisim/buf.vhd": `${IEEE} entity buf is port (i : in std_logic; o : out std_logic); end; architecture a of buf is begin o <= i; end;`,
      "s.csv": TABLE,
    });
    expect(told(await project.run("rtl.scenarios", { clock: "clk", vhdl: "1993" }))).toBe("pass");
    expect(told(await project.replay({ clock: "clk", vhdl: "1993" }))).toBe("pass");
    expect(told(await project.run("rtl.lint"))).toMatch(/^fail/);
  });

  test("loads a ROM from a file, which is an input of synthesis", async () => {
    const rom = `impure function load return natural is file f : std.textio.text open read_mode is "rom.txt";
      variable l : std.textio.line; variable i : integer; begin std.textio.readline(f, l); std.textio.read(l, i); return i; end;
      constant value : natural := load;`;
    const project = new Project({
      "rtl/top.vhd": design("n <= to_unsigned(value, 4);", rom),
      "rtl/rom.txt": "9\n",
      "s.csv": "cycle,rst,n\n0,0,9\n",
    });
    expect((await project.run("yosys.synth")).read).toContain("rtl/rom.txt");
    expect(told(await project.replay({ clock: "clk" }))).toBe("pass");
  });

  test.each<[string, Files, ValueRecord, RegExp]>([
    ["Verilog beside it", { "other.v": "module other; endmodule" }, {}, /both languages/],
    ["Icarus", {}, { simulator: "icarus" }, /simulator = "ghdl"/],
    ["defines", {}, { defines: { A: 1 } }, /no macros/],
    [
      "a record as a port",
      {
        "top.vhd":
          "package p is type r is record a : bit; end record; end; entity top is port (x : out work.p.r); end; architecture a of top is begin end;",
      },
      {},
      /x has the type work.p.r/,
    ],
  ])("is invalid for scenarios with %s", async (_, files, args, message) => {
    const report = told(
      await new Project({ "top.vhd": COUNTER, "s.csv": TABLE, ...files }).run("rtl.scenarios", {
        clock: "clk",
        ...args,
      }),
    );
    expect(report).toMatch(new RegExp(`^invalid.*${message.source}`, "s"));
  });
});
