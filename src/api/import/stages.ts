import type { Located, Problems } from "../../compiler/rule-files/datum.js";
import { commandOf } from "../../compiler/rule-files/norms.js";
import { globOf } from "../../compiler/rule-files/patterns.js";
import type { Span } from "../../compiler/source.js";
import { isAmong, isExclusion, mayOverlap } from "../../runtime/files/globs.js";
import { allowedFolders } from "./policies.js";
import type { ProjectSettings, StepSettings } from "./project-file.js";

/** What one entry of `workflow` comes to. With neither a task nor a command it is an approval alone. */
export interface Stage {
  readonly name: string;
  readonly required: boolean;
  readonly task?: string | undefined;
  readonly writes?: readonly string[] | undefined;
  readonly command?: string | undefined;
  readonly approval?: boolean;
  readonly onSuccess?: string | undefined;
  /** The task that a failed command goes back to. */
  readonly retry?: Stage | undefined;
  attempts?: number | undefined;
}

export function stagesOf(project: ProjectSettings, problems: Problems): Stage[] {
  const stages: Stage[] = [];
  const names = new Map<string, Span>();
  for (const { value: step } of project.workflow?.value ?? []) {
    const first = names.get(step.name.value);
    if (first) problems.repeated(`The name \`${step.name.value}\``, step.name.span, first);
    else names.set(step.name.value, step.name.span);
    const stage = stageOf(step, stages, problems);
    if (step.max_attempts) setAttempts(stage, step.max_attempts, problems);
    warnOfBarredFiles(step, stage, allowedFolders(project), problems);
    stages.push(stage);
  }
  return stages;
}

function stageOf(step: StepSettings, before: readonly Stage[], problems: Problems): Stage {
  const { name, description, allowed_files, verify_command, approval_required, required } = step;
  const command = verify_command?.value || undefined;
  if (verify_command && command) commandOf(verify_command, problems);
  const writes = allowed_files?.value.map((glob) => globOf(glob, problems));
  const approval = approval_required?.value ?? false;
  let task = description?.value || undefined;
  if (task === undefined && (writes?.length || (command === undefined && !approval))) {
    task = `Carry out this step: ${name.value}`;
    problems.note(name.span, `\`${name.value}\` has no description, so its name is its task`);
  }
  if (required?.value === false)
    problems.warn(
      required.span,
      `No step is skipped, so \`${name.value}\` runs${command === undefined ? "" : ", and its command only warns"}`,
      "Add `from = strict` to its phase to leave it out of ordinary runs.",
    );
  const isRequired = required?.value ?? true;
  const tasks =
    task === undefined && command !== undefined && isRequired ? before.filter((stage) => stage.task) : [];
  // Only a task that may write can mend a failure.
  const retry = tasks.findLast((stage) => stage.writes?.length !== 0) ?? tasks.at(-1);
  const onSuccess = step.on_success?.value || undefined;
  return { name: name.value, required: isRequired, task, writes, command, approval, onSuccess, retry };
}

/** Attempts belong to a task, so a command's are those of the task that it goes back to. */
function setAttempts(stage: Stage, { value, span }: Located<number>, problems: Problems): void {
  const target = stage.task === undefined ? stage.retry : stage;
  if (!target)
    problems.warn(span, `\`${stage.name}\` has no task to try again, so \`max_attempts\` is left out`);
  else if ((target.attempts ??= value) !== value)
    problems.warn(
      span,
      `A failure here goes back to \`${target.name}\`, whose ${target.attempts} attempts count instead`,
    );
}

function warnOfBarredFiles(
  step: StepSettings,
  stage: Stage,
  folders: readonly string[],
  problems: Problems,
): void {
  if (folders.length === 0) return;
  const help =
    "A task can only narrow the policy. If it must write there, add that to the rule `allowed_dirs`.";
  const barred = stage.writes?.find(
    (glob) => !isExclusion(glob) && !folders.some((folder) => mayOverlap(folder, glob)),
  );
  if (step.allowed_files && barred !== undefined)
    return problems.warn(
      step.allowed_files.span,
      `\`${barred}\` is outside \`allowed_dirs\`, so it cannot be written`,
      help,
    );
  const named = step.description?.value.match(/(?<![\w./-])[\w./-]+\.(?:md|txt|json|ya?ml)\b/g) ?? [];
  const unwritable = named.find((file) => !isAmong(folders, file));
  if (step.description && !stage.writes && unwritable !== undefined)
    problems.note(
      step.description.span,
      `This task names ${unwritable}, which is outside \`allowed_dirs\``,
      help,
    );
}
