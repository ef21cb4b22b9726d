import { hasTasks } from "../../plan/plan.js";
import { PATHS } from "../../runtime/store/layout.js";
import type { RunRecord } from "../../runtime/store/run-record.js";
import { railsOf, railsOfRun } from "../../runtime/tasks/rails.js";
import { recollect } from "../../runtime/tasks/recollect.js";
import { currentTask, hasFailed, latestRuns, limitsOf, turnFile } from "../../runtime/tasks/turn.js";
import { compileStandingPolicies } from "../compile.js";
import { adaptersOf, type Entry } from "../project.js";
import { sourceText, type Guarding } from "./guarding.js";
import { treeRules } from "./tree-rules.js";

const DEFAULT_CALLS_BETWEEN_SAVES = 5;

export async function makeGuarding(entry: Entry): Promise<Guarding> {
  const { root } = entry;
  const besides = [PATHS.worktreeMark, PATHS.worktreeRules].map(
    (path) => [path, sourceText(root, path)] as const,
  );
  const compiled = compileStandingPolicies(
    entry,
    adaptersOf({}).map(({ signature }) => signature),
  );
  const policies = [...compiled.policies, ...(await treeRules(root)).policies];
  const runs = latestRuns(root);
  const [run] = runs;
  const rails = run ? railsOfRun(root, run, policies) : railsOf(root, policies);
  const held = runs.filter((each) => hasTasks(each.plan) && (each.state.isOpen || hasFailed(each)));
  return {
    rails: {
      ...rails,
      held: held.map(({ plan }) => plan.workflow),
      ruleFiles: [...new Set([...rails.ruleFiles, ...compiled.sources.keys()])].filter(
        (path) => !path.endsWith(".trellis"),
      ),
    },
    turn: run?.state.isOpen ? turnOf(run) : undefined,
    reportsTo: run?.plan.settings?.webhook?.events.includes("rule_violation") ? run.id : undefined,
    sources: Object.fromEntries([...compiled.sources, ...besides]),
  };
}

function turnOf(run: RunRecord): Guarding["turn"] {
  const task = currentTask(run);
  const { enabled = true, every = DEFAULT_CALLS_BETWEEN_SAVES } = run.plan.settings?.memory ?? {};
  return {
    file: turnFile(run),
    limits: task && limitsOf(run, task.id),
    memory: enabled && hasTasks(run.plan) ? { ...recollect(run), every } : undefined,
  };
}
