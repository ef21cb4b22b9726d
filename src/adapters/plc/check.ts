import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import type { ValueRecord } from "../../plan/value.js";
import { review } from "../../softplc/index.js";
import { judge, outcomeOf } from "../outcome.js";
import { loadProgram, toFinding } from "./program.js";

export function check(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const { design, files, warnings, rejections } = await loadProgram(args, host.root);
    const findings = [...rejections, ...warnings, ...review(design)].map(toFinding);
    return judge(findings, design.controller.pous.length, counted(files, "file"));
  });
}
