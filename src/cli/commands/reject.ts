import { reject } from "../../api/decide.js";
import { EXIT } from "../exit.js";
import { lookupOf, type RunFlags } from "../flags.js";
import { describeUnsignalled } from "../print/advice.js";
import { err, oneLine, out, printJson } from "../print/output.js";

export async function rejectCommand(
  flags: RunFlags & { readonly id: string; readonly reason?: string },
): Promise<number> {
  const { id, reason } = flags;
  const by = await reject(id, {
    ...lookupOf(flags),
    onUnsignalled: (why) => err.write(describeUnsignalled(why)),
    reason,
  });
  if (flags.format === "json") printJson({ rejected: true, id, by, reason });
  else
    out.write(
      `${oneLine(`${id} is rejected by ${by}`)}. When the run goes on it fails, or asks again if the files have changed.`,
    );
  return EXIT.passed;
}
