import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { type Synthesize, toVerilog, type Translation } from "../../src/adapters/ghdl/netlist/index.js";

interface Port {
  readonly direction: string;
  readonly name: string;
  readonly width: number;
}

export interface Comparison {
  /** Bits that are `0`, `1` or `Z` in the VHDL. */
  readonly compared: number;
  /** For each port that differs, the first time that it does. */
  readonly differences: readonly string[];
}

const STEPS = 150;
const FLATTEN = "proc; flatten; tribuf; synth -noalumacc -run coarse:fine; memory_map; opt -fast";

/** Runs the same random inputs through VHDL in GHDL's simulator, and through Yosys's netlist in Icarus. */
export class Bench {
  constructor(
    private readonly folder: string,
    private readonly files: readonly string[],
    private readonly top = "top",
    private readonly flags: readonly string[] = ["--std=08"],
  ) {}

  readonly synthesize: Synthesize = (options) =>
    this.run("ghdl", ["--synth", ...this.flags, "--no-formal", ...options, ...this.files, "-e", this.top]);

  translate(): Promise<Translation> {
    return toVerilog(this.synthesize, (file, line) => this.read(file).split("\n")[line - 1]!);
  }

  /** Simulates the VHDL, and returns a function that holds Verilog with the same ports against it. */
  async record({
    verilog,
    top,
  }: Translation): Promise<(verilog: string, script?: string) => Promise<Comparison>> {
    const header = verilog.slice(0, verilog.indexOf(");"));
    const ports = [...header.matchAll(/^(input|output|inout) (?:\[(\d+):0\] )?\\(\S+)/gm)].map(
      ([, direction, high, name]) => ({ direction: direction!, name: name!, width: Number(high ?? 0) + 1 }),
    );
    const driven = ports.filter(({ direction }) => direction !== "output");
    const seen = ports.filter(({ direction }) => direction !== "input");
    const steps = stimulus(driven);
    this.write("steps.txt", `${steps.join("\n")}\n`);
    this.write("bench.vhd", this.vhdlBench(ports, driven, seen, steps[0]!));
    this.write("bench.v", verilogBench(top, ports, driven, seen, steps[0]!));
    const sources = [...this.files, "bench.vhd"];
    const expected = rows(
      await this.run("ghdl", ["-c", ...this.flags, ...sources, "-r", "bench", "--ieee-asserts=disable"]),
    );

    return async (candidate, script = FLATTEN) => {
      this.write("design.v", candidate);
      const commands = `read_verilog design.v; hierarchy -top ${top}; ${script}; write_verilog -noattr netlist.v`;
      if (script) await this.run("yosys", ["-q", "-p", commands]);
      await this.run("iverilog", ["-g2005", "-o", "bench.vvp", "bench.v", script ? "netlist.v" : "design.v"]);
      return compare(seen, expected, rows(await this.run("vvp", ["-N", "bench.vvp"])));
    };
  }

