import { approve, propose } from "../../api/decide.js";
import { ask } from "../ask.js";
import { abortOnSignals, EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { describeUnsignalled } from "../print/advice.js";
import { counted, err, oneLine, out, printJson } from "../print/output.js";
import { formatProposal } from "../print/proposal.js";

interface ApproveFlags extends GlobalFlags {
  readonly id: string;
  readonly workflow?: string;
  readonly yes?: boolean;
  readonly key?: string;
}

const QUESTIONS = {
  action: "Approve it?",
  gate: "Open it?",
  confirm: "Is it so?",
  task: "Is it done?",
} as const;
const ANSWERS = { action: "approved", gate: "approved", confirm: "ticked", task: "marked as done" } as const;

export async function approveCommand(flags: ApproveFlags): Promise<number> {
  const options = {
    ...projectOf(flags),
    workflow: flags.workflow,
    key: flags.key,
    signal: abortOnSignals(),
    onUnsignalled: (why: string) => err.write(describeUnsignalled(why)),
  };
  const proposal = await propose(flags.id, options);
  const isJson = flags.format === "json";
  const asks = !flags.yes && process.stdin.isTTY;
  const screen = isJson || (asks && !out.isTerminal) ? err : out;
  if (!isJson || asks) screen.write(`${formatProposal(proposal, screen.style)}\n`);
  const agreed = flags.yes === true || (asks && (await ask(QUESTIONS[proposal.kind], options.signal)));
  const by = agreed ? await approve(proposal, options) : undefined;
  const { count = 1, approvedBy: before = [] } = proposal.approvers ?? {};
  const approvedBy = [...new Set(by === undefined ? before : [...before, by])];
  const approvers = proposal.approvers && { ...proposal.approvers, approvedBy };
  const missing = Math.max(count - approvedBy.length, 0);
  const next =
    missing > 0 ? `It waits for ${counted(missing, "more approval")}.` : "Run the workflow again to go on.";
  if (isJson) printJson({ approved: agreed, by, missing, ...proposal, approvers });
  else if (agreed) out.write(`${oneLine(`${proposal.id} is ${ANSWERS[proposal.kind]} by ${by}`)}. ${next}`);
  else out.write(`Nothing is approved.${asks ? "" : " Run this in a terminal, or add --yes."}`);
  return agreed ? EXIT.passed : EXIT.waiting;
}
