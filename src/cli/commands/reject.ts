import { reject } from "../../api/decide.js";
import { EXIT } from "../exit.js";
import { lookupOf, type RunFlags } from "../flags.js";
import { oneLine, out, printJson } from "../print/output.js";

export async function rejectCommand(
  flags: RunFlags & { readonly id: string; readonly reason?: string },
): Promise<number> {
  const { id, reason } = flags;
  const by = await reject(id, { ...lookupOf(flags), reason });
  if (flags.format === "json") printJson({ rejected: true, id, by, reason });
  else
    out.write(
      `${oneLine(`${id} is rejected by ${by}`)}. When the run goes on it fails, or asks again if the files have changed.`,
    );
  return EXIT.passed;
}
