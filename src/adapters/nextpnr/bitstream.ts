import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { isError, judge, toolBroke } from "../outcome.js";
import { readDesign } from "../rtl/design.js";
import { runTool } from "../rtl/run-tool.js";
import { type Stage, withStage } from "../rtl/stage.js";
import { checkStructure } from "../yosys/check.js";
import { stageForYosys } from "../yosys/front-end.js";
import { buildNetlist } from "../yosys/run-yosys.js";
import { statOf } from "../stat.js";
import { FILES, placeAndRoute } from "./place.js";
import { checkBudget, checkTiming, usageOf } from "./report.js";
import { readTarget } from "./target.js";

const PREPARE = ["proc", "delete t:$assert t:$assume t:$cover t:$check t:$print"];

export function buildBitstream(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const target = readTarget(args);
    const design = await stageForYosys(readDesign({ ...args, family: "ice40" }, stage.files), stage);
    // Synthesis alone builds something from any of these faults.
    const structure = await checkStructure(design);
    if (structure.verdict === "fail") return structure;
    const { netlist, findings: warnings } = await buildNetlist(
      design,
      [...PREPARE, `synth_ice40${args["infer_dsps"] === true ? " -dsp" : ""}`],
      FILES.netlist,
      {
        mapsToCells: true,
      },
    );
    const cells = Object.values(netlist.module.cells);

    const pins = new TextDecoder().decode(readFileSync(path.resolve(host.root, target.constraints)));
    stage.write(FILES.pins, pins.replace(/\r\n?/g, "\n"));
    const { report, findings: placed } = await placeAndRoute(
      target,
      cells.filter(({ type }) => type.startsWith("SB_PLL")).length,
      stage,
    );
    const usage = usageOf(report, cells);
    const hasRegisters = cells.some(({ type }) => /^SB_(?:DFF|RAM|SPRAM|MAC)/.test(type));
    const findings = [
      ...placed,
      ...checkTiming(report, target.megahertz, hasRegisters, /^\s*set_frequency\b/m.test(pins)),
      ...checkBudget(usage, args["budget"]),
      ...warnings.filter(isError),
    ];
    const speeds = Object.values(report.fmax).map(({ achieved }) => achieved);
    const fmax = speeds.length === 0 ? null : Number(Math.min(...speeds).toFixed(2));
    const available = report.utilization["ICESTORM_LC"]?.available.toLocaleString("en-US");
    const summary = `${usage["cells"]?.toLocaleString("en-US")} of ${available} logic cells${fmax === null ? "" : `, ${fmax.toFixed(1)} MHz`}`;
    const judgement = judge(findings, structure.compared, summary);
    if (judgement.verdict === "fail") return judgement;
    const outputs = {
      bitstream: await pack(stage),
      report: stage.pathOf(stage.own(FILES.report)),
      fmax,
      usage,
    };
    return { ...judgement, outputs };
  });
}

async function pack(stage: Stage): Promise<string> {
  const run = await runTool(stage, {
    program: "icepack",
    args: [stage.own(FILES.layout), stage.own(FILES.bitstream)],
    isError: /^Error/,
    isWarning: /^Warning/,
  });
  const file = stage.pathOf(stage.own(FILES.bitstream));
  if (run.exitCode !== 0 || run.errors.length > 0 || !isWhole(file))
    throw toolBroke("icepack", run.exitCode, run.output);
  rmSync(stage.pathOf(stage.own(FILES.layout)));
  return file;
}

/** icepack does not notice a write that fails. It ends every image with the wake-up command and a byte of padding. */
function isWhole(file: string): boolean {
  return statOf(file) !== undefined && readFileSync(file).subarray(-3).toString("hex") === "010600";
}
