import type { AdapterSignature, Argument } from "../../plan/adapter.js";
import { type Type, types } from "../../plan/type.js";
import { MINUTE_MS } from "../signatures.js";
import { faultArgs, faultOutputs, propertyArgs, searchArgs } from "../strict-arguments.js";

type Arguments = Readonly<Record<string, Argument>>;

const maybe = types.optional;
const texts = types.list(types.string);

function optional(type: Type, doc: string): Argument {
  return { type: maybe(type), default: null, doc };
}

const libraryArgs: Arguments = {
  libraries: {
    type: types.list(types.glob),
    default: [],
    doc: "Vendor models. They are simulated, and stay black boxes in synthesis.",
  },
  family: optional(types.choice("ice40"), "The device family whose cells are known with no library."),
  includes: {
    type: types.list(types.path),
    default: [],
    doc: "Folders to search for included files. A file beside the one that includes it is found anyway.",
  },
  defines: {
    type: types.map(types.scalar),
    default: {},
    doc: "Preprocessor macros: numbers, booleans, Verilog literals or text.",
  },
};

const designArgs: Arguments = {
  sources: {
    type: types.list(types.glob),
    doc: "The design's Verilog, SystemVerilog or VHDL files, or `.f` lists of them.",
  },
  top: { type: types.string, doc: "The top module or entity." },
  ...libraryArgs,
  vhdl: { type: types.choice("2008", "1993"), default: "2008", doc: "The standard that VHDL is read by." },
  parameters: {
    type: types.map(types.scalar),
    default: {},
    doc: "Values for the top's parameters or generics: whole numbers, booleans, Verilog literals or text.",
  },
};

const scenarioArgs: Arguments = {
  scenarios: {
    type: types.list(types.glob),
    doc: "Tables, WaveDrom diagrams and VCDs that say how the design must behave.",
  },
  clock: optional(types.string, "The clock input; none for a combinational design."),
  period: optional(
    types.duration,
    "The clock's period, for `clocks` and for tables that have a `time` column.",
  ),
  clocks: {
    type: types.map(maybe(types.duration)),
    default: {},
    doc: "Further clock inputs, each with its period, or `none` where scenarios give its levels.",
  },
  pullups: { type: texts, default: [], doc: "The `inout` ports that read 1 while nothing drives them." },
};

const simulatorArgs: Arguments = {
  simulator: optional(types.choice("icarus", "verilator", "ghdl"), "If left out, Icarus, or GHDL for VHDL."),
  power_up: {
    type: types.choice("unknown", "zero"),
    default: "unknown",
    doc: "With `unknown`, Verilator runs all twice: registers with no initial value start at 0, then at 1.",
  },
};

export const bench = types.record({
  top: types.string,
  files: maybe(types.list(types.glob)),
  exclude: maybe(types.list(types.glob)),
  pass: maybe(types.string),
  golden: maybe(types.path),
  fail: maybe(types.string),
  ends: maybe(types.string),
  args: maybe(texts),
  timeout: maybe(types.duration),
  until: maybe(types.duration),
  parameters: maybe(types.map(types.scalar)),
  defines: maybe(types.map(types.scalar)),
  dump_mb: maybe(types.number),
  covers: maybe(texts),
  compare: maybe(
    types.record({
      signals: maybe(texts),
      ignore: maybe(texts),
      clock: maybe(types.string),
      start: maybe(types.duration),
      end: maybe(types.duration),
      edges: maybe(types.duration),
      analog: maybe(types.number),
      falling: maybe(types.bool),
      parameters: maybe(types.bool),
      golden_scope: maybe(types.string),
      bench_scope: maybe(types.string),
    }),
  ),
});

function check(
  name: string,
  doc: string,
  args: Arguments,
  minutes: number,
  outputs: AdapterSignature["outputs"] = {},
): AdapterSignature {
  return { name, kind: "check", doc, args, outputs, timeoutMs: minutes * MINUTE_MS };
}

export const rtlLint = check(
  "rtl.lint",
  "Lints Verilog as `verilator.lint` does, and VHDL with GHDL.",
  designArgs,
  5,
);

export const verilatorLint = check(
  "verilator.lint",
  "Lints Verilog with Verilator. Faults of structure fail; findings of style warn.",
  designArgs,
  5,
);

export const yosysCheck = check(
  "yosys.check",
  "Fails on a latch, a combinational loop, a double driver, an undriven wire or a missing module.",
  designArgs,
  10,
);

const spreading = (signature: AdapterSignature): AdapterSignature => ({ ...signature, spreads: true });

export const rtlScenarios = spreading(
  check(
    "rtl.scenarios",
    "Simulates RTL and compares its outputs with every scenario.",
    { ...designArgs, ...scenarioArgs, ...simulatorArgs },
    30,
  ),
);

export const icarusScenarios = spreading(
  check("icarus.scenarios", "`rtl.scenarios` on Icarus Verilog.", { ...designArgs, ...scenarioArgs }, 10),
);

