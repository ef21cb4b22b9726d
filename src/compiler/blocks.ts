import { EFFECTS, LEVELS, RISKS, WEBHOOK_EVENTS } from "../plan/plan.js";
import { types, type Type } from "../plan/type.js";
import { own } from "../plan/value.js";

export interface AttributeSpec {
  /** A type, or the name of a form that has rules of its own. */
  readonly type: Type | "steps" | "step" | "command" | "outputs" | "files by name" | "approval";
  /** Whether it may read outputs and secrets. The rest take constants. */
  readonly runtime?: true;
  /** A param or an adapter's argument may have its name. */
  readonly unreserved?: true;
  readonly doc: string;
}

const strings = types.list(types.string);

export const ATTRIBUTES = {
  agent: { type: strings, doc: "The command that starts a coding agent for each task." },
  max_steps: {
    type: types.number,
    doc: "The most tool calls that an agent may make in one attempt at a task.",
  },
  needs: { type: "steps", doc: "The steps that must pass first." },
  from: { type: types.choice(...LEVELS), doc: "The lowest profile that includes it." },
  when: { type: types.bool, doc: "`false` leaves it out, as `from` does." },
  retry_from: { type: "step", doc: "The earlier task that a failure goes back to." },
  on_failure: { type: "step", doc: "The handler that runs on final failure." },
  task: { type: types.string, runtime: true, doc: "Work for an agent or a person, done before the checks." },
  writes: { type: types.list(types.path), runtime: true, doc: "Globs of the files that the task may write." },
  attempts: { type: types.number, doc: "How often the task may be tried. The default is 1." },
  severity: {
    type: types.choice("block", "error", "warn", "warning"),
    doc: "With `warn` or `warning`, a failure is shown and stops nothing. The default blocks.",
  },
  timeout: { type: types.duration, doc: "How long it may run before it is ended and fails." },
  covers: { type: strings, doc: "The ids of the requirements that it verifies." },
  run: {
    type: "command",
    runtime: true,
    doc: "A POSIX shell command, or a list of a program and its arguments.",
  },
  inputs: { type: types.list(types.glob), runtime: true, doc: "The files that it depends on." },
  outputs: {
    type: "outputs",
    doc: "The files that it writes: a list of globs, or a record that names them. In an `adapter`, a record of types.",
  },
  version: { type: "command", doc: "A command that prints the tool's version." },
  expect: { type: types.string, runtime: true, doc: "Text that the command must print." },
  dir: { type: types.path, doc: "The folder that the command runs in." },
  env: { type: types.map(types.scalar), runtime: true, doc: "Variables to add to the environment." },
  confirm: { type: types.string, doc: "A statement that a person ticks." },
  approval: {
    type: "approval",
    doc: "`true` if a person must approve first, or `{ by, count, expires }` to say who, how many and for how long.",
  },
  publish: { type: "files by name", runtime: true, doc: "The files that it releases." },
  risk: { type: types.choice(...RISKS), doc: "L0 reads, L1 can be undone, L2 cannot, and L3 can do harm." },
  impact: { type: strings, doc: "What it changes. L2 and L3 must state it." },
  irreversible: { type: types.string, doc: "What cannot be undone. L3 must state it." },
  assessment: { type: types.string, doc: "What a wrong result would do. L3 must state it." },
  preview: { type: "command", runtime: true, doc: "A read-only command whose output the approver sees." },
  write: { type: strings, doc: "Globs of files that are written." },
  delete: { type: strings, doc: "Globs of files that are deleted." },
  read: { type: strings, doc: "Globs of files that are read." },
  exec: { type: strings, doc: "Commands." },
  sql: { type: strings, doc: "SQL statements." },
  tool: { type: strings, doc: "Names of an agent's tools." },
  message: { type: types.string, doc: "What the agent is told." },
  rules: { type: strings, unreserved: true, doc: "Globs of YAML or JSON rule files, loaded as they are." },
  options: {
    type: types.record({}),
    doc: "A workflow's `signers`, `retention`, `sampling`, `webhook`, `memory`, `max_denials`, `worktree` and `ci`; a task's `must_change`; a step's or a check's `worker` and `spread`; a rule's or a policy's `priority`, `tags`, `repeats` and `worktree`.",
  },
} as const satisfies Record<string, AttributeSpec>;

export const APPROVAL = types.record({
  by: types.optional(strings),
  count: types.optional(types.number),
  expires: types.optional(types.duration),
});

export const WORKFLOW_OPTIONS = types.record({
  signers: types.optional(types.path),
  retention: types.optional(
    types.record({ runs: types.optional(types.number), age: types.optional(types.duration) }),
  ),
  sampling: types.optional(types.number),
  webhook: types.optional(
    types.record({
      url: types.optional(types.string),
      events: types.optional(types.list(types.choice(...WEBHOOK_EVENTS))),
    }),
  ),
  memory: types.optional(
    types.record({ enabled: types.optional(types.bool), every: types.optional(types.number) }),
  ),
  max_denials: types.optional(types.number),
  worktree: types.optional(types.record({ copy: types.optional(types.list(types.path)) })),
  ci: types.optional(
    types.record({
      install: types.optional(types.string),
      setup: types.optional(types.path),
      packages: types.optional(strings),
      node: types.optional(types.string),
      image: types.optional(types.string),
      runner: types.optional(strings),
      release_runner: types.optional(strings),
      environment: types.optional(types.string),
    }),
  ),
});

