import { formatDuration } from "../../plan/duration.js";
import { LOCAL_LABEL } from "../../plan/plan.js";
import type { Proposal } from "../../runtime/approvals/proposal.js";
import { firstOf, oneLine, quoted, type Style } from "./output.js";
import { plainOutput } from "./results.js";

const SHOWN_FILES = 20;
const HEADINGS = { action: "Command", gate: "Decision", confirm: "Statement", task: "Task" } as const;

/** All that a person agrees to. */
export function formatProposal(proposal: Omit<Proposal, "subject">, style: Style): string {
  const { id, kind, risk, workflow, run, text, impact = [], irreversible, assessment, preview } = proposal;
  const files = Object.entries(proposal.files).flatMap(([path, digest]) =>
    digest === null ? [] : `${digest.slice(0, 12)}  ${oneLine(path)}`,
  );
  const sections = {
    [HEADINGS[kind]]: text,
    "Runs on":
      proposal.worker &&
      (proposal.worker === LOCAL_LABEL ? "This machine" : `A worker with the label ${proposal.worker}`),
    Impact: impact.join("\n"),
    "Cannot be undone": irreversible,
    Assessment: assessment,
    Preview: preview,
    "Changes that no task may make": firstOf((proposal.strays ?? []).map(oneLine), SHOWN_FILES).join("\n"),
    "It failed when it last ran": proposal.lastFailure && describeFailure(proposal.lastFailure),
    Approvers: proposal.approvers && describeApprovers(proposal.approvers),
    "Files (SHA-256)": firstOf(files, SHOWN_FILES, "; `--format json` lists them").join("\n"),
  };
  return [
    `${style.bold(oneLine(id))}: ${risk ? `${risk} ` : ""}${kind === "confirm" ? "item" : kind} of ${workflow}, run ${run}`,
    ...Object.entries(sections).flatMap(([heading, body]) =>
      body ? `${style.bold(heading)}\n${quoted(body, "  ", style)}` : [],
    ),
  ].join("\n\n");
}

function describeFailure({
  run,
  summary,
  findings,
  output = "",
}: NonNullable<Proposal["lastFailure"]>): string {
  return [`In run ${run}: ${summary}`, ...findings.map(({ message }) => message), plainOutput(output)]
    .join("\n")
    .trim();
}

function describeApprovers({
  by,
  count,
  expiresMs,
  signed,
  approvedBy,
}: NonNullable<Proposal["approvers"]>): string {
  return [
    signed ? `${count} of ${by?.join(", ") ?? "the allowed signers"} must sign.` : [],
    approvedBy.length > 0 ? `Approved so far by ${approvedBy.join(", ")}.` : [],
    expiresMs === undefined ? [] : `An approval lasts ${formatDuration(expiresMs)}.`,
  ]
    .flat()
    .join("\n");
}
