import type { Finding } from "../../plan/adapter.js";
import { invalidCall } from "../outcome.js";
import { type Scalar, toConstant, toVerilog } from "./constant.js";
import { type Design, instantiate, textsOf } from "./design.js";
import { type Libraries, NO_LIBRARIES, stageLibraries } from "./libraries.js";
import type { Stage, StagedFile } from "./stage.js";
import { verilogModules, verilogUses } from "./units.js";
import { macroUse, packagesFirst, usesNewerKeywordAsName } from "./verilog-text.js";

/** Verilog that is ready for a tool. */
export interface StagedDesign extends Pick<Design, "top" | "parameters" | "timescale"> {
  readonly stage: Stage;
  /** What to give a tool, in order: the defines, then the copies of the sources. */
  readonly files: readonly string[];
  readonly copies: readonly StagedFile[];
  readonly libraries: Libraries;
  readonly isSystemVerilog: boolean;
  /** From its translation, if it was VHDL. */
  readonly warnings?: readonly Finding[];
}

export const HARNESS = "trellis_harness";

/** The models of iCE40 cells give ports default values unless this is set, which few tools read. */
const PLAIN_ICE40_PORTS = "NO_ICE40_DEFAULT_ASSIGNMENTS";

export async function stageDesign(design: Design, stage: Stage): Promise<StagedDesign> {
  if (design.isVhdl) throw invalidCall("The sources are VHDL, which only GHDL runs.");
  stage.prepare(design.includes, textsOf(design));
  const copies = packagesFirst(stage.addSources(design.sources, "verilog"));
  const isSystemVerilog =
    design.sources.some((source) => /\.svh?$/i.test(source)) || !stage.code.some(usesNewerKeywordAsName);
  const mayUseLibraries = design.libraries.length > 0 || design.libraryFolders.length > 0 || design.family;
  const own = (): Set<string> => new Set(stage.code.flatMap(verilogModules).map(({ name }) => name));
  const libraries = mayUseLibraries
    ? await stageLibraries(design, stage, stage.code.flatMap(verilogUses), own())
    : NO_LIBRARIES;

  // A bench that came first in its own flow never saw the `default_nettype none that a source leaves on.
  const [firstOfBench] = copies.filter(({ original }) => design.benchFiles.includes(original));
  const names = copies.flatMap((copy) =>
    copy === firstOfBench ? [implicitNets(stage), copy.name] : copy.name,
  );
  const files = [writeDefines(design, stage), ...libraries.headers, ...names];
  return { ...design, stage, files, copies, libraries, isSystemVerilog };
}

export function writeDefines(design: Design, stage: Stage): string {
  const macros = [...design.macros].filter(([name]) => !design.defines.has(name));
  const lines = [
    ...(stage.code.some((code) => code.includes(PLAIN_ICE40_PORTS)) ? [`\`define ${PLAIN_ICE40_PORTS}`] : []),
    ...macros.map(([name, text]) => `\`define ${name} ${text}`),
    ...[...design.defines].map(([name, value]) => defineMacro(name, value, stage)),
  ];
  return stage.write("defines.v", `${lines.join("\n")}\n`);
}

function implicitNets(stage: Stage, name = "nets.v"): string {
  return stage.write(name, "`default_nettype wire\n");
}

/** The copies of the models in use, to follow `files`. */
export function modelFiles({ libraries: { models }, stage }: StagedDesign): string[] {
  return models.length === 0 ? [] : [implicitNets(stage, "model-nets.v"), ...models];
}

/** `false` must be off both for `ifdef`, which sees only whether a macro exists, and as a value. */
function defineMacro(name: string, value: Scalar, stage: Stage): string {
  if (value === false) {
    const { tested, expanded } = macroUse(stage.code.join("\n"), name);
    if (!expanded) return "";
    if (tested) {
      throw invalidCall(
        `The design both tests ${name} with \`ifdef and uses its value, so false is ambiguous. ` +
          "Give 0, or leave it out.",
      );
    }
  }
  return `\`define ${name} ${toVerilog(toConstant(value))}`;
}

/**
 * A module that only instantiates the top. A tool's option for parameters would change their
 * signedness or type; an instance means the same everywhere.
 */
export function writeHarness(design: StagedDesign): string {
  return design.stage.write("harness.v", `module ${HARNESS};\n  ${instantiate(design, [])}\nendmodule\n`);
}
