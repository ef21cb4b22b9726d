import type { Decision, Digest, Manifest, Request } from "../../plan/journal.js";
import {
  belongsToWholeTree,
  type Action,
  type Check,
  type ConfirmWork,
  type Gate,
  type Phase,
  type Step,
} from "../../plan/plan.js";
import { toText, toWords } from "../../plan/value.js";
import { digestOf } from "../files/digest.js";
import { expandGlobs } from "../files/globs.js";
import { resolveWork } from "./inputs.js";
import { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

/** A request as it stands for today's files, with those files. */
export interface Question {
  readonly request: Request;
  readonly files: Manifest;
  /** Why it is asked again. */
  readonly lapsed?: readonly Decision[];
}

function question(
  request: Omit<Request, "subject" | "files">,
  paths: Iterable<string>,
  { tree, state }: Workspace,
): Question {
  const effects = state.effectsBefore(request.id);
  const files = tree.manifest(paths);
  const digest = digestOf(files);
  return { files, request: { ...request, files: digest, subject: digestOf([request, digest, effects]) } };
}

export function taskQuestion({ id, task }: Phase, workspace: Workspace): Question {
  return question(
    { id, kind: "task", text: task ? toText(new Values(workspace, "masked").of(task.text)) : "" },
    [],
    workspace,
  );
}

/** An approval of a gate binds its ancestors' inputs and written files. */
export async function gateQuestion(gate: Gate, workspace: Workspace): Promise<Question> {
  const paths = await filesBehind(workspace.state.index.ancestry.ancestors(gate.id), workspace);
  return question({ id: gate.id, kind: "gate", text: `Open the gate ${gate.id}` }, paths, workspace);
}

/** A tick binds what a gate in its place would, and the checks above it. With none of that, it binds the work tree. */
export async function confirmQuestion(
  phase: Phase,
  check: Check,
  { text }: ConfirmWork,
  workspace: Workspace,
): Promise<Question> {
  const above: Phase = { ...phase, checks: phase.checks.slice(0, phase.checks.indexOf(check)) };
  const paths = await filesBehind([...workspace.state.index.ancestry.ancestors(phase.id), above], workspace);
  return question(
    { id: check.id, kind: "confirm", text },
    paths.length > 0 ? paths : await workspace.wholeTree(),
    workspace,
  );
}

/**
 * An approval of an action binds the expanded command, the published bytes and the action's inputs.
 * Where nothing is published and no input declared, it binds what a gate in its place would.
 */
export async function actionQuestion(action: Action, workspace: Workspace): Promise<Question> {
  const { call, files, laterScripts } = resolveWork(action.work, action, 0, workspace);
  const published = publishedBefore(action, workspace);
  const behind = isBounded(action, workspace)
    ? []
    : await filesBehind(workspace.state.index.ancestry.ancestors(action.id), workspace);
  const request = { id: action.id, kind: "action", text: call.text, risk: action.risk } as const;
  return question(request, [...files, ...laterScripts, ...published, ...behind], workspace);
}

export interface Given {
  readonly key: Digest;
  readonly files: Manifest;
  readonly laterScripts: readonly string[];
}

/** What an action is given. Other files may be ones that it is there to change. */
export function consumedBy(action: Action, workspace: Workspace): Given {
  const { call, files: paths, laterScripts } = resolveWork(action.work, action, 0, workspace);
  const files = workspace.tree.manifest([...paths, ...laterScripts, ...publishedBefore(action, workspace)]);
  return { key: digestOf([call.text, files, workspace.state.effectsBefore(action.id)]), files, laterScripts };
}

/** Whether the workflow says what the action works on. */
export function isBounded(action: Action, workspace: Workspace): boolean {
  return action.work.inputs !== undefined || publishedBefore(action, workspace).length > 0;
}

function publishedBefore({ id }: Action, { state }: Workspace): string[] {
  return state.index.ancestry
    .ancestors(id)
    .flatMap((step) => Object.keys(state.gates.get(step.id)?.published ?? {}));
}

async function filesBehind(steps: readonly Step[], workspace: Workspace): Promise<string[]> {
  const phases = steps.filter((step) => step.kind === "phase");
  const isUnbounded = ({ task, checks }: Phase): boolean =>
    (task !== undefined && !task.writes) || checks.some(({ work }) => belongsToWholeTree(work));
  const written = phases.flatMap(({ task }) => {
    const globs = task?.writes ? toWords(new Values(workspace, "masked").of(task.writes)) : [];
    return expandGlobs(workspace.root, globs, { mayBeEmpty: true });
  });
  const checked = phases.flatMap((phase) => checkedFiles(phase, workspace));
  return [...written, ...checked, ...(phases.some(isUnbounded) ? await workspace.wholeTree() : [])];
}

/** The files that a step's passed checks declare, came across or wrote. */
function checkedFiles(step: Step, workspace: Workspace): string[] {
  return (step.kind === "phase" ? step.checks : []).flatMap(({ id, work }, position) => {
    const evidence = workspace.state.checks.get(id)?.evidence;
    if (!evidence || work.kind === "confirm") return [];
    const { files, laterScripts } = resolveWork(work, step, position, workspace);
    return [...files, ...laterScripts, ...Object.keys(evidence.discovered), ...Object.keys(evidence.written)];
  });
}
