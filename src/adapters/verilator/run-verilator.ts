import type { Finding } from "../../plan/adapter.js";
import { toolBroke } from "../outcome.js";
import type { Constant } from "../rtl/constant.js";
import { runTool, type ToolRun } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { modelFiles, type StagedDesign } from "../rtl/staged-design.js";

export const DIAGNOSTIC = /^%(Error|Warning)(?:-(\w+))?: (?:([^:]+):(\d+):(?:(\d+):)? )?(.*)$/;
const AFTERMATH = /Exiting due to|This may be because there's no search path|Command Failed/;

/** Runs Verilator on the design. Warnings of the `blocking` rules count as errors. */
export async function runVerilator(
  design: StagedDesign,
  args: readonly string[],
  blocking: readonly string[],
): Promise<ToolRun> {
  const run = await runTool(design.stage, {
    program: "verilator",
    args: [
      "-Wno-fatal",
      "--timescale",
      design.timescale ?? "1ns/1ps",
      "--top-module",
      design.top,
      "--default-language",
      design.isSystemVerilog ? "1800-2017" : "1364-2005",
      ...[...design.parameters].map(([name, value]) => `-G${name}=${toOption(value)}`),
      ...design.files,
      ...modelFiles(design),
      ...args,
    ],
    isError: new RegExp(`^%Error|^%Warning-(?:${blocking.join("|")}):`),
    keepsStdout: args.includes("-E"),
    isWarning: /^%Warning/,
    missingFile: /Cannot find include file: '?(.*?)'?$/,
  });
  const errors = run.errors.filter((line) => !AFTERMATH.test(line));
  const crashed = errors.some((line) =>
    /Internal Error|Verilator (?:internal fault|threw|aborted)/.test(line),
  );
  if (crashed || (run.exitCode !== 0 && errors.length === 0))
    throw toolBroke("verilator", run.exitCode, run.output);
  return { ...run, errors };
}

/** `-G` knows no escapes, so an unusual text goes as the number that Verilog takes it for. */
function toOption(value: Constant): string {
  if (value.kind !== "text") return value.literal;
  if (/^[\w ./-]*$/.test(value.text)) return `"${value.text}"`;
  const bytes = Buffer.from(value.text);
  return `${bytes.length * 8}'h${bytes.toString("hex")}`;
}

export function toFinding(diagnostic: string, severity: Finding["severity"], stage: Stage): Finding {
  const [, , rule, file, line, column, message = diagnostic] = DIAGNOSTIC.exec(diagnostic) ?? [];
  return { severity, rule, message: stage.restore(message), ...stage.locate(file, line, column) };
}