  private vhdlBench(ports: Port[], driven: Port[], seen: Port[], first: string): string {
    const source = this.files.map((file) => this.read(file)).join("\n");
    const entity = source
      .slice(source.search(new RegExp(`entity\\s+${this.top}\\s+is`, "i")))
      .replace(/--.*/g, "");
    const typeOf = ({ name }: Port): string =>
      new RegExp(`\\b${name}\\b[\\w\\s,]*:\\s*(?:(?:in|out|inout|buffer)\\s+)?(\\w+)`, "i").exec(entity)![1]!;
    const isScalar = (port: Port): boolean => /logic$/i.test(typeOf(port));
    const starts = first.split(" ");
    const signals = ports.map((port) => {
      const quote = isScalar(port) ? "'" : '"';
      const start = starts[driven.indexOf(port)];
      const bounds = isScalar(port) ? "" : `(${port.width - 1} downto 0)`;
      return `signal p_${port.name} : ${typeOf(port)}${bounds}${start ? ` := ${quote}${start}${quote}` : ""};`;
    });
    return `library ieee; use ieee.std_logic_1164.all, ieee.numeric_std.all, std.textio.all;
      entity bench is end;
      architecture a of bench is ${signals.join("\n")} begin
        dut: entity work.${this.top} port map (${ports.map(({ name }) => `${name} => p_${name}`).join(", ")});
        process
          file steps : text open read_mode is "steps.txt";
          variable step, row : line;
          ${driven.map(({ name }) => `variable v_${name} : p_${name}'subtype;`).join("\n")}
        begin
          while not endfile(steps) loop
            readline(steps, step);
            ${driven.map(({ name }) => `read(step, v_${name}); p_${name} <= v_${name};`).join("\n")}
            wait for 1 us;
            write(row, string'("=") ${seen.map(({ name }) => `& " " & to_string(p_${name})`).join(" ")});
            writeline(output, row);
          end loop;
          std.env.finish;
        end process;
      end;`;
  }

  private read(name: string): string {
    return readFileSync(path.resolve(this.folder, name), "latin1");
  }

  private write(name: string, text: string): void {
    writeFileSync(path.join(this.folder, name), text);
  }

  private run(program: string, args: readonly string[]): Promise<{ stdout: string; stderr: string }> {
    return execa(program, args, { cwd: this.folder, stdin: "ignore", timeout: 30_000, maxBuffer: 2 ** 28 });
  }
}

/** Clocks toggle on odd steps and the rest changes on even ones, so nothing races. `inout` ports are left to the design half the time. */
function stimulus(ports: readonly Port[]): string[] {
  let state = 20_260_101;
  const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  let values = ports.map(() => "0");
  return Array.from({ length: STEPS * 2 }, (_, step) => {
    values = ports.map(({ name, width, direction }, index) => {
      if (/cl(?:oc)?k/i.test(name) && width === 1) return String(((step + 1) >> 1) & 1);
      if (step % 2 === 1) return values[index]!;
      if (/rst|reset/i.test(name) && width === 1)
        return String(Number((step > 8 && random() < 0.08) !== /n$/i.test(name)));
      if (direction === "inout" && random() < 0.5) return "Z".repeat(width);
      const ones = [0.5, 0.5, 0.5, 0.05, 0.95][Math.floor(random() * 5)]!;
      return Array.from({ length: width }, () => Number(random() < ones)).join("");
    });
    return values.join(" ");
  });
}

function verilogBench(top: string, ports: Port[], driven: Port[], seen: Port[], first: string): string {
  const starts = first.split(" ");
  return `module bench;
    ${ports.map(({ name, width }) => `wire [${width - 1}:0] p_${name};`).join("\n")}
    ${driven.map(({ name, width }, at) => `reg [${width - 1}:0] v_${name} = ${width}'b${starts[at]}; assign p_${name} = v_${name};`).join("\n")}
    \\${top} dut (${ports.map(({ name }) => `.\\${name} (p_${name})`).join(", ")});
    integer steps, count;
    initial begin
      steps = $fopen("steps.txt", "r");
      repeat (${STEPS * 2}) begin
        ${driven.map(({ name }) => `count = $fscanf(steps, "%b", v_${name});`).join("\n")}
        #1 $display("=${" %b".repeat(seen.length)}"${seen.map(({ name }) => `, p_${name}`).join("")});
      end
    end
  endmodule`;
}

function rows({ stdout }: { stdout: string }): string[][] {
  const found = stdout.split("\n").filter((line) => line.startsWith("= "));
  if (found.length !== STEPS * 2) throw new Error(`The simulation stopped early: ${stdout.slice(-300)}`);
  return found.map((line) => line.toLowerCase().split(" ").slice(1));
}

function compare(ports: readonly Port[], expected: string[][], actual: string[][]): Comparison {
  let compared = 0;
  const differences = ports.flatMap(({ name }, index) => {
    const wrong = expected.flatMap((row, step) => {
      const [wanted, got] = [row[index]!, actual[step]![index]!];
      compared += wanted.replace(/[^01z]/g, "").length;
      return new RegExp(`^${wanted.replace(/[^01z]/g, ".")}$`).test(got)
        ? []
        : `${name} at ${step}: ${got}, not ${wanted}`;
    });
    return wrong.slice(0, 1);
  });
  return { compared, differences };
}
