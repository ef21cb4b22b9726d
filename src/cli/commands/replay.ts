import { replay } from "../../api/history.js";
import type { ReplayedCheck } from "../../runtime/history/replay.js";
import { abortOnSignals, exitCodeOf } from "../exit.js";
import { projectOf, type WorkflowFlags } from "../flags.js";
import { oneLine, out, printJson, shownPath } from "../print/output.js";
import { INDENT, LABELS, resultDetails, statusLine } from "../print/results.js";

export async function replayCommand(
  flags: WorkflowFlags & { readonly from?: string; readonly step: string },
): Promise<number> {
  const result = await replay(flags.step, {
    ...projectOf(flags),
    run: flags.from,
    params: flags.param,
    signal: abortOnSignals(),
  });
  const outcome = result.reproduced ? "gave the same verdicts as" : "did NOT give the verdicts of";
  const closing = `\n${out.style.bold(`${oneLine(result.step)} ${outcome} the run ${result.run}.`)} A replay opens no gate.`;
  if (flags.format === "json") printJson(result);
  else out.write([...result.checks.flatMap(checkLines), closing].join("\n"));
  return exitCodeOf(result);
}

function checkLines(check: ReplayedCheck): string[] {
  const { id, verdict, recorded, summary, folder, otherTools } = check;
  const notes = [
    verdict === recorded ? [] : `in the run: ${LABELS[recorded]}`,
    otherTools.length > 0 ? `not the version of the run: ${otherTools.join(", ")}` : [],
    `ran in: ${shownPath(folder, ".")}`,
  ].flat();
  return [
    statusLine(LABELS[verdict], id, summary, out.style),
    ...resultDetails(check, folder, out.style),
    ...notes.map((note) => INDENT + out.style.dim(oneLine(note))),
  ];
}
