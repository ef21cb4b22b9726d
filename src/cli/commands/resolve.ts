import { resolve } from "../../api/decide.js";
import { EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { oneLine, out, printJson } from "../print/output.js";

interface ResolveFlags extends GlobalFlags {
  readonly id: string;
  readonly workflow?: string;
  readonly outcome: "done" | "failed";
}

export async function resolveCommand(flags: ResolveFlags): Promise<number> {
  const { id, outcome, workflow } = flags;
  await resolve(id, outcome, { ...projectOf(flags), workflow });
  if (flags.format === "json") printJson({ id, outcome });
  else out.write(`${oneLine(id)} is recorded as ${outcome}. Run the workflow again to go on.`);
  return EXIT.passed;
}
