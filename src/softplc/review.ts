import type { Design } from "./compile.js";
import { Reporter, type Diagnostic } from "./diagnostic.js";
import { checkAddresses } from "./rules/addresses.js";
import { checkChart } from "./rules/chart.js";
import { checkDeadCode, checkUnusedPrograms } from "./rules/dead-code.js";
import { checkOutputs } from "./rules/outputs.js";
import { checkOverwrites } from "./rules/overwrites.js";
import { checkRealEquality } from "./rules/real-equality.js";
import { checkTimers } from "./rules/timers.js";
import { warnOfDefects } from "./target/defect-warnings.js";
import { warnOfVersions } from "./target/version-warnings.js";

/** Finds what is likely a fault in a design that compiles, and where the target would run it otherwise. */
export function review(design: Design): Diagnostic[] {
  const reporter = new Reporter();
  const { controller } = design;
  checkAddresses(controller, reporter);
  checkOutputs(controller, reporter);
  checkUnusedPrograms(design, reporter);
  warnOfDefects(controller, reporter);
  warnOfVersions(design, reporter);
  for (const pou of controller.pous)
    for (const rule of [checkOverwrites, checkTimers, checkRealEquality, checkDeadCode, checkChart])
      rule(pou, reporter);
  return reporter.diagnostics;
}
