// Runs the examples that this machine has the programs for.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

/** @param {string[]} args @param {"inherit" | "ignore"} [stdio] */
function trellis(args, stdio = "inherit") {
  if (stdio === "inherit") console.log(`\n$ trellis ${args.join(" ")}`);
  return spawnSync(process.execPath, ["dist/command/trellis.cjs", ...args], { stdio }).status ?? 4;
}

const COUNTER = ["-C", "examples/counter"];
const exitCodes = [trellis(["-C", "examples/starter", "verify"])];
if (trellis([...COUNTER, "doctor"], "ignore") === 0) exitCodes.push(trellis([...COUNTER, "run"]));
else console.log("\nThe FPGA example is left out: it needs Icarus Verilog, Verilator and Yosys.");
process.exitCode = Math.max(...exitCodes);
