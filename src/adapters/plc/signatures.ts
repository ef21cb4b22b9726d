import type { AdapterSignature, Argument, Tool } from "../../plan/adapter.js";
import { types } from "../../plan/type.js";
import { MINUTE_MS, tool } from "../signatures.js";
import { faultArgs, faultOutputs, propertyArgs, searchArgs } from "../strict-arguments.js";

export const openplcTools = {
  iec2c: {
    program: "iec2c",
    versionArgs: ["-v"],
    packages:
      "Build OpenPLC v3 (https://github.com/thiagoralves/OpenPLC_v3), and put its `webserver` folder on PATH.",
  },
  compiler: tool("g++", "--version", { dnf: "gcc-c++", brew: "gcc" }),
} as const satisfies Record<string, Tool>;

const programArgs: Readonly<Record<string, Argument>> = {
  sources: { type: types.list(types.glob), doc: "The Structured Text files." },
  top: { type: types.string, doc: "The program or function block that scenarios drive." },
  cycle: {
    type: types.optional(types.duration),
    default: null,
    doc: "The time of a scan where the sources have no cyclic task; 10ms if left out.",
  },
};

const scenarioArgs: Readonly<Record<string, Argument>> = {
  ...programArgs,
  scenarios: {
    type: types.list(types.glob),
    doc: "Tables and WaveDrom diagrams that say how the program must behave.",
  },
  tolerance: {
    type: types.record({ edges: types.optional(types.duration), analog: types.optional(types.number) }),
    default: {},
    doc: "How early or late a change may come (`edges`), and how far off a REAL or LREAL may be (`analog`).",
  },
};

export const plcCheck: AdapterSignature = {
  name: "plc.check",
  kind: "check",
  doc: "Checks the syntax, types and coding rules of Structured Text, and warns of OpenPLC's defects.",
  args: programArgs,
  outputs: {},
  timeoutMs: 5 * MINUTE_MS,
};

export const plcScenarios: AdapterSignature = {
  name: "plc.scenarios",
  kind: "check",
  doc: "Runs Structured Text on the embedded simulator and compares its outputs with every scenario.",
  args: scenarioArgs,
  outputs: {},
  timeoutMs: 10 * MINUTE_MS,
  spreads: true,
};

export const plcProperties: AdapterSignature = {
  name: "plc.properties",
  kind: "check",
  doc: "Holds every scan of every scenario against safety properties, on the embedded simulator.",
  args: { ...scenarioArgs, ...propertyArgs },
  outputs: {},
  timeoutMs: 10 * MINUTE_MS,
};

export const plcSearch: AdapterSignature = {
  name: "plc.search",
  kind: "check",
  doc: "Looks for inputs that violate a safety property, in seeded random runs on the embedded simulator.",
  args: { ...scenarioArgs, ...searchArgs(2000) },
  outputs: {},
  timeoutMs: 30 * MINUTE_MS,
};

export const plcFaults: AdapterSignature = {
  name: "plc.faults",
  kind: "check",
  doc: "Plants small faults in Structured Text, and fails unless the scenarios catch enough of them.",
  args: { ...scenarioArgs, ...faultArgs(500) },
  outputs: faultOutputs,
  timeoutMs: 60 * MINUTE_MS,
};

export const plcLink: AdapterSignature = {
  name: "plc.link",
  kind: "check",
  doc: "Joins Structured Text into the one file that OpenPLC v3 takes, and fails on what v3 would reject.",
  args: programArgs,
  outputs: { program: { type: types.file, doc: "The `.st` file to download." } },
  timeoutMs: 5 * MINUTE_MS,
};

export const openplcScenarios: AdapterSignature = {
  name: "openplc.scenarios",
  kind: "check",
  doc: "Compiles Structured Text with OpenPLC v3's `iec2c` and g++, and compares its outputs with every scenario.",
  args: {
    ...scenarioArgs,
    agree: {
      type: types.bool,
      default: false,
      doc: "Also fail where the trace differs from the embedded simulator's.",
    },
  },
  outputs: {},
  timeoutMs: 10 * MINUTE_MS,
  spreads: true,
};