const WORKER = { worker: types.optional(types.string) };
const PLACEMENT = { ...WORKER, spread: types.optional(types.number) };
const TASK_OPTIONS = types.record({ must_change: types.optional(types.bool), ...PLACEMENT });

/** The `options` of a step, a `use` or a check. */
export function stepOptions(kind: string, hasTask: boolean): Type {
  if (hasTask) return TASK_OPTIONS;
  return types.record(kind === "gate" ? {} : kind === "action" ? WORKER : PLACEMENT);
}

export const RULE_OPTIONS = types.record({
  priority: types.optional(types.number),
  tags: types.optional(strings),
  repeats: types.optional(types.number),
  worktree: types.optional(types.string),
});

export type AttributeName = keyof typeof ATTRIBUTES;

/** No param and no adapter argument may take such a name. */
export function isReserved(name: string): boolean {
  const attribute = own<AttributeSpec>(ATTRIBUTES, name);
  return attribute !== undefined && !attribute.unreserved;
}

export interface BlockSpec {
  readonly doc: string;
  /** The kinds of member that nest in it. */
  readonly holds: readonly string[];
  readonly attributes: readonly AttributeName[];
  /** What may follow its colon. Names that are not attributes then go to that target. */
  readonly target?: "adapter" | "workflow" | "profile" | "policy";
  readonly loops?: true;
  readonly mayBeMandatory?: true;
}

const STEP = ["needs", "from", "when", "on_failure", "options"] as const;
export const COMMAND_ATTRIBUTES = ["run", "inputs", "outputs", "version", "expect", "dir", "env"] as const;
const CHECK = ["from", "when", "severity", "timeout", "covers", ...COMMAND_ATTRIBUTES, "options"] as const;

const rule = (doc: string): BlockSpec => ({
  doc,
  holds: [],
  attributes: ["write", "delete", "read", "exec", "sql", "tool", "message", "options"],
  loops: true,
});

/** Which kinds nest where, and which attributes they take. */
export const BLOCKS = {
  workflow: {
    doc: "A graph of steps.",
    holds: ["param", "use", "phase", "checklist", "gate", "action", "policy", "profile"],
    attributes: ["agent", "max_steps", "options"],
  },
  use: {
    doc: "Inserts another workflow's steps, sets its params, and may add checks and published files.",
    holds: ["phase", "checklist", "gate", "use"],
    attributes: [...STEP, "retry_from"],
    target: "workflow",
    loops: true,
  },
  phase: {
    doc: "A step: an optional task, then checks in the order written.",
    holds: ["check", "policy"],
    attributes: [...STEP, "retry_from", "task", "writes", "attempts"],
    loops: true,
    mayBeMandatory: true,
  },
  check: {
    doc: "One verdict, from an adapter or a command.",
    holds: [],
    attributes: CHECK,
    target: "adapter",
    loops: true,
  },
  checklist: {
    doc: "A phase made of items.",
    holds: ["item"],
    attributes: [...STEP, "retry_from"],
    loops: true,
    mayBeMandatory: true,
  },
  item: {
    doc: "A check, or a statement that a person ticks.",
    holds: [],
    attributes: [...CHECK, "confirm", "approval"],
    target: "adapter",
    loops: true,
  },
  gate: {
    doc: "A step that is open while all before it holds for today's files.",
    holds: [],
    attributes: [...STEP, "approval", "publish"],
    loops: true,
  },
  action: {
    doc: "A side effect, by adapter or command.",
    holds: [],
    attributes: [
      ...STEP,
      ...(["risk", "impact", "irreversible", "assessment", "preview", "timeout", "approval"] as const),
      ...(["run", "inputs", "expect", "dir", "env"] as const),
    ],
    target: "adapter",
    loops: true,
  },
  policy: {
    doc: "Rules for the file, workflow or phase that it stands in. After a colon, those of `std.safe` too.",
    holds: EFFECTS,
    attributes: ["rules", "options"],
    target: "policy",
  },
  allow: rule("Permits what it matches."),
  warn: rule("Permits what it matches, with a warning."),
  ask: rule("Has a person decide on what it matches."),
  deny: rule("Refuses what it matches."),
  guide: rule("Advice for an agent."),
  profile: {
    doc: "A named variant of a profile that sets params.",
    holds: [],
    attributes: [],
    target: "profile",
  },
  adapter: {
    doc: "A check adapter of your own: a command that reads its params and prints its verdict as JSON.",
    holds: ["param"],
    attributes: ["run", "version", "inputs", "outputs", "timeout"],
  },
} as const satisfies Record<string, BlockSpec>;

export type BlockKind = keyof typeof BLOCKS;

export const FILE: BlockSpec = {
  doc: "A file.",
  holds: ["import", "workflow", "policy", "profile", "adapter"],
  attributes: [],
};
