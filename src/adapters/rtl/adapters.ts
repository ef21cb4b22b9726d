import type { Adapter } from "../../plan/adapter.js";
import { benchFiles, playsScenarios, readsScenarios } from "../expectations.js";
import * as signatures from "./signatures.js";
import {
  benchTools,
  cellTools,
  faultTools,
  frontEndTools,
  lintTools,
  searchTools,
  simulationTools,
  synthesisTools,
  tools,
} from "./tools.js";

export const rtlAdapters: readonly Adapter[] = [
  {
    signature: signatures.rtlLint,
    tools: [],
    toolsFor: lintTools,
    run: async (args, host) => (await import("./lint.js")).lint(args, host, "any"),
  },
  {
    signature: signatures.verilatorLint,
    tools: [tools.verilator],
    toolsFor: cellTools,
    run: async (args, host) => (await import("./lint.js")).lint(args, host, "verilog"),
  },
  {
    signature: signatures.yosysCheck,
    tools: [tools.yosys],
    toolsFor: frontEndTools,
    run: async (args, host) => (await import("../yosys/check.js")).check(args, host),
  },
  {
    signature: signatures.rtlScenarios,
    ...playsScenarios,
    tools: [],
    toolsFor: simulationTools,
    run: async (args, host) => (await import("../scenarios/check.js")).runScenarios(args, host),
  },
  {
    signature: signatures.icarusScenarios,
    ...playsScenarios,
    tools: [tools.iverilog, tools.vvp],
    toolsFor: cellTools,
    run: async (args, host) =>
      (await import("../scenarios/check.js")).runScenarios({ ...args, simulator: "icarus" }, host),
  },
  {
    signature: signatures.rtlBenches,
    expectationsOf: benchFiles,
    tools: [],
    toolsFor: benchTools,
    run: async (args, host) => (await import("../benches/check.js")).runBenches(args, host),
  },
  {
    signature: signatures.rtlProperties,
    ...readsScenarios,
    tools: [],
    toolsFor: simulationTools,
    run: async (args, host) => (await import("../scenarios/properties.js")).checkProperties(args, host),
  },
  {
    signature: signatures.rtlSearch,
    ...readsScenarios,
    tools: [],
    toolsFor: searchTools,
    run: async (args, host) => (await import("../scenarios/properties.js")).searchForViolations(args, host),
  },
  {
    signature: signatures.rtlFaults,
    ...readsScenarios,
    tools: [],
    toolsFor: faultTools,
    run: async (args, host) => (await import("../mutants/check.js")).injectFaults(args, host),
  },
  {
    signature: signatures.yosysSynth,
    tools: [tools.yosys],
    toolsFor: synthesisTools,
    run: async (args, host) => (await import("../yosys/synth.js")).synthesize(args, host),
  },
  {
    signature: signatures.icarusNetlist,
    ...playsScenarios,
    tools: [tools.yosys, tools.iverilog, tools.vvp],
    run: async (args, host) => (await import("../icarus/netlist.js")).replayOnNetlist(args, host),
  },
  {
    signature: signatures.nextpnrIce40,
    tools: [tools.yosys, tools.nextpnr, tools.icepack],
    toolsFor: frontEndTools,
    run: async (args, host) => (await import("../nextpnr/bitstream.js")).buildBitstream(args, host),
  },
  {
    signature: signatures.openfpgaloaderProgram,
    tools: [tools.openfpgaloader],
    run: async (args, host) => (await import("../openfpgaloader/program.js")).programBoard(args, host),
  },
];
