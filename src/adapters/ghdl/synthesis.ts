import { Halt } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import { stageLibraries } from "../rtl/libraries.js";
import type { Stage, StagedFile } from "../rtl/stage.js";
import { type StagedDesign, writeDefines } from "../rtl/staged-design.js";
import { vhdlUnits } from "../rtl/vhdl-text.js";
import { toVerilog, type Translation, UntranslatableError } from "./netlist/index.js";
import { GhdlProject } from "./project.js";

/** Elaborates VHDL with its generics, and stages the result as Verilog. */
export async function stageAsVerilog(design: Design, stage: Stage): Promise<StagedDesign> {
  const project = new GhdlProject(design, stage);
  const all = [...project.copies, ...project.vendors];
  const components = all.flatMap(({ code }) => code.match(/(?<=\bcomponent\s+)\w+/gi) ?? []);
  const own = new Set(project.copies.flatMap(({ code }) => vhdlUnits(code).map(({ name }) => name)));
  const libraries = await stageLibraries(
    design,
    stage,
    components.filter((name) => !own.has(name.toLowerCase())),
    new Set(),
  );
  // Without its VHDL model, a component stays an instance of the Verilog cell.
  const cells = new Set([...libraries.cells].map((name) => name.toLowerCase()));
  const modelsCell = ({ code }: StagedFile): boolean => vhdlUnits(code).every(({ name }) => cells.has(name));
  await project.make(design.top, { vendors: project.vendors.filter((copy) => !modelsCell(copy)) });

  const { verilog, top, doubts } = await translate(project);
  const files = [writeDefines(design, stage), ...libraries.headers, stage.write("from-vhdl.v", verilog)];
  return {
    top,
    parameters: new Map(),
    stage,
    files,
    copies: project.copies,
    libraries,
    isSystemVerilog: false,
    warnings: doubts.map(({ message, place }) => ({
      severity: "warning",
      message,
      ...stage.locate(place?.file, String(place?.line)),
    })),
  };
}

async function translate(project: GhdlProject): Promise<Translation> {
  const { stage, design } = project;
  try {
    return await toVerilog(
      async (options) => {
        const args = [
          "--synth",
          ...project.flags(),
          "--no-formal",
          ...project.generics,
          ...options,
          design.top,
        ];
        const { stdout, output } = await project.run(args, { keepsStdout: true });
        return { stdout, stderr: output };
      },
      (file, line) => (stage.locate(file).file === undefined ? "" : stage.lineOf(file, line)),
    );
  } catch (error) {
    if (!(error instanceof UntranslatableError)) throw error;
    const place = stage.locate(error.place?.file, String(error.place?.line));
    throw new Halt("fail", "GHDL's netlist cannot be used", [
      { severity: "error", message: stage.restore(error.message), ...place },
    ]);
  }
}
