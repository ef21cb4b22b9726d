import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { toText, toWords, type ValueRecord } from "../../plan/value.js";
import { invalidCall } from "../outcome.js";
import { readDesign } from "../rtl/design.js";
import { withStage } from "../rtl/stage.js";
import { isFileList } from "../rtl/file-kinds.js";
import { playScenarios } from "../scenarios/check.js";
import { allClocks, readClocking } from "../scenarios/clocking.js";
import { clockBitsOf, type Module, readNetlist } from "../yosys/netlist.js";
import { netlistSimulator } from "./netlist-simulator.js";

const LIKELY_CAUSES =
  "If the RTL passes, look for `ifdef SYNTHESIS, translate_off, full_case, an incomplete sensitivity " +
  "list, a delay, or = in a clocked block.";

export function replayOnNetlist(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const file = toText(args["netlist"] ?? "");
    const netlist = readNetlist(path.resolve(host.root, file));
    if (!netlist) throw invalidCall(`${file} is not a flattened netlist in Yosys's JSON format.`);
    refuseOtherClocks(netlist.module, allClocks(readClocking(args)));

    const lists = toWords(args["sources"] ?? []).filter(isFileList);
    const design = readDesign(
      { ...args, sources: lists.length > 0 ? lists : [file], top: netlist.top },
      stage.files,
    );
    // Unknown bits spread further through gates than through RTL, so start as an FPGA does: from zero.
    const simulator = await netlistSimulator(netlist, design, stage, "zero");
    const judgement = await playScenarios(simulator, netlist.top, args, host.root);
    return { ...judgement, findings: judgement.findings.map(blameSynthesis) };
  });
}

/** A clock that is driven as an ordinary input would change together with the data that it samples, and win or lose by chance. */
function refuseOtherClocks(module: Module, clocks: readonly string[]): void {
  const clockBits = clockBitsOf(module);
  const named = new Set(clocks.map((clock) => clock.toLowerCase()));
  for (const [name, { direction, bits }] of Object.entries(module.ports)) {
    if (direction === "input" && !named.has(name.toLowerCase()) && bits.some((bit) => clockBits.has(bit))) {
      throw invalidCall(`The input ${name} clocks registers, but is neither "clock" nor in "clocks".`);
    }
  }
}

function blameSynthesis(finding: Finding): Finding {
  if (!finding.mismatch) return finding;
  const detail = [finding.detail, LIKELY_CAUSES].filter(Boolean).join("\n");
  return { ...finding, message: `In the netlist, ${finding.message}`, detail };
}
