import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { judge, type Judgement } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import { reduceToPorts } from "../rtl/libraries.js";
import type { Stage } from "../rtl/stage.js";
import { stageDesign } from "../rtl/staged-design.js";
import { DIAGNOSTIC, runVerilator, toFinding } from "./run-verilator.js";

const BLOCKING_RULES = ["LATCH", "MULTIDRIVEN", "UNDRIVEN", "IMPLICIT", "MODDUP"];
/** Errors that are limits of Verilator's own simulator, not faults of the design. */
const SIMULATOR_LIMITS = ["BLKANDNBLK", "BLKLOOPINIT"];

export async function lintVerilog(given: Design, stage: Stage): Promise<Judgement> {
  const design = await stageDesign(given, stage);
  reduceToPorts(design.libraries, stage);
  const silenced = ["DECLFILENAME", ...SIMULATOR_LIMITS].map((rule) => `-Wno-${rule}`);
  const run = await runVerilator(
    design,
    ["--lint-only", "-Wall", ...silenced, "--no-timing"],
    BLOCKING_RULES,
  );
  const vendors = new Set([...design.libraries.headers, ...design.libraries.models]);
  const isUsers = (line: string): boolean =>
    line.startsWith("%Error") || !vendors.has(DIAGNOSTIC.exec(line)?.[3] ?? "");
  const findings: Finding[] = [
    ...run.errors
      .filter(isUsers)
      .map((line) => toFinding(line, mayConcernOtherBits(line, stage) ? "warning" : "error", stage)),
    ...run.warnings
      .filter(isUsers)
      .map((line) => toFinding(line, isLoop(line, stage) ? "error" : "warning", stage)),
  ];
  return judge(findings, given.sources.length, counted(given.sources.length, "file"));
}

/**
 * Verilator also calls it circular when one bit of a vector feeds another, as in a carry chain.
 * Only a plain one-bit signal is certain here; `yosys.check` decides the rest bit by bit.
 */
function isLoop(diagnostic: string, stage: Stage): boolean {
  const declaration = declarationOf("UNOPTFLAT", diagnostic, stage);
  return /\bwire\b/.test(declaration) && !declaration.includes("[");
}

/** Two blocks may each drive their own bits of a vector, and spare bits may be left open. */
function mayConcernOtherBits(diagnostic: string, stage: Stage): boolean {
  if (/^%Warning-UNDRIVEN: .* Bits of signal/.test(diagnostic)) return true;
  return declarationOf("MULTIDRIVEN", diagnostic, stage).includes("[");
}

/** The source line that a diagnostic of this rule points at; empty for any other rule. */
function declarationOf(wanted: string, diagnostic: string, stage: Stage): string {
  const [, , rule, file, line] = DIAGNOSTIC.exec(diagnostic) ?? [];
  if (rule !== wanted || file === undefined || stage.locate(file).file === undefined) return "";
  return stage.lineOf(file, Number(line));
}
