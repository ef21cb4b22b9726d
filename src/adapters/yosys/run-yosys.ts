import type { Finding } from "../../plan/adapter.js";
import { Halt, toolBroke } from "../outcome.js";
import { runTool } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { HARNESS, type StagedDesign, writeHarness } from "../rtl/staged-design.js";
import { MISSING_FILE, toFinding } from "./diagnostic.js";
import { isVendorCell, type Netlist, readNetlist } from "./netlist.js";

const BLOCKING_WARNING = /is implicitly declared/;
/** How Yosys went about its work, and faults that `findStructureFaults` reports with a line. */
const NOISE = /Replacing memory|limited support for tri-state|Latch inferred|network is combinational/;

/** Runs a script. It returns the warnings, and halts on an error. */
export async function runYosys(stage: Stage, commands: readonly string[]): Promise<Finding[]> {
  const run = await runTool(stage, {
    program: "yosys",
    args: ["-q", "-s", stage.write("script.ys", `${commands.join("\n")}\n`)],
    isError: /\bERROR: /,
    isWarning: /\bWarning: /,
    missingFile: MISSING_FILE,
  });
  const warnings = run.warnings
    .filter((line) => !NOISE.test(line))
    .map((line) => toFinding(line, BLOCKING_WARNING.test(line) ? "error" : "warning", stage));
  if (run.errors.some((line) => /ERROR: (?:ABC|Assert|Command syntax|No such command)/.test(line)))
    throw toolBroke("yosys", run.exitCode, run.output);
  if (run.errors.length > 0) {
    const errors = run.errors.map((line) => toFinding(line, "error", stage));
    throw new Halt("fail", "Yosys rejects the design", [...errors, ...warnings]);
  }
  if (run.exitCode !== 0) throw toolBroke("yosys", run.exitCode, run.output);
  return warnings;
}

/** Elaborates the design under its top, applies `commands`, and reads back the flat netlist. */
export async function buildNetlist(
  design: StagedDesign,
  commands: readonly string[],
  fileName: string,
  { mapsToCells = false } = {},
): Promise<{ netlist: Netlist; file: string; findings: Finding[] }> {
  const { stage } = design;
  const { headers, models, cells } = design.libraries;
  const dialect = design.isSystemVerilog ? " -sv" : "";
  const findings = await runYosys(stage, [
    ...(models.length === 0
      ? []
      : [`read_verilog -lib -sv ${[design.files[0], ...headers, ...models].join(" ")}`]),
    `read_verilog -defer -noblackbox${dialect} ${design.files.join(" ")} ${writeHarness(design)}`,
    `hierarchy ${models.length === 0 ? "-simcheck" : "-check -purge_lib"} -top ${HARNESS}`,
    `setattr -mod -set top 1 ${HARNESS}/dut %M`,
    `delete ${HARNESS}`,
    `rename -top \\${design.top}`,
    "setattr -mod -unset keep_hierarchy",
    // Flattening would mix an instance's line into those of all that is inside it.
    "setattr -unset keep_hierarchy -unset src * %C",
    ...commands,
    `write_json ${stage.own(fileName)}`,
  ]);
  const file = stage.pathOf(stage.own(fileName));
  const netlist = readNetlist(file);
  if (!netlist) throw toolBroke("yosys", 0, "It wrote no flat netlist.");
  const empty = Object.values(netlist.module.cells).find(
    (cell) => isVendorCell(cell) && !cells.has(cell.type) && !mapsToCells,
  );
  if (empty) {
    const message = `${empty.type} is a black box. Put a vendor's model in "libraries".`;
    throw new Halt("fail", "Yosys rejects the design", [
      { severity: "error", rule: "missing-module", message },
    ]);
  }
  return { netlist, file, findings };
}
