import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { toVerilog, UntranslatableError } from "../../src/adapters/ghdl/netlist/index.js";
import { Bench } from "./ghdl-netlist-bench.js";
import { DESIGNS, IEEE } from "./ghdl-netlist-designs.js";
import { Project, told } from "./project.js";

const isGhdl2 = (await execa("ghdl", ["--version"])).stdout.startsWith("GHDL 2.");

const benchOf = (vhdl: string): Bench => new Bench(new Project({ "top.vhd": vhdl }).root, ["top.vhd"]);

/** The declarations are on line 2 and the statements on line 3. */
const top = (declarations: string, statements: string, others = ""): string =>
  `${others}${IEEE} entity top is port (clk, a : in std_logic; pad : inout unsigned(1 downto 0); y : out std_logic); end;
  architecture rtl of top is ${declarations} begin
  ${statements}
  end;`;

/** What `yosys.check` says. Only a staged file has a place, so the lines are credited to the Verilog's copy. */
async function checked(verilog: string, name = "top"): Promise<string> {
  const project = new Project({ "top.v": verilog.replaceAll('"top.vhd"', '"_trellis/1_top.v"') });
  return told(await project.run("yosys.check", { top: name }));
}

describe("the netlist does what the VHDL does", () => {
  test.each(Object.entries(DESIGNS))("%s", async (_, vhdl) => {
    const bench = benchOf(vhdl);
    const translation = await bench.translate();
    const against = await bench.record(translation);
    const { compared, differences } = await against(translation.verilog);
    expect(differences).toEqual([]);
    expect(compared).toBeGreaterThan(1000);
    expect(await checked(translation.verilog, translation.top)).toMatch(
      /^pass$|^warn\n.*several tri-state drivers.*$/,
    );

    if (!isGhdl2) return;
    const ghdlsOwn = bench.synthesize(["--out=verilog"]).then(({ stdout }) => against(stdout, ""));
    expect(await ghdlsOwn.then((result) => result.differences, String)).not.toEqual([]);
  });
});

describe("faults are reported at the VHDL's line and under its names", () => {
  test.each([
    [top("signal w : std_logic;", "y <= w and a;"), "2 w is used, but nothing drives it."],
    [
      top("signal w : unsigned(1 downto 0);", "w(0) <= a; y <= xor w;"),
      "2 w is used, but nothing drives it.",
    ],
    [top("", "pad <= a & a;"), "1 y is used, but nothing drives it."],
    [
      top("signal p, q : std_logic;", "p <= not (q and a); q <= p or clk; y <= q;"),
      "3 A combinational loop runs through p, q.",
    ],
  ])("%#", async (vhdl, finding) => {
    const { verilog } = await benchOf(vhdl).translate();
    expect(await checked(verilog)).toBe(`fail\nerror top.v:${finding}`);
  });
});

test("the top and its ports keep their spelling", async () => {
  const { top: name, verilog } = await benchOf(DESIGNS.names).translate();
  expect(name).toBe("Top");
  expect(verilog).toContain("input \\Reg ,");
  expect(verilog).toContain("input [1:0] \\input ,");
});

test("a component that is not bound stays an instance with no module", async () => {
  const cell = `component SB_IO generic (PIN_TYPE : bit_vector(5 downto 0); IO_STANDARD : string := "SB_LVCMOS";
    Shift : integer := -3; Gain : real := 1.5); port (PACKAGE_PIN : inout std_logic; D_OUT_0 : in std_logic;
    D_IN_0 : out std_logic); end component;`;
  const instances = `low: SB_IO generic map ("101001") port map (pad(0), a, y);
    high: SB_IO generic map ("011000", "OTHER") port map (pad(1), '1', open);`;
  const { verilog } = await benchOf(top(cell, instances)).translate();
  const plain = verilog.replace(/\\(\S+) /g, "$1");
  expect(plain.match(/^module.*/gm)).toEqual(["module top("]);
  expect(plain).toContain(
    `SB_IO#(.PIN_TYPE(6'b101001), .IO_STANDARD("SB_LVCMOS"), .Shift(-3), .Gain(1.5e+0)) low(.D_OUT_0(a), .PACKAGE_PIN(pad[0]),`,
  );
  expect(plain).toContain(
    `SB_IO#(.PIN_TYPE(6'b011000), .IO_STANDARD("OTHER"), .Shift(-3), .Gain(1.5e+0)) high(.D_OUT_0(1'b1), .PACKAGE_PIN(pad[1]), .D_IN_0());`,
  );
});

