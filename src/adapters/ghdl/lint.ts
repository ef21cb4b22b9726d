import { counted } from "../../plan/counted.js";
import { judge, type Judgement } from "../outcome.js";
import type { Design } from "../rtl/design.js";
import type { Stage } from "../rtl/stage.js";
import { GhdlProject } from "./project.js";

export async function lintVhdl(design: Design, stage: Stage): Promise<Judgement> {
  const warnings = await new GhdlProject(design, stage).make(design.top, {
    flags: ["-Wunused", "-Wbinding", "-Wbody"],
  });
  return judge(warnings, design.sources.length, counted(design.sources.length, "file"));
}
