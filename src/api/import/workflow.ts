import type { Problems } from "../../compiler/rule-files/datum.js";
import { identifier, Names } from "../../compiler/rule-files/names.js";
import type { Norm } from "../../compiler/rule-files/norms.js";
import { withSlashes } from "../../compiler/rule-files/patterns.js";
import { valuesOf } from "../../compiler/rule-files/shapes.js";
import { Code, comment, unlessEmpty, type Block, type Fields } from "./layout.js";
import type { ProjectSettings } from "./project-file.js";
import { stagesOf, type Stage } from "./stages.js";
import { StepChain } from "./steps.js";

const MEMORY_FOLDER = ".trellis/memory";
const SECRET = "webhook";
const ANY_TASK: Stage = { name: "work", required: true, task: "Make the change that was asked for." };

/** Gives nothing where the settings hold only rules. */
export function workflowBlock(
  project: ProjectSettings,
  norms: readonly Norm[],
  folderName: string,
  problems: Problems,
): Block | undefined {
  const { name, description } = project.project?.value ?? {};
  const { max_steps, max_iterations_per_step: attempts } = project.agent?.value ?? {};
  const stages = stagesOf(project, problems);
  const needsTask =
    project.agent ?? project.memory ?? project.checklist ?? project.notifications ?? project.project;
  if (stages.length === 0 && needsTask) {
    problems.note(needsTask.span, "There is no `workflow`, so the work is one task");
    stages.push({ ...ANY_TASK });
  }
  if (stages.length + norms.length === 0) return undefined;
  for (const limit of stages.some(({ task }) => task) ? [] : [max_steps, attempts])
    if (limit) problems.warn(limit.span, "No step has a task, so this limits nothing");

  const webhook = webhookOf(project, problems);
  const isSecret = webhook?.["url"] instanceof Code;
  const chain = new StepChain(new Names(isSecret ? [SECRET] : []), attempts?.value);
  chain.addStages(stages, norms);
  const advice = chain.addChecklist(project, problems);
  const given = identifier(name?.value || folderName, "project");
  return {
    head: `workflow ${given}`,
    doc: [name?.value === given ? "" : name?.value, description?.value].filter(Boolean).join("\n"),
    lead: [...leftOut(project, problems), ...(isSecret ? [`param ${SECRET}: secret`] : [])],
    attributes: {
      max_steps: max_steps?.value,
      options: unlessEmpty({ memory: memoryOf(project, problems), webhook }),
    },
    blocks: [...advice, ...chain.blocks],
  };
}

function leftOut({ agent }: ProjectSettings, problems: Problems): string[] {
  return (["model", "task_mode"] as const).flatMap((key) => {
    const setting = agent?.value[key];
    if (!setting?.value) return [];
    problems.warn(
      setting.span,
      `Trellis has no \`${key}\`, so it is kept only as a comment`,
      'It is a setting of the agent. To have Trellis start one, write `agent = ["program", "argument"]` in the workflow.',
    );
    return comment(`The agent's ${key} was: ${setting.value}`);
  });
}

function memoryOf({ memory }: ProjectSettings, problems: Problems): Fields | undefined {
  const { enabled, storage, auto_sync_interval: every } = memory?.value ?? {};
  if (storage?.value && withSlashes(storage.value).replace(/\/$/, "") !== MEMORY_FOLDER)
    problems.warn(storage.span, `Memory is always kept in ${MEMORY_FOLDER}, so \`storage\` is left out`);
  return unlessEmpty({ enabled: enabled?.value, every: every?.value });
}

function webhookOf({ notifications }: ProjectSettings, problems: Problems): Fields | undefined {
  const webhook = notifications?.value.webhook?.value;
  if (!webhook) return undefined;
  const { url } = webhook;
  const events = webhook.events && valuesOf(webhook.events);
  if (url.value === "") {
    problems.note(url.span, "The `url` is empty, so the webhook is off");
    return { url: new Code("none"), events };
  }
  if (/^\$\w+$|\$\{\w+\}/.test(url.value)) {
    problems.warn(
      url.span,
      `Variables are not filled in, so the address is now the secret \`${SECRET}\``,
      `Give it to a run with \`--param ${SECRET}=ADDRESS\`.`,
    );
    return { url: new Code(SECRET), events };
  }
  if (/^https?:\/\/\S+$/i.test(url.value)) return { url: url.value, events };
  return problems.error(
    url.span,
    "The webhook's `url` is no web address",
    "Start it with `https://` or `http://`.",
  );
}
