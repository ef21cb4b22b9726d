import type { Problems } from "../../compiler/rule-files/datum.js";
import {
  choice,
  count,
  flag,
  list,
  prose,
  table,
  text,
  type Shape,
} from "../../compiler/rule-files/shapes.js";
import { readYaml } from "../../compiler/rule-files/yaml.js";
import type { SourceFile } from "../../compiler/source.js";
import { WEBHOOK_EVENTS } from "../../plan/plan.js";
import { readToml } from "./toml.js";

const texts = list(text);

const STEP = table(
  {
    name: text,
    description: prose,
    required: flag,
    max_attempts: count,
    approval_required: flag,
    allowed_files: texts,
    verify_command: prose,
    on_success: prose,
  },
  ["name"],
);

const TABLES = {
  project: table({ name: prose, description: prose }),
  agent: table({ max_steps: count, max_iterations_per_step: count, model: prose, task_mode: prose }),
  memory: table({ enabled: flag, storage: prose, auto_sync_interval: count }),
  constraints: table({
    allowed_dirs: texts,
    blocked_dirs: texts,
    blocked_commands: texts,
    require_approval: texts,
  }),
  workflow: list(STEP),
  checklist: table({ enforce: flag, items: texts }),
  notifications: table({ webhook: table({ url: prose, events: list(choice(...WEBHOOK_EVENTS)) }, ["url"]) }),
};
const PROJECT = table(TABLES);

type Read<S> = S extends Shape<infer T> ? T : never;
export type ProjectSettings = Read<typeof PROJECT>;
export type StepSettings = Read<typeof STEP>;

/** A file that is named outright may have any name. */
export function isProjectFile({ path, text: content }: SourceFile): boolean {
  const hasKey = (keys: string): boolean => new RegExp(`^(?:${keys})\\s*:`, "im").test(content);
  return (
    /\.toml$|(?:^|\/)trellis\.\w+$/i.test(path) || (hasKey(Object.keys(TABLES).join("|")) && !hasKey("rules"))
  );
}

export function readProjectFile(file: SourceFile, problems: Problems): ProjectSettings | undefined {
  const [document, second] = /\.toml$/i.test(file.path)
    ? [readToml(file, problems)]
    : (readYaml(file, problems) ?? []);
  if (second)
    return problems.error(second.span, "A project file is one document", "Remove the `---` above this.");
  return document && PROJECT(document, "A project file", problems);
}
