import type { Rule } from "../../plan/plan.js";
import { fieldOf, type Datum, type Located, type Problems } from "./datum.js";
import { commandOf, type Norm } from "./norms.js";
import { commandMatch, forbiddenGlobsOf, globOf, globsOfPrefix } from "./patterns.js";
import {
  anything,
  choice,
  exact,
  flag,
  list,
  number,
  prose,
  table,
  text,
  valuesOf,
  type Table,
} from "./shapes.js";

/** One entry of `rules`. A norm's rule is its guide. */
export interface Entry {
  readonly id: Located<string>;
  readonly description: string | undefined;
  readonly enabled: boolean;
  readonly rule: Rule;
  readonly norm?: Norm;
}

const COMMON = {
  id: text,
  type: anything,
  description: prose,
  message: prose,
  priority: number,
  enabled: flag,
  tags: list(text),
  scope: choice("global", "directory", "file", "worktree"),
};
const action = choice("block", "warn");
const TYPES = ["constraint", "norm", "allow", "deny"] as const;

const CONSTRAINT = table(
  { ...COMMON, action, match: table({ files: list(text), operations: list(choice("edit", "delete")) }) },
  ["id", "match"],
);
const NORM = table({ ...COMMON, action, check: table({ command: text, expect: exact }, ["command"]) }, [
  "id",
  "check",
]);
const PERMISSION = table(
  {
    ...COMMON,
    resource: choice("file", "shell"),
    action: choice("read", "write", "exec"),
    condition: table({ path_match: list(text), path_prefix: list(text), command_match: list(text) }),
  },
  ["id", "resource", "action", "condition"],
);
/** For an entry whose type is not known, so that its other mistakes are told too. */
const UNTYPED = table(
  {
    ...COMMON,
    type: choice(...TYPES),
    action: anything,
    match: anything,
    check: anything,
    resource: anything,
    condition: anything,
  },
  ["id", "type"],
);

export function readEntry(datum: Datum, problems: Problems): Entry | undefined {
  const written = fieldOf(datum, "type");
  const type = written?.kind === "scalar" ? written.text.trim().toLowerCase() : undefined;
  if (type === "constraint") return readConstraint(datum, problems);
  if (type === "norm") return readNorm(datum, problems);
  if (type === "allow" || type === "deny") return readPermission(datum, type, problems);
  UNTYPED(datum, "A rule", problems);
  return undefined;
}

function entryOf(
  fields: Table<typeof COMMON, "id">,
  meaning: Pick<Rule, "effect" | "match" | "message">,
): Entry {
  const { id, description, message, priority, enabled, tags, scope } = fields;
  const said = message?.value || description?.value;
  const rule: Rule = {
    name: id.value,
    ...(said && { message: said }),
    ...meaning,
    ...(priority && { priority: priority.value }),
    ...(tags && { tags: valuesOf(tags) }),
    ...(scope?.value === "worktree" && { worktree: "*" }),
  };
  return { id, description: description?.value || undefined, enabled: enabled?.value ?? true, rule };
}

function readConstraint(datum: Datum, problems: Problems): Entry | undefined {
  const before = problems.errors;
  const fields = CONSTRAINT(datum, "A constraint", problems);
  if (!fields || problems.errors > before) return undefined;
  const { files, operations } = fields.match.value;
  const empty = [files, operations].find((each) => each?.value.length === 0);
  if (empty || !(files ?? operations))
    return problems.error(
      (empty ?? fields.match).span,
      "This constraint matches nothing",
      "Name its `files` and `operations`.",
    );
  const chosen = valuesOf(operations);
  if (operations && !chosen.includes("delete") && fields.enabled?.value !== false)
    problems.warn(
      operations.span,
      `\`${fields.id.value}\` names \`edit\` alone, but it will cover deleting these files too`,
      "A file that is deleted and written again is edited. Add `delete` to say so.",
    );
  const globs = files?.value.flatMap((each) => forbiddenGlobsOf(each, problems)) ?? ["**"];
  const match = operations && !chosen.includes("edit") ? { delete: globs } : { write: globs };
  return entryOf(fields, { effect: fields.action?.value === "warn" ? "warn" : "deny", match });
}

function readNorm(datum: Datum, problems: Problems): Entry | undefined {
  const fields = NORM(datum, "A norm", problems);
  const command = fields && commandOf(fields.check.value.command, problems);
  if (!fields || !command) return undefined;
  const script = fields.check.value.command.value;
  // A YAML block ends in a line break that nobody typed.
  const expect = fields.check.value.expect?.value.replace(/\n+$/, "");
  const demand = `\`${script}\` must pass${expect === undefined ? "" : ` and print \`${expect}\``}`;
  const sentences = new Set([fields.description?.value, fields.message?.value, demand].filter(Boolean));
  const message = [...sentences].reduce(
    (all = "", next) => `${all}${/[.!?。！？]$/.test(all) ? "" : "."} ${next}`,
  );
  const norm = { id: fields.id.value, script, command, expect, blocking: fields.action?.value !== "warn" };
  return { ...entryOf(fields, { effect: "guide", match: {}, message }), norm };
}

function readPermission(datum: Datum, effect: "allow" | "deny", problems: Problems): Entry | undefined {
  const before = problems.errors;
  const fields = PERMISSION(datum, `A rule of type \`${effect}\``, problems);
  if (!fields || problems.errors > before) return undefined;
  const { resource, action: operation, condition } = fields;
  const { path_match: globs, path_prefix: prefixes, command_match: commands } = condition.value;
  const isShell = resource.value === "shell";
  const help = isShell
    ? "A `shell` rule takes `action: exec` and `command_match`."
    : "A `file` rule takes `action: read` or `write`, and `path_match` or `path_prefix`.";
  const misfit =
    isShell !== (operation.value === "exec") ? operation : isShell ? (globs ?? prefixes) : commands;
  if (misfit)
    return problems.error(misfit.span, `This does not go with \`resource: ${resource.value}\``, help);
  const paths = [
    ...(globs?.value.flatMap((each) => (effect === "deny" ? forbiddenGlobsOf : globOf)(each, problems)) ??
      []),
    ...valuesOf(prefixes).flatMap(globsOfPrefix),
  ];
  if (paths.length + valuesOf(commands).length === 0)
    return problems.error(condition.span, "This condition matches nothing", help);
  for (const { value, span } of commands?.value.filter((each) => !each.value.endsWith("*")) ?? [])
    problems.note(span, `\`${value}\` also matches that command with more arguments`);
  return entryOf(fields, {
    effect,
    match: isShell ? commandMatch(valuesOf(commands)) : { [operation.value]: paths },
  });
}
