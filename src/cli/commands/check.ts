import { check } from "../../api/load.js";
import { EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { formatDiagnostics } from "../print/diagnostics.js";
import { isUnderGithub, out, printJson } from "../print/output.js";

export async function checkCommand(flags: GlobalFlags & { readonly designs?: boolean }): Promise<number> {
  const { root, diagnostics } = await check({ ...projectOf(flags), designs: flags.designs });
  if (flags.format === "json") printJson({ diagnostics });
  else
    out.write(
      diagnostics.length > 0 ? formatDiagnostics(diagnostics, root, out.style) : "No mistakes found.",
    );
  if (isUnderGithub) await (await import("../github.js")).tellOfDiagnostics(diagnostics, root, flags);
  return diagnostics.some(({ severity }) => severity === "error") ? EXIT.invalid : EXIT.passed;
}
