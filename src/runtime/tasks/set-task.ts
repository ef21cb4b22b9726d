/** What the runner does about a task: it sets it, and then starts its agent or waits. */
import { statedExpectations } from "../../plan/expectations.js";
import type { RunEvent } from "../../plan/journal.js";
import type { Phase } from "../../plan/plan.js";
import { toWords } from "../../plan/value.js";
import { isExclusion, normalise } from "../files/globs.js";
import { saveTask } from "../history/snapshots.js";
import type { TaskSetting } from "../interpreter/state.js";
import { TrellisError } from "../problem.js";
import { resultOfProblem } from "../work/execute.js";
import { taskQuestion, type Question } from "../work/requests.js";
import { Values } from "../work/values.js";
import type { Workspace } from "../work/workspace.js";
import { runAgent } from "./agent.js";
import { finishing, vet } from "./finish.js";
import { keepMemory } from "./recollect.js";
import { keepStock } from "./stock.js";
import { handOverOf, unrecordedDecisions } from "./turn.js";

type Recorder = (event: RunEvent) => void;

/** Gives the question if the task is left to someone else. */
export async function performTask(
  phase: Phase,
  startsAgent: boolean,
  record: Recorder,
  workspace: Workspace,
): Promise<Question | undefined> {
  const { root, run, state } = workspace;
  const { id, task } = phase;
  const question = await setTask(phase, record, workspace);
  if (!task?.agent?.length || !startsAgent || handOverOf(root, run, id)) return question;
  keepMemory(root, run);
  const outcome = await runAgent(id, task.agent, record, workspace);
  unrecordedDecisions(root, run).forEach(record);
  if (handOverOf(root, run, id)) return question;
  const vetting = await vet(id, workspace);
  const objections =
    outcome.verdict === "pass" ? vetting.objections : { agent: outcome, ...vetting.objections };
  const final = outcome.verdict === "error" || state.attemptOf(id) >= task.attempts;
  if (Object.keys(objections).length > 0)
    record({ type: "task.refused", id, objections, spends: true, final });
  else (await finishing(id, task.agent[0] ?? "", vetting, workspace)).forEach(record);
  return undefined;
}

async function setTask(phase: Phase, record: Recorder, workspace: Workspace): Promise<Question> {
  const { state } = workspace;
  const { id } = phase;
  const { question, setting } = wordTask(phase, workspace);
  const earlier = state.tasksSet.get(id);
  if (!earlier && state.tasksSaved.has(id))
    record({
      type: "run.warned",
      message: `an earlier Trellis set ${id}, so only changes from now on are compared with its \`writes\``,
    });
  const isSame = earlier?.text === setting.text && String(earlier.writes) === String(setting.writes);
  // What was changed under a task that is still open must go on counting.
  const startsDiff = state.openTasks.length === 0 || state.baseline === undefined;
  if (!isSame || startsDiff)
    record({ ...setting, files: startsDiff ? await keepStock(workspace, setting.writes) : undefined });
  if (!state.tasksSaved.has(id)) record(await saveTask(id, "before", workspace));
  return question;
}

function wordTask(phase: Phase, workspace: Workspace): { question: Question; setting: TaskSetting } {
  const { id, task } = phase;
  try {
    const question = taskQuestion(phase, workspace);
    const writes = task?.writes && toWords(new Values(workspace, "masked").of(task.writes));
    return {
      question,
      setting: {
        type: "task.set",
        id,
        text: question.request.text,
        writes,
        scenarios: scenariosOf(workspace),
      },
    };
  } catch (error) {
    throw new TrellisError("stale", `The task of ${id} cannot be set: ${resultOfProblem(error).summary}.`);
  }
}

/** One argument's exclusion says nothing of another's files, so none is heeded. */
function scenariosOf({ state, surroundings }: Workspace): string[] {
  const globs = [...state.index.checks.values()].flatMap(({ check }) =>
    statedExpectations(check.work, surroundings.adapters),
  );
  return [...new Set(globs.filter((glob) => glob !== "" && !isExclusion(glob)).map(normalise))];
}
