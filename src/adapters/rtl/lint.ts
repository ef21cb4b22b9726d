import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { lintVerilog } from "../verilator/lint.js";
import { readDesign } from "./design.js";
import { withStage } from "./stage.js";

export function lint(
  args: ValueRecord,
  host: AdapterHost,
  languages: "verilog" | "any",
): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const design = readDesign(args, stage.files);
    if (!design.isVhdl || languages === "verilog") return lintVerilog(design, stage);
    return (await import("../ghdl/lint.js")).lintVhdl(design, stage);
  });
}
