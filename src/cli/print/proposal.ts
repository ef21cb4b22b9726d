import type { Proposal } from "../../runtime/decisions.js";
import { firstOf, oneLine, quoted, type Style } from "./output.js";

const SHOWN_FILES = 20;
const HEADINGS = { action: "Command", gate: "Decision", confirm: "Statement", task: "Task" } as const;

/** All that a person agrees to. */
export function formatProposal(proposal: Proposal, style: Style): string {
  const { id, kind, risk, workflow, run, text, impact = [], irreversible, assessment, preview } = proposal;
  const files = Object.entries(proposal.files).flatMap(([path, digest]) =>
    digest === null ? [] : `${digest.slice(0, 12)}  ${oneLine(path)}`,
  );
  const sections = {
    [HEADINGS[kind]]: text,
    Impact: impact.join("\n"),
    "Cannot be undone": irreversible,
    Assessment: assessment,
    Preview: preview,
    "Files (SHA-256)": firstOf(files, SHOWN_FILES, "; `--format json` lists them").join("\n"),
  };
  return [
    `${style.bold(oneLine(id))}: ${risk ? `${risk} ` : ""}${kind === "confirm" ? "item" : kind} of ${workflow}, run ${run}`,
    ...Object.entries(sections).flatMap(([heading, body]) =>
      body ? `${style.bold(heading)}\n${quoted(body, "  ", style)}` : [],
    ),
  ].join("\n\n");
}
