import { toText } from "../../plan/value.js";
import { digestOf } from "../files/digest.js";
import { assess } from "../interpreter/assess.js";
import type { RunRecord } from "../store/run-record.js";
import { saveMemory, type Recollection } from "./memory.js";
import { addNote } from "./notes.js";
import { currentTask, turnLog } from "./turn.js";

export function recollect(run: RunRecord): Recollection {
  const { plan, state, records } = run;
  const views = assess(state, { running: new Set(), verifyOnly: false }).steps;
  const steps = plan.steps.filter(({ handler, leftOut }) => !handler && leftOut === undefined);
  const isDone = ({ id }: { id: string }): boolean => views.get(id)?.status === "passed";
  const describe = ({ id }: { id: string }): string => {
    const text = state.tasksSet.get(id)?.text.trim().split("\n")[0];
    return text === undefined ? id : `${id}: ${text}`;
  };
  const finished = records.filter((record) => record.type === "task.finished");
  const results = new Map(
    records.flatMap((record) =>
      record.type === "check.finished" ? [[record.id, record.result] as const] : [],
    ),
  );
  return {
    workflow: plan.workflow,
    run: run.id,
    topic: digestOf([plan.workflow, plan.params]).slice(0, 16),
    task: currentTask(run)?.id,
    previousTask: finished.at(-1)?.id,
    goal: goalOf(run),
    stepsDone: steps.filter(isDone).map(describe),
    changedFiles: [...new Set(finished.flatMap(({ changed = [] }) => changed))],
    checks: [...results].map(
      ([id, { verdict, summary }]) => `${id}: ${verdict}${summary && ` (${summary})`}`,
    ),
    next: steps.filter((step) => !isDone(step)).map(describe),
  };
}

/** Until a note says otherwise, it is what the first task asks, with the params that the run was given. */
function goalOf({ plan, records, start }: RunRecord): string {
  const text = records.find((record) => record.type === "task.set")?.text ?? plan.workflow;
  const given = Object.entries(start.origin?.params ?? {}).filter(([, value]) => !text.includes(value));
  return [text, ...given.map(([name, value]) => `${name}: ${toText(value)}`)].join("\n");
}

export function keepMemory(root: string, run: RunRecord): void {
  if (run.plan.settings?.memory?.enabled === false) return;
  const recollection = recollect(run);
  const last = run.records.at(-1);
  if (last?.type === "run.stopped" && last.status === "passed" && !last.open)
    addNote(root, { kind: "end", topic: recollection.topic, text: run.id });
  saveMemory(root, recollection, turnLog(root, run));
}
