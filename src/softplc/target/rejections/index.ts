/** Finds the sound Structured Text that OpenPLC v3 cannot build. `test/softplc/verdicts` holds the evidence. */
import type { Design } from "../../compile.js";
import type { Reporter } from "../../diagnostic.js";
import { rejectCalls } from "./calls.js";
import { rejectChart } from "./chart.js";
import { rejectConfiguration } from "./configuration.js";
import { rejectDeclarations } from "./declarations.js";
import { rejectNames } from "./names.js";
import { rejectSpelling } from "./spelling.js";
import { rejectStatements } from "./statements.js";
import { rejectValues } from "./values.js";
import { rejectVariables } from "./variables.js";

export function findRejections(design: Design, reporter: Reporter): void {
  const { controller, texts } = design;
  for (const file of texts.files.values()) rejectSpelling(file, reporter);
  rejectNames(design, reporter);
  rejectDeclarations(design, reporter);
  rejectVariables(design, reporter);
  rejectConfiguration(design, reporter);
  for (const pou of controller.pous) {
    rejectStatements(pou.declaration, texts, reporter);
    rejectValues(pou, reporter);
    rejectCalls(pou, reporter);
    rejectChart(pou, texts, reporter);
  }
}