export const rtlBenches = check(
  "rtl.benches",
  "Runs existing test benches. Each must print its text, match its golden waveform, or both.",
  {
    ...designArgs,
    benches: { type: types.list(bench), doc: "The benches, and how each shows that it passed." },
    ...simulatorArgs,
  },
  // Each bench has a timeout of its own.
  24 * 60,
);

const rigArgs: Arguments = {
  ...designArgs,
  ...scenarioArgs,
  ...simulatorArgs,
  reset: optional(
    types.string,
    'The reset inputs, as in "rst" or "rst and not bus_rst_n". If left out, they are found by their names.',
  ),
};

export const rtlProperties = check(
  "rtl.properties",
  "Holds every cycle of every scenario against safety properties.",
  { ...rigArgs, ...propertyArgs },
  30,
);

export const rtlSearch = check(
  "rtl.search",
  "Looks for inputs that violate a safety property: among all up to a depth with Yosys's `sat`, and then in random runs.",
  {
    ...rigArgs,
    ...searchArgs(30),
    search_depth: {
      type: types.number,
      default: 20,
      doc: "For how many cycles all inputs are tried. 0 leaves only the random runs.",
    },
  },
  60,
);

export const rtlFaults = check(
  "rtl.faults",
  "Plants small faults in RTL with Yosys's `mutate`, and fails unless the scenarios and benches catch enough of them.",
  {
    ...rigArgs,
    scenarios: { type: types.list(types.glob), default: [], doc: "The scenarios that are put to the test." },
    benches: { type: types.list(bench), default: [], doc: "Benches that may catch what the scenarios miss." },
    ...faultArgs(200),
  },
  120,
  faultOutputs,
);

export const yosysSynth = check(
  "yosys.synth",
  "Checks the structure of RTL, then synthesizes it to generic gates with Yosys.",
  designArgs,
  30,
  {
    netlist: { type: types.file, doc: "The flattened netlist, as Yosys JSON." },
    cells: { type: types.number, doc: "How many cells the netlist has." },
    flip_flops: { type: types.number, doc: "How many of those cells are flip-flops." },
    cells_by_type: { type: types.map(types.number), doc: "How many cells it has of each type." },
  },
);

export const icarusNetlist = spreading(
  check(
    "icarus.netlist",
    "Runs the scenarios on a synthesized netlist, to catch RTL that simulates one way and builds another.",
    {
      netlist: { type: types.file, doc: "The netlist that `yosys.synth` wrote." },
      ...scenarioArgs,
      ...libraryArgs,
      sources: {
        type: types.list(types.glob),
        default: [],
        doc: "Read only for the libraries that its `.f` lists name.",
      },
    },
    30,
  ),
);

const limit = maybe(types.number);

export const nextpnrIce40 = check(
  "nextpnr.ice40",
  "Synthesizes, places and routes RTL for an iCE40, holds it to its pins, frequency and budget, and packs the bitstream.",
  {
    ...designArgs,
    device: { type: maybe(types.string), doc: "The chip and its package, such as `hx1k-tq144`." },
    constraints: optional(types.glob, "The pin file, a `.pcf`. The check fails without one."),
    frequency: optional(
      types.scalar,
      "What every clock must reach, in megahertz, unless the pin file or a PLL says otherwise.",
    ),
    budget: {
      type: types.record({ cells: limit, luts: limit, flip_flops: limit, rams: limit, dsps: limit }),
      default: {},
      doc: "The most that the design may take of each resource.",
    },
    infer_dsps: {
      type: types.bool,
      default: false,
      doc: "Whether multipliers go into DSP blocks, through which no path is timed.",
    },
    seed: { type: types.number, default: 1, doc: "The placer's seed." },
  },
  60,
  {
    bitstream: { type: types.file, doc: "The file to load into the device." },
    report: { type: types.file, doc: "nextpnr's report of timing and usage, as JSON." },
    fmax: { type: limit, doc: "What the slowest clock reaches, in megahertz." },
    usage: { type: types.map(types.number), doc: "What the design takes of each resource of `budget`." },
  },
);

export const openfpgaloaderProgram: AdapterSignature = {
  name: "openfpgaloader.program",
  kind: "action",
  riskFloor: "L3",
  doc: "Loads a bitstream into a board with openFPGALoader.",
  args: {
    bitstream: { type: types.file, doc: "The file to load, such as `rtl.release.bitstream`." },
    board: optional(types.string, "A name from `openFPGALoader --list-boards`."),
    cable: optional(types.string, "A name from `openFPGALoader --list-cables`."),
    serial: optional(types.string, "The serial number of the FTDI chip, where several boards are connected."),
    memory: {
      type: types.choice("sram", "flash"),
      default: "sram",
      doc: "`flash` outlasts a power cycle, and is verified.",
    },
  },
  outputs: {},
  timeoutMs: 10 * MINUTE_MS,
};
