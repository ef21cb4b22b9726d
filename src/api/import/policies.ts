import { placeOf, type Located, type Problems } from "../../compiler/rule-files/datum.js";
import { Names } from "../../compiler/rule-files/names.js";
import { commandMatch, globOfFolder } from "../../compiler/rule-files/patterns.js";
import type { RuleSet } from "../../compiler/rule-files/read.js";
import { valuesOf } from "../../compiler/rule-files/shapes.js";
import { ruleBlock, type Block } from "./layout.js";
import type { ProjectSettings } from "./project-file.js";

/** They stand at the top of the file, so that they hold with or without a run. */
export function policyBlocks(
  project: ProjectSettings,
  sets: readonly RuleSet[],
  problems: Problems,
): Block[] {
  const names = new Names();
  const rules = constraintRules(project, problems);
  const doc = "Holds for every tool call in this project, with or without a run.";
  const own =
    rules.length > 0 ? [{ head: `policy ${names.take("constraints", "")}`, doc, blocks: rules }] : [];
  const folders = project.constraints?.value.allowed_dirs;
  const allowing = sets
    .flatMap(({ entries }) => entries)
    .find(({ rule }) => rule.effect === "allow" && rule.match.write);
  if (allowing && folders?.value.length)
    problems.warn(
      allowing.id.span,
      `A write must be allowed both by this policy and by \`allowed_dirs\` at ${placeOf(folders.span)}`,
      "To allow what either allows, move this rule into the policy `constraints`.",
    );
  return [...own, ...sets.filter(({ entries }) => entries.length > 0).map((set) => policyOf(set, names))];
}

export function allowedFolders({ constraints }: ProjectSettings): string[] {
  return valuesOf(constraints?.value.allowed_dirs).map(globOfFolder);
}

function policyOf({ name, description, entries }: RuleSet, policyNames: Names): Block {
  const names = new Names();
  const blocks = entries.map(({ rule, description: about = "" }) => {
    const given = names.take(rule.name, "rule");
    const doc = [
      given === rule.name ? "" : `Its id was: ${rule.name}`,
      rule.message?.includes(about) ? "" : about,
    ];
    return ruleBlock(given, rule, doc.filter(Boolean).join("\n"));
  });
  return { head: `policy ${policyNames.take(name, "rules")}`, doc: description, blocks };
}

function constraintRules(project: ProjectSettings, problems: Problems): Block[] {
  const { allowed_dirs, blocked_dirs, blocked_commands, require_approval } = project.constraints?.value ?? {};
  if (allowed_dirs?.value.length === 0)
    problems.note(allowed_dirs.span, "`allowed_dirs` is empty, so it limits nothing");
  if (blocked_dirs?.value.length)
    problems.note(blocked_dirs.span, "These folders cannot be changed, but they can be read");
  const blocked = blocked_commands?.value ?? [];
  const asked = (require_approval?.value ?? []).filter((command) => !isDenied(command, blocked, problems));
  const { exec, sql } = commandMatch(valuesOf(blocked_commands));
  const rules = [
    ["allowed_dirs", "allow", { write: allowedFolders(project) }],
    ["blocked_dirs", "deny", { write: valuesOf(blocked_dirs).map(globOfFolder) }],
    ["blocked_commands", "deny", { exec }],
    ["blocked_sql", "deny", { sql }],
    ["require_approval", "ask", commandMatch(asked.map(({ value }) => value))],
  ] as const;
  return rules
    .filter(([, , match]) => Object.values(match).some((patterns) => patterns?.length))
    .map(([name, effect, match]) => ruleBlock(name, { effect, match }));
}

function isDenied(
  command: Located<string>,
  blocked: readonly Located<string>[],
  problems: Problems,
): boolean {
  const words = ({ value }: Located<string>): string => `${value.replace(/\s+/g, " ")} `;
  const denial = blocked.find((each) => words(command).startsWith(words(each)));
  if (denial)
    problems.warn(
      command.span,
      `\`${command.value}\` is blocked too, so nobody is asked: it is denied`,
      "Remove it from `blocked_commands` to let a person decide.",
      [{ span: denial.span, text: "blocked here" }],
    );
  return denial !== undefined;
}
