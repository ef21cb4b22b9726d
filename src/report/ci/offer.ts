/** What a reviewer reads before approving a release job. */
import { counted } from "../../plan/counted.js";
import type { Manifest, Request } from "../../plan/journal.js";
import type { Action } from "../../plan/plan.js";
import { fenced, text } from "../markdown.js";

export interface Offer {
  readonly workflow: string;
  readonly profile: string;
  readonly commit: string;
  /** The verify job's run. */
  readonly run: string;
  readonly actions: readonly OfferedAction[];
}

export interface OfferedAction
  extends Pick<Request, "id" | "text">, Pick<Action, "risk" | "impact" | "irreversible" | "assessment"> {
  readonly files: Manifest;
}

const MAX_FILES = 100;

export function renderOffer({ workflow, profile, commit, actions }: Offer): string {
  const blocks = [
    `# To approve: ${text(workflow)}`,
    `Approving the release job approves ${counted(actions.length, "action")}, for commit ${text(commit)} under the profile ${text(profile)}: ${text(actions.map(({ id }) => id).join(", "))}.`,
    ...actions.flatMap(describe),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function describe({
  id,
  risk,
  text: command,
  impact,
  irreversible,
  assessment,
  files,
}: OfferedAction): string[] {
  const hashed = Object.entries(files).flatMap(([path, digest]) =>
    digest === null ? [] : `${digest}  ${path}`,
  );
  const more = hashed.length - MAX_FILES;
  return [
    `## ${text(id)}: ${risk} action`,
    fenced(command, "text"),
    ...impact.map((each) => `**Impact:** ${text(each)}`),
    ...(irreversible === undefined ? [] : [`**Cannot be undone:** ${text(irreversible)}`]),
    ...(assessment === undefined ? [] : [`**Assessment:** ${text(assessment)}`]),
    ...(hashed.length > 0
      ? ["**Files (SHA-256):**", fenced(hashed.slice(0, MAX_FILES).join("\n"), "text")]
      : []),
    ...(more > 0 ? [`And ${more} more, which the handover lists.`] : []),
  ];
}
