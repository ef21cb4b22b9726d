/** What an agent is told: where the run stands, what it may do, and what it must remember. */
import type { Rails } from "../../guard/rails.js";
import type { Request } from "../../plan/journal.js";
import type { Policy } from "../../plan/plan.js";
import type { RunRecord } from "../store/run-record.js";
import { summarise } from "../summary.js";
import { adviceOn, lastFailure } from "./advice.js";
import { formatBrief } from "./brief-text.js";
import { remember, type Memory } from "./memory.js";
import { railsOf, railsOfRun } from "./rails.js";
import { recollect } from "./recollect.js";
import { rankRules, type NamedRule } from "./relevance.js";
import { currentTask, handOverOf, hasFailed, phaseOf, turnLog } from "./turn.js";

export interface BriefTask {
  readonly id: string;
  readonly text: string;
  readonly writes?: readonly string[];
  readonly scenarios: readonly string[];
  readonly attempt: number;
  readonly attempts: number;
  readonly maxSteps?: number;
  readonly stepsMade: number;
}

export interface BriefData {
  /** `task`: there is work to do. `waiting`: for a person. `stale`: it passed, for other files. `none`: no run is at hand. */
  readonly status: "task" | "waiting" | "passed" | "stale" | "failed" | "none";
  readonly workflow?: string;
  readonly run?: string;
  readonly task?: BriefTask;
  /** Why a person must take the task over. */
  readonly handedOver?: string;
  readonly waitsFor: readonly Pick<Request, "id" | "kind">[];
  /** For each policy that has `allow` rules for writes, their globs. */
  readonly allowed: readonly (readonly string[])[];
  readonly rules: readonly NamedRule[];
  readonly guides: readonly NamedRule[];
  readonly memory?: Memory;
  /** The last failure, and the last denial. */
  readonly advice: readonly string[];
}

export interface Brief extends BriefData {
  /** All of it as Markdown, in under 10,000 characters. */
  readonly text: string;
}

const SHOWN_RULES = 6;
const SHOWN_GUIDES = 4;

export interface Circumstances {
  /** An agent that the runner started ends its task by exiting. */
  readonly isStarted?: boolean;
  /** Why the run's pass no longer holds. */
  readonly outdated?: string;
}

export function briefOf(
  root: string,
  run: RunRecord | undefined,
  policies: readonly Policy[],
  { isStarted = false, outdated }: Circumstances = {},
): Brief {
  const standing =
    run && !run.state.cancelled
      ? standingOf(root, run)
      : { status: "none" as const, waitsFor: [], advice: [], memory: remember(root) };
  const rails = run ? railsOfRun(root, run, policies) : railsOf(root, policies);
  const stale = outdated !== undefined && { status: "stale" as const, advice: [outdated] };
  const data = { ...standing, ...rulesFor(rails, standing), ...stale };
  return { ...data, text: formatBrief(data, isStarted) };
}

type Standing = Omit<BriefData, "allowed" | "rules" | "guides">;

function standingOf(root: string, run: RunRecord): Standing {
  const { plan, state } = run;
  const log = turnLog(root, run);
  const setting = currentTask(run);
  const handedOver = setting && handOverOf(root, run, setting.id)?.message;
  const { attempts = 1, maxSteps } = (setting && phaseOf(run, setting.id).task) ?? {};
  const denial = [...log.calls.values()].findLast(
    ({ decision, message }) => decision === "deny" && message !== handedOver,
  );
  const ended = hasFailed(run) ? "failed" : "passed";
  return {
    status: setting && !handedOver ? "task" : state.isOpen ? "waiting" : ended,
    workflow: plan.workflow,
    run: run.id,
    task: setting && {
      id: setting.id,
      text: setting.text,
      writes: setting.writes,
      scenarios: setting.scenarios,
      attempt: state.attemptOf(setting.id),
      attempts,
      maxSteps,
      stepsMade: log.calls.size,
    },
    handedOver,
    waitsFor: summarise(run, false, new Set()).requests.flatMap(({ id, kind }) =>
      kind === "task" ? [] : { id, kind },
    ),
    memory: plan.settings?.memory?.enabled === false ? undefined : remember(root, recollect(run), log),
    advice: [...adviceOn(lastFailure(run)), ...(denial ? [`A call was denied. ${denial.message}`] : [])],
  };
}

function rulesFor(
  { policies, worktree }: Rails,
  { task, advice }: Standing,
): Pick<BriefData, "allowed" | "rules" | "guides"> {
  const subject = {
    text: [task?.id, task?.text, ...advice].join("\n"),
    writes: task?.writes,
    worktree: worktree?.name,
  };
  const ranked = rankRules(policies, subject);
  const allowed = policies.map((policy) =>
    rankRules([policy], subject).flatMap(({ effect, match }) =>
      effect === "allow" ? (match.write ?? []) : [],
    ),
  );
  return {
    allowed: allowed.filter((globs) => globs.length > 0),
    rules: ranked.filter(({ effect }) => effect !== "guide" && effect !== "allow").slice(0, SHOWN_RULES),
    guides: ranked.filter(({ effect }) => effect === "guide").slice(0, SHOWN_GUIDES),
  };
}
