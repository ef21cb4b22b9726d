import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TrellisError, unlessMissing } from "../problem.js";
import { namesIn, parseJson, PATHS } from "./layout.js";
import { RunRecord } from "./run-record.js";

export interface ListedRun {
  readonly id: string;
  /** Missing, like `started`, where the journal's first line is damaged. */
  readonly workflow?: string;
  readonly started?: string;
}

export interface RunChoice {
  /** A run's id, a part that only one id has, a workflow's name for its latest run, or `latest`: the default. */
  readonly run?: string;
  readonly workflow?: string;
}

/** Newest first. A run that was killed before its first record is no run. */
export function listRuns(root: string): ListedRun[] {
  const runs = namesIn(join(root, PATHS.runs)).flatMap((id): ListedRun | [] => {
    const content = unlessMissing(() => readFileSync(join(root, PATHS.journal(id))));
    if (!content?.includes("\n")) return [];
    const start = parseJson<{ workflow?: string; at?: string }>(
      content.toString("utf8", 0, content.indexOf("\n")),
    );
    return { id, workflow: start?.workflow, started: start?.at };
  });
  // An id tells the time only to the second.
  const order = ({ id, started = "" }: ListedRun): string => `${id.slice(0, 15)} ${started}`;
  return runs.sort((a, b) => (order(a) < order(b) ? 1 : -1));
}

export function findRunId(root: string, { run = "latest", workflow }: RunChoice): string {
  const ofWorkflow =
    run === "latest" || run !== (workflow ?? run) ? undefined : RunRecord.latestId(root, run);
  if (ofWorkflow !== undefined) return ofWorkflow;
  const all = listRuns(root).filter((each) => workflow === undefined || each.workflow === workflow);
  const matching =
    run === "latest"
      ? all
          .filter(({ id, workflow: own }) => own === undefined || RunRecord.latestId(root, own) === id)
          .slice(0, 1)
      : all.filter(({ id }) => run !== "" && id.includes(run));
  const [found, second] = matching;
  if (found && !second) return found.id;
  const of = workflow === undefined ? "" : ` of \`${workflow}\``;
  if (run === "latest")
    throw new TrellisError("invalid", `There is no run${of} yet. \`trellis run\` starts one.`);
  const problem = second
    ? `${matching.length} runs${of} match \`${run}\``
    : `There is no run \`${run}\`${of}`;
  throw new TrellisError("invalid", `${problem}. \`trellis trace list\` shows them all.`);
}

export function openRun(root: string, choice: RunChoice): RunRecord {
  return openKnownRun(root, findRunId(root, choice));
}

/** For a whole id. A search would read every journal. */
export function openKnownRun(root: string, id: string): RunRecord {
  const run = RunRecord.open(root, id);
  if (run) return run;
  throw new TrellisError("invalid", `The run ${id} is gone.`);
}
