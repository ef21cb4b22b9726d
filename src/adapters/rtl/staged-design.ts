import { type Scalar, toConstant, toVerilog } from "./constant.js";
import { type Design, instantiate } from "./design.js";
import { invalidCall } from "../outcome.js";
import type { Stage } from "./stage.js";
import { macroUse, packagesFirst, usesNewerKeywordAsName } from "./verilog-text.js";

export interface StagedDesign extends Design {
  readonly stage: Stage;
  /** What to give a tool, in order: the defines, then the copies of the sources. */
  readonly files: readonly string[];
  readonly isSystemVerilog: boolean;
}

export const HARNESS = "trellis_harness";

export function stageDesign(design: Design, stage: Stage): StagedDesign {
  const texts = [...[...design.defines.values()].map(toConstant), ...design.parameters.values()].flatMap(
    (constant) => (constant.kind === "text" ? constant.text : []),
  );
  const copies = packagesFirst(stage.addSources(design.sources, design.includes, texts));
  const defines = [...design.defines].map(([name, value]) => defineMacro(name, value, stage));
  return {
    ...design,
    stage,
    files: [stage.write("defines.v", `${defines.join("\n")}\n`), ...copies.map(({ name }) => name)],
    isSystemVerilog:
      design.sources.some((source) => /\.svh?$/i.test(source)) || !stage.code.some(usesNewerKeywordAsName),
  };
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
