import { existsSync } from "node:fs";
import type { Finding } from "../../plan/adapter.js";
import { Halt, toolBroke } from "../outcome.js";
import { runTool } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { modelFiles, type StagedDesign } from "../rtl/staged-design.js";

/** The last two only warn in Icarus, but leave it simulating something that nobody wrote. */
const ERROR =
  /(?:^|: )(?:syntax error|(?:internal )?error:)|Include file .* not found|No such file|parameter \S+ not found|macro \S+ undefined/;
/** Apologies after which the simulation is still right. */
const HARMLESS_APOLOGY = "constant selects in always_|Case unique/unique0 qualities";

export interface Compiled {
  readonly program: string;
  readonly warnings: Finding[];
}

/** Compiles the design under root modules, the first of them generated. Halts unless that went cleanly. */
export async function compile(
  design: StagedDesign,
  root: { readonly modules: readonly string[]; readonly file: string },
): Promise<Compiled> {
  const { stage } = design;
  const program = stage.own(`${root.modules[0]}.vvp`);
  // Xilinx's models take their global reset from a root of this name.
  const roots = [...root.modules, ...(design.libraries.cells.has("glbl") ? ["glbl"] : [])];
  const run = await runTool(stage, {
    program: "iverilog",
    args: [
      design.isSystemVerilog ? "-g2012" : "-g2005",
      "-c",
      stage.write("options.txt", `+timescale+${design.timescale ?? "1ns/1ps"}\n`),
      ...roots.flatMap((module) => ["-s", module]),
      "-o",
      program,
      ...design.files,
      ...modelFiles(design),
      root.file,
    ],
    // The exit code is the number of errors modulo 256, so the log decides.
    isError: new RegExp(`${ERROR.source}|sorry: (?!${HARMLESS_APOLOGY})`),
    isWarning: /warning: (?!.*(?:cannot be synthesized|always_comb.*no sensitivities|both default and))/,
    missingFile: /Include file (.*) not found/,
  });
  if (run.errors.length > 0) {
    const errors = run.errors.map((line) => toFinding(line, "error", stage));
    throw new Halt("fail", "Icarus rejects the design", errors);
  }
  if (run.exitCode !== 0 || !existsSync(stage.pathOf(program))) {
    throw toolBroke("iverilog", run.exitCode, stage.restore(run.output));
  }
  return { program, warnings: run.warnings.map((line) => toFinding(line, "warning", stage)) };
}

function toFinding(diagnostic: string, severity: Finding["severity"], stage: Stage): Finding {
  const [, file, line, text = diagnostic] =
    /^([^:]+):(\d+): *(?:(?:error|warning): )?(.*)$/.exec(diagnostic) ?? [];
  const message = stage.restore(text).replace(/`?trellis_harness\.dut`?/, "the top module");
  return { severity, message, ...stage.locate(file, line) };
}
