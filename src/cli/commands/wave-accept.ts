import { acceptWave, proposeWaves, type WaveProposal } from "../../api/wave-accept.js";
import { TrellisError } from "../../runtime/problem.js";
import { ask } from "../ask.js";
import { abortOnSignals, EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { err, oneLine, out, type Output, printJson, shownPath } from "../print/output.js";
import { findingLines } from "../print/results.js";

interface Flags extends GlobalFlags {
  readonly golden?: string;
  readonly workflow?: string;
  readonly yes?: boolean;
}

export async function waveAcceptCommand(flags: Flags): Promise<number> {
  const signal = abortOnSignals();
  const proposals = proposeWaves({ ...projectOf(flags), golden: flags.golden, workflow: flags.workflow });
  if (proposals.length === 0) {
    throw new TrellisError(
      "invalid",
      `The last run left nothing to accept${flags.golden === undefined ? "" : ` for ${flags.golden}`}. ` +
        "Only a bench whose one fault is its golden waveform offers its result.",
    );
  }
  const isJson = flags.format === "json";
  const asks = !flags.yes && process.stdin.isTTY;
  const screen = isJson || (asks && !out.isTerminal) ? err : out;
  const results = [];
  for (const proposal of proposals) {
    const { root, expected } = proposal;
    if (!isJson || asks) show(proposal, screen);
    const accepted = flags.yes === true || (asks && (await ask(`Make this the expectation?`, signal)));
    const previous = accepted ? await acceptWave(proposal, signal) : undefined;
    results.push({ ...proposal, accepted, previous });
    if (isJson) continue;
    const kept = previous === undefined ? "" : ` The old one is kept as ${shownPath(root, previous)}.`;
    const hint = asks ? "" : " Run this in a terminal, or add --yes.";
    out.write(`${shownPath(root, expected)} ${accepted ? `is written.${kept}` : `is unchanged.${hint}`}`);
  }
  const accepted = results.every((result) => result.accepted);
  if (isJson) printJson({ accepted, waveforms: results });
  else if (accepted) out.write("Run the workflow again to open its gate.");
  return accepted ? EXIT.passed : EXIT.waiting;
}

function show({ root, run, check, findings }: WaveProposal, screen: Output): void {
  const lines = findings.flatMap((finding) =>
    findingLines({ ...finding, candidate: undefined }, root, screen.style, "  "),
  );
  screen.write([screen.style.bold(oneLine(`${check}, in run ${run}`)), ...lines].join("\n"));
}
