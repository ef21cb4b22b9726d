import type { Adapter } from "../plan/adapter.js";
import { openplcDownload } from "./openplc/download-signature.js";
import { openplcScenarios, openplcTools, plcCheck, plcLink, plcScenarios } from "./plc/signatures.js";
import {
  icarusNetlist,
  icarusScenarios,
  tools,
  verilatorLint,
  yosysCheck,
  yosysSynth,
} from "./signatures.js";

/** Every command loads this list, so an implementation is loaded only when it runs. */
export const builtinAdapters: readonly Adapter[] = [
  {
    signature: verilatorLint,
    tools: [tools.verilator],
    run: async (args, host) => (await import("./verilator/lint.js")).lint(args, host),
  },
  {
    signature: yosysCheck,
    tools: [tools.yosys],
    run: async (args, host) => (await import("./yosys/check.js")).check(args, host),
  },
  {
    signature: icarusScenarios,
    tools: [tools.iverilog, tools.vvp],
    run: async (args, host) => (await import("./icarus/scenarios.js")).runScenarios(args, host),
  },
  {
    signature: yosysSynth,
    tools: [tools.yosys],
    run: async (args, host) => (await import("./yosys/synth.js")).synthesize(args, host),
  },
  {
    signature: icarusNetlist,
    tools: [tools.yosys, tools.iverilog, tools.vvp],
    run: async (args, host) => (await import("./icarus/netlist.js")).replayOnNetlist(args, host),
  },
  {
    signature: plcCheck,
    tools: [],
    run: async (args, host) => (await import("./plc/check.js")).check(args, host),
  },
  {
    signature: plcScenarios,
    tools: [],
    run: async (args, host) => (await import("./plc/scenarios.js")).runScenarios(args, host),
  },
  {
    signature: plcLink,
    tools: [],
    run: async (args, host) => (await import("./plc/link.js")).link(args, host),
  },
  {
    signature: openplcScenarios,
    tools: Object.values(openplcTools),
    run: async (args, host) => (await import("./openplc/scenarios.js")).runScenarios(args, host),
  },
  {
    signature: openplcDownload,
    tools: [],
    run: async (args, host) => (await import("./openplc/download.js")).download(args, host),
  },
];