test.runIf(isGhdl2)("a wide constant that GHDL 2 may have zeroed is doubted", async () => {
  const declarations = "signal s : unsigned(63 downto 0);";
  const statements = `s <= (others => a); y <= '1' when s > x"8000000000000000" else '0';`;
  const { doubts } = await benchOf(top(declarations, statements)).translate();
  expect(doubts).toMatchObject([{ place: { line: 3 }, message: expect.stringContaining("64 bits") }]);
});

test("memories become block RAM", async () => {
  const project = new Project({
    "top.vhd": `${IEEE}
      entity top is port (clk, we : in std_logic; a, b, d : in unsigned(7 downto 0); p, q, r : out unsigned(7 downto 0)); end;
      architecture rtl of top is
        type words is array (natural range <>) of unsigned(7 downto 0);
        signal ram : words(0 to 199);
        signal flags : unsigned(7 downto 0);
      begin
        process (clk) variable fresh : words(255 downto 0); begin
          if rising_edge(clk) then
            if we then ram(to_integer(a)) <= d; fresh(to_integer(a)) := d; end if;
            p <= ram(to_integer(b)); q <= fresh(to_integer(b)); flags(to_integer(a(2 downto 0))) <= we;
          end if;
        end process;
        r <= flags;
      end;`,
  });
  const { verilog } = await new Bench(project.root, ["top.vhd"]).translate();
  const script = "read_verilog top.v; synth_ice40 -run :map_ffram; select -count t:SB_RAM40_4K";
  const { stdout } = await execa("yosys", ["-p", script], { cwd: new Project({ "top.v": verilog }).root });
  expect(stdout).toMatch(/^2 objects\.$/m);
});

describe("what is not certain is refused", () => {
  const inner = (body: string, name = "one"): string =>
    `${IEEE} architecture ${name} of inner is begin ${body} end; `;
  const INNER = `${IEEE} entity inner is port (i : in std_logic; o : out std_logic); end; `;

  test.each([
    [
      top(
        "",
        "process (clk) begin if rising_edge(clk) then y <= a; elsif falling_edge(clk) then y <= '0'; end if; end process;",
      ),
      /several clocks|clock edge/,
      3,
    ],
    [
      top(
        "signal s : std_logic;",
        "u: entity work.inner port map (a, s); y <= s when clk else a;",
        INNER + inner("o <= '0' when i else 'Z';"),
      ),
      /tri-state driver last/,
      3,
    ],
  ])("design %#", async (vhdl, message, line) => {
    await expect(benchOf(vhdl).translate()).rejects.toMatchObject({
      message: expect.stringMatching(message),
      place: { file: "top.vhd", line },
    });
  });

  test.runIf(isGhdl2).each([
    [
      "two architectures under one name",
      top(
        "",
        "u: entity work.inner(one) port map (a, y); v: entity work.inner(two) port map (a, pad(0));",
        INNER + inner("o <= i;") + inner("o <= not i;", "two"),
      ),
      /Two different designs are named inner/,
    ],
    [
      "a constant that GHDL 2 has sliced from the wrong end",
      top("", `process (all) begin pad <= "10"; if a then pad(0) <= clk; end if; end process;`),
      /wrong bits of a constant/,
    ],
    [
      "a generic that has lost its sign",
      top(
        "component c generic (n : integer range -4 to 3 := -1); port (o : out std_logic); end component;",
        "u: c port map (y);",
      ),
      /generic n of u/,
    ],
  ])("%s", async (_, vhdl, message) => {
    await expect(benchOf(vhdl).translate()).rejects.toThrow(message);
  });

  test("a dump that differs from the known form", async () => {
    const { stdout } = await benchOf(top("", "y <= a xor clk;")).synthesize(["--out=dump"]);
    const changes: [RegExp, string][] = [
      [/: \$xor$/m, ": $majority"],
      [/\.\$b\{p/g, ".$carry{p"],
      [/(<- \S+\\a\{n\d+w1\})$/m, "$1 inverted"],
      [/^ +outputs %.*/m, "$&\n      delay 3"],
      [/^[^]*$/, ""],
    ];
    for (const [pattern, replacement] of changes) {
      const changed = { stdout: stdout.replace(pattern, replacement), stderr: "" };
      await expect(
        toVerilog(
          () => Promise.resolve(changed),
          () => "",
        ),
      ).rejects.toThrow(UntranslatableError);
    }
  });
});
