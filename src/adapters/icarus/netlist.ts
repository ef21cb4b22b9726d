import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { mapValues, toText, type ValueRecord } from "../../plan/value.js";
import { readDesign } from "../rtl/design.js";
import { invalidCall } from "../outcome.js";
import { withStage } from "../rtl/stage.js";
import { type Cell, isFlipFlop, type Module, readNetlist } from "../yosys/netlist.js";
import { runYosys } from "../yosys/run-yosys.js";
import { POWER_UP_MODEL, withPowerUp } from "./power-up.js";
import { clockOf, simulateDesign } from "./scenarios.js";

/** The one cell that Yosys writes as an instance rather than as an expression. */
const TRISTATE_MODEL =
  "module \\$_TBUF_ (input A, input E, output Y);\n  assign Y = E ? A : 1'bz;\nendmodule\n";
const LIKELY_CAUSES =
  "If the RTL passes, look for `ifdef SYNTHESIS, translate_off, full_case, an incomplete sensitivity " +
  "list, a # delay, or = in a clocked block.";

export function replayOnNetlist(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return withStage(host, async (stage) => {
    const file = toText(args["netlist"] ?? "");
    const netlist = readNetlist(path.resolve(host.root, file));
    if (!netlist) throw invalidCall(`${file} is not a flattened netlist in Yosys's JSON format.`);
    refuseOtherClocks(netlist.module, clockOf(args));

    // Unknown bits spread further through gates than through RTL, so start as an FPGA does: from zero.
    const module = withPowerUp({
      ...netlist.module,
      cells: mapValues(netlist.module.cells, withoutUnknowns),
    });
    const model = stage.own("netlist.v");
    await runYosys(stage, [
      `read_json ${stage.write("netlist.json", JSON.stringify({ modules: { [netlist.top]: module } }))}`,
      "zinit -all",
      "splitnets",
      "opt_clean -purge",
      `write_verilog -noattr ${model}`,
    ]);
    const design = readDesign({ sources: [file], top: netlist.top });
    const files = [model, stage.write("cells.v", TRISTATE_MODEL + POWER_UP_MODEL)];
    const judgement = await simulateDesign({ ...design, stage, files, isSystemVerilog: true }, args);
    return { ...judgement, findings: judgement.findings.map(blameSynthesis) };
  });
}

function withoutUnknowns(cell: Cell): Cell {
  return {
    ...cell,
    parameters: mapValues(cell.parameters, (value) =>
      /^[01x]+$/.test(value) ? value.replaceAll("x", "0") : value,
    ),
    connections: mapValues(cell.connections, (bits) => bits.map((bit) => (bit === "x" ? "0" : bit))),
  };
}

/** A second clock would change together with the data that it samples, and win or lose by chance. */
function refuseOtherClocks({ cells, ports }: Module, clock: string | undefined): void {
  const clockBits = new Set(
    Object.values(cells).flatMap((cell) => {
      const { C = [], RD_CLK = [], WR_CLK = [] } = cell.connections;
      return isFlipFlop(cell) ? C : [...RD_CLK, ...WR_CLK];
    }),
  );
  for (const [name, { direction, bits }] of Object.entries(ports)) {
    if (direction === "input" && name !== clock && bits.some((bit) => clockBits.has(bit))) {
      throw invalidCall(
        `The input ${name} clocks registers, but scenarios drive only the one named in "clock".`,
      );
    }
  }
}

function blameSynthesis(finding: Finding): Finding {
  if (!finding.mismatch) return finding;
  const detail = [finding.detail, LIKELY_CAUSES].filter(Boolean).join("\n");
  return { ...finding, message: `In the netlist, ${finding.message}`, detail };
}
