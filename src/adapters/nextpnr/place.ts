import { readFileSync } from "node:fs";
import type { Finding } from "../../plan/adapter.js";
import { Halt, isError, toolBroke } from "../outcome.js";
import { runTool } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { statOf } from "../stat.js";
import { type Report, UNCONSTRAINED } from "./report.js";
import type { Target } from "./target.js";

/** In the stage's own folder. */
export const FILES = {
  netlist: "ice40.json",
  pins: "pins.pcf",
  layout: "layout.asc",
  report: "report.json",
  bitstream: "bitstream.bin",
} as const;

/** What the report says better, and what goes without saying. */
const NOISE = /Max frequency for clock|No clocks found|ERROR: Loading PCF failed|Packing design failed/;
const TIMED_PLL = /Input frequency of PLL '.*' is constrained/;
const USAGE = /^Info:\s+(\w+):\s+(\d+)\/\s*(\d+)\s+\d+%/;

/** Halts unless the design is placed and routed. Its timing is left to the report. */
export async function placeAndRoute(
  target: Target,
  plls: number,
  stage: Stage,
): Promise<{ report: Report; findings: Finding[] }> {
  const run = await runTool(stage, {
    program: "nextpnr-ice40",
    args: [
      `--${target.chip}`,
      ...(target.packageName === undefined ? [] : ["--package", target.packageName]),
      `--json=${stage.own(FILES.netlist)}`,
      `--pcf=${stage.own(FILES.pins)}`,
      `--asc=${stage.own(FILES.layout)}`,
      `--report=${stage.own(FILES.report)}`,
      `--freq=${target.megahertz ?? UNCONSTRAINED}`,
      `--seed=${target.seed}`,
    ],
    isError: /^ERROR: |^Warning: unmatched constraint|^Warning: .*net '.*' does not exist/,
    isWarning: new RegExp(`^Warning: |${TIMED_PLL.source}|${USAGE.source}`),
  });
  const overflows = run.warnings.flatMap((line) => overflowOf(line, target));
  if (overflows.length > 0) throw new Halt("fail", "the design does not fit", overflows);
  const findings = [
    ...run.errors.filter((line) => !NOISE.test(line)).map((line) => toFinding(line, "error", target)),
    ...run.warnings
      .filter((line) => line.startsWith("Warning") && !NOISE.test(line))
      .map((line) => toFinding(line, "warning", target)),
  ];
  if (findings.some(isError)) throw new Halt("fail", "nextpnr rejects the design", findings);
  const file = stage.pathOf(stage.own(FILES.report));
  const missedTiming = run.errors.find((line) => line.includes("Max frequency"));
  if (!statOf(file) || (run.exitCode !== 0 && missedTiming === undefined))
    throw toolBroke("nextpnr-ice40", run.exitCode, run.output);

  // It writes its files after a missed frequency too.
  const report = JSON.parse(readFileSync(file, "utf8")) as Report;
  const isExplained = Object.values(report.fmax).some(({ achieved, constraint }) => achieved < constraint);
  if (missedTiming !== undefined && !isExplained) findings.push(toFinding(missedTiming, "error", target));
  // Otherwise it holds what the PLL clocks to `--freq`, however fast that runs.
  if (run.warnings.filter((line) => TIMED_PLL.test(line)).length < plls) {
    const message =
      "A PLL's speed follows from its input's. Give that input a line such as set_frequency clk 12.";
    findings.push({ severity: "error", rule: "timing", message, file: target.constraints });
  }
  return { report, findings };
}

function overflowOf(line: string, { chip }: Target): Finding[] {
  const [, resource, used, available] = USAGE.exec(line) ?? [];
  if (!(Number(used) > Number(available))) return [];
  return [
    {
      severity: "error",
      rule: "area",
      message: `The design needs ${used} of ${resource}, and the ${chip} has ${available}.`,
    },
  ];
}

function toFinding(
  diagnostic: string,
  severity: Finding["severity"],
  { constraints, chip }: Target,
): Finding {
  const text = diagnostic.replace(/^(?:ERROR|Warning): /, "");
  const [, line] = /\(on line (\d+)\)/.exec(text) ?? [];
  const inPins = (message: string): Finding => ({
    severity,
    rule: "pins",
    message,
    file: constraints,
    line: line === undefined ? undefined : Number(line),
  });
  const [, stray] = /^unmatched constraint '(.*)'/.exec(text) ?? [];
  if (stray !== undefined) {
    const index = stray.endsWith("[0]") ? " A port of one bit has no index." : "";
    return inPins(
      `The design has no port ${stray}.${index} If the pin is meant to be unused, write set_io -nowarn.`,
    );
  }
  const [, open] = /^IO '(.*)' is unconstrained/.exec(text) ?? [];
  if (open !== undefined) return inPins(`The port ${open} has no pin. Add a set_io line for it.`);
  if (line !== undefined || /PCF|does not exist/.test(text))
    return inPins(text.replace(/ ?\(on line \d+\)/, ""));
  if (!text.startsWith("Use of default value for --package")) return { severity, message: text };
  return {
    severity,
    rule: "pins",
    message: `"device" names no package, so nextpnr's default for ${chip} is assumed. ${text.replace(/^.*?\. /, "")}`,
  };
}
