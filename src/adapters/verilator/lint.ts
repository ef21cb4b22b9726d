import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import type { Constant } from "../rtl/constant.js";
import { readDesign } from "../rtl/design.js";
import { counted, judge, toolBroke } from "../outcome.js";
import { runTool } from "../rtl/run-tool.js";
import { type Stage, withStage } from "../rtl/stage.js";
import { stageDesign } from "../rtl/staged-design.js";

const BLOCKING_RULES = ["LATCH", "MULTIDRIVEN", "UNDRIVEN", "IMPLICIT", "MODDUP"];
/** Errors that are limits of Verilator's own simulator, not faults of the design. */
const SIMULATOR_LIMITS = ["BLKANDNBLK", "BLKLOOPINIT"];
const DIAGNOSTIC = /^%(Error|Warning)(?:-(\w+))?: (?:([^:]+):(\d+):(?:(\d+):)? )?(.*)$/;
const AFTERMATH = /Exiting due to|This may be because there's no search path|Command Failed/;

export function lint(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const design = stageDesign(readDesign(args), stage);
    const run = await runTool(stage, {
      program: "verilator",
      args: [
        "--lint-only",
        "-Wall",
        "-Wno-fatal",
        "-Wno-DECLFILENAME",
        ...SIMULATOR_LIMITS.map((rule) => `-Wno-${rule}`),
        "--no-timing",
        "--timescale",
        "1ns/1ps",
        "--top-module",
        design.top,
        "--default-language",
        design.isSystemVerilog ? "1800-2017" : "1364-2005",
        ...[...design.parameters].map(([name, value]) => `-G${name}=${toOption(value)}`),
        ...design.files,
      ],
      isError: new RegExp(`^%Error|^%Warning-(?:${BLOCKING_RULES.join("|")}):`),
      isWarning: /^%Warning/,
      missingFile: /Cannot find include file: '?(.*?)'?$/,
    });
    const errors = run.errors.filter((line) => !AFTERMATH.test(line));
    const crashed = errors.some((line) =>
      /Internal Error|Verilator (?:internal fault|threw|aborted)/.test(line),
    );
    if (crashed || (run.exitCode !== 0 && errors.length === 0)) {
      throw toolBroke("verilator", run.exitCode, run.output);
    }
    const findings = [
      ...errors.map((line) => toFinding(line, mayConcernOtherBits(line, stage) ? "warning" : "error", stage)),
      ...run.warnings.map((line) => toFinding(line, isLoop(line, stage) ? "error" : "warning", stage)),
    ];
    return judge(findings, design.sources.length, counted(design.sources.length, "file"));
  });
}

/** `-G` knows no escapes, so an unusual text goes as the number that Verilog takes it for. */
function toOption(value: Constant): string {
  if (value.kind !== "text") return value.literal;
  if (/^[\w ./-]*$/.test(value.text)) return `"${value.text}"`;
  const bytes = Buffer.from(value.text);
  return `${bytes.length * 8}'h${bytes.toString("hex")}`;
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

function toFinding(diagnostic: string, severity: Finding["severity"], stage: Stage): Finding {
  const [, , rule, file, line, column, message = diagnostic] = DIAGNOSTIC.exec(diagnostic) ?? [];
  return { severity, rule, message: stage.restore(message), ...stage.locate(file, line, column) };
}
