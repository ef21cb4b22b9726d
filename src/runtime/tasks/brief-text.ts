import { MATCHERS } from "../../plan/plan.js";
import { listItem, shortened } from "../../plan/wording.js";
import type { BriefData, BriefTask } from "./brief.js";
import { formatMemory } from "./memory.js";
import type { NamedRule } from "./relevance.js";

/** Claude Code takes 10,000 characters of context, so each section has its share. */
const ROOM = { task: 2200, files: 1000, failure: 2200, rules: 1400, guides: 900, memory: 1600 };
const REMEMBERED_ITEMS = [12, 6, 3, 1];

const VERBS = {
  write: "write",
  delete: "delete",
  read: "read",
  exec: "run",
  sql: "run the SQL",
  tool: "use the tool",
};
const EFFECTS = {
  deny: "Never",
  ask: "Ask before you",
  warn: "Take care if you",
  allow: "You may",
  guide: "",
};

export function formatBrief(brief: BriefData, isStarted: boolean): string {
  const { status, task, rules, guides, advice } = brief;
  const mayWork = status !== "waiting" && status !== "failed";
  const parts = [
    section("Files that you may write", mayWork ? filesOf(brief) : [], ROOM.files),
    section("The last failure", advice, ROOM.failure),
    section("Rules", mayWork ? rules.map(describeRule) : [], ROOM.rules),
    section("Guides", mayWork ? guides.map(({ id, message }) => `${message} (${id})`) : [], ROOM.guides),
    memoryOf(brief),
    task && status === "task" ? `## When you have finished\n${closing(isStarted)}` : "",
  ].filter((part) => part !== "");
  return status === "none" && parts.length === 0 ? "" : [opening(brief), ...parts].join("\n\n");
}

/** The items that have no room are counted, since half a rule would mislead. */
function section(heading: string, items: readonly string[], room: number): string {
  if (items.length === 0) return "";
  const lines: string[] = [];
  for (const item of items) {
    const line = shortened(listItem(item), room / Math.min(items.length, 3) - 1);
    if ([...lines, line].join("\n").length > room) break;
    lines.push(line);
  }
  const left = items.length - lines.length;
  return [`## ${heading}`, ...lines, ...(left > 0 ? [`- And ${left} more.`] : [])].join("\n");
}

function opening({ status, workflow = "", task, handedOver, waitsFor }: BriefData): string {
  if (status === "none")
    return "# Trellis guards this project\nNo task is open. If you are asked to follow a workflow, `trellis next` starts it.";
  if (status === "passed") return `# ${workflow} has passed\nNothing is left to do.`;
  if (status === "stale")
    return `# ${workflow} passed, but not for today's files\nDo not report them as passed. A person starts a new run with \`trellis run\`.`;
  if (status === "failed")
    return `# ${workflow} has failed\nTell the person what failed. A workflow with tasks is theirs to start again, with \`trellis resume\` or \`trellis run\`, or to give up, with \`trellis cancel\`.`;
  if (handedOver !== undefined) return `# ${workflow} waits for a person\n${handedOver}`;
  if (task) return `# Task ${task.id} of ${workflow} (${budgetOf(task)})\n${shortened(task.text, ROOM.task)}`;
  const ids = shortened(waitsFor.map(({ id }) => `\`${id}\``).join(", "), ROOM.files);
  return ids === ""
    ? `# ${workflow} is between two steps\nChange nothing. \`trellis next\` goes on.`
    : `# ${workflow} waits for a person\nThey must approve ${ids}. Change nothing meanwhile: stop, and tell them. Afterwards \`trellis next\` goes on.`;
}

function budgetOf({ attempt, attempts, maxSteps, stepsMade }: BriefTask): string {
  return `attempt ${attempt} of ${attempts}${maxSteps === undefined ? "" : `, ${stepsMade} of ${maxSteps} tool calls made`}`;
}

function filesOf({ task, allowed }: BriefData): string[] {
  const { writes, scenarios = [] } = task ?? {};
  if (writes?.length === 0) return ["None: this task only reads."];
  const lists = [...(writes ? [writes] : []), ...allowed].map(
    (globs, index) => `${index > 0 ? "and only within " : ""}${quoted(globs)}`,
  );
  const locked = scenarios.filter((glob) => !writes?.includes(glob) || /[*?{[]/.test(glob));
  return [
    ...(lists.length === 0 && task ? ["Any that no rule denies."] : lists),
    ...(locked.length > 0
      ? [`Not what says what is right: ${quoted(locked)}. Mend the code to fit it.`]
      : []),
  ];
}

function describeRule({ id, effect, match, message, repeats }: NamedRule): string {
  const deeds = MATCHERS.flatMap((matcher) =>
    match[matcher] ? `${VERBS[matcher]} ${describePatterns(match[matcher])}` : [],
  );
  const often = repeats === undefined ? "" : ` more than ${repeats} times`;
  return `${id}: ${EFFECTS[effect]} ${deeds.join(", or ")}${often}.${message ? ` ${message}` : ""}`;
}

/** An exception stands in brackets, so that what follows it does not read as one too. */
function describePatterns(patterns: readonly string[]): string {
  const described = patterns.map((pattern) =>
    pattern.startsWith("!") ? ` (but not \`${pattern.slice(1)}\`)` : `, ${describePattern(pattern)}`,
  );
  return described.join("").replace(/^,? /, "");
}

function describePattern(pattern: string): string {
  const [wanted, ...unwanted] = pattern.split(" !");
  return `\`${wanted}\`${unwanted.length > 0 ? ` (without ${unwanted.join(" or ")})` : ""}`;
}

function memoryOf({ memory }: BriefData): string {
  if (!memory) return "";
  const versions = REMEMBERED_ITEMS.map((most) => formatMemory(memory, "###", most, ROOM.memory / 8));
  const text =
    versions.find(({ length }) => length <= ROOM.memory) ?? shortened(versions.at(-1) ?? "", ROOM.memory);
  return text && `## Memory (all of it is in .trellis/memory)\n${text}`;
}

function closing(isStarted: boolean): string {
  const ending = isStarted
    ? "Exit. Trellis then"
    : "Run `trellis done`, or first `trellis done --try`, which spends no attempt. Trellis";
  return `${ending} compares your changes with the files above and runs the checks. Keep what the next task must know with \`trellis note TEXT --why REASON\`.`;
}

function quoted(patterns: readonly string[]): string {
  return patterns.map((pattern) => `\`${pattern}\``).join(", ");
}
