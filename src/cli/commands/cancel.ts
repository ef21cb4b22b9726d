import { cancel } from "../../api/decide.js";
import { abortOnSignals, EXIT } from "../exit.js";
import { lookupOf, type RunFlags } from "../flags.js";
import { describeUnsignalled } from "../print/advice.js";
import { err, oneLine, out, printJson } from "../print/output.js";

export async function cancelCommand(flags: RunFlags & { readonly reason?: string }): Promise<number> {
  const onWait = (action: string): void =>
    err.write(
      `${oneLine(action)} is under way and is left to end. The run stops after it, also if you stop waiting.`,
    );
  const run = await cancel({
    ...lookupOf(flags),
    onUnsignalled: (why) => err.write(describeUnsignalled(why)),
    reason: flags.reason,
    signal: abortOnSignals(),
    onWait,
  });
  if (flags.format === "json") printJson({ cancelled: true, run });
  else out.write(`The run ${run} is cancelled. Its approvals are void and its gates are closed.`);
  return EXIT.passed;
}
