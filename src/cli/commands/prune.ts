import { prune } from "../../api/history.js";
import { EXIT } from "../exit.js";
import { lookupOf, type RunFlags } from "../flags.js";
import { counted, firstOf, out, printJson } from "../print/output.js";

interface PruneFlags extends RunFlags {
  readonly keep?: number;
  readonly olderThan?: number;
  readonly dryRun?: boolean;
}

const SHOWN_RUNS = 20;

export async function pruneCommand(flags: PruneFlags): Promise<number> {
  const { keep: runs, olderThan: ageMs, dryRun = false } = flags;
  const retention = runs === undefined && ageMs === undefined ? undefined : { runs, ageMs };
  const result = await prune({ ...lookupOf(flags), retention, dryRun });
  const { removed, trimmed, spared } = result;
  const lines = [
    removed.map((run) => `${dryRun ? "to remove" : "removed  "}  ${run}`),
    trimmed.map(
      (run) => `${dryRun ? "to trim  " : "trimmed  "}  ${run}: it made a release, so only its logs go`,
    ),
    spared.map(({ run, reason }) => `kept       ${run}: ${reason}`),
  ].flatMap((group) => firstOf(group, SHOWN_RUNS));
  const totals = `${counted(removed.length, "run")} ${dryRun ? "would be " : ""}removed, and ${trimmed.length} trimmed.`;
  if (flags.format === "json") printJson({ ...result, dryRun });
  else out.write([...lines, totals].join("\n"));
  return EXIT.passed;
}
