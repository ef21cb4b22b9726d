import { diagnosticData, type DiagnosticData } from "../../compiler/diagnostics/diagnostic.js";
import type { AdapterSignature } from "../../plan/adapter.js";
import { inspectProject } from "../compile.js";
import type { Entry } from "../project.js";
import { DesignChecker } from "./designs.js";
import { subjectsOf } from "./subjects.js";

export async function checkWithDesigns(
  entry: Entry,
  adapters: readonly AdapterSignature[],
): Promise<DiagnosticData[]> {
  const inspected = inspectProject(entry, adapters);
  const designs = await new DesignChecker(entry.root).check(subjectsOf(inspected));
  return [...inspected.diagnostics, ...designs.diagnostics].map(diagnosticData);
}
