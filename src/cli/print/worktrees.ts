import type { OpenedWorktree, WorktreeRemoval, WorktreeStatus } from "../../api/worktree.js";
import { quoteWord } from "../../runtime/process/command.js";
import { firstOf, oneLine, type Style } from "./output.js";
import { INDENT, statusLine } from "./results.js";

const SHOWN_PATHS = 10;

export function formatOpened(tree: OpenedWorktree, style: Style): string {
  const { name, path, branch, created, carried, copied, notCarried, warnings } = tree;
  const note = (label: "note" | "warning", title: string, paths: readonly string[]): string[] =>
    paths.length === 0 ? [] : [statusLine(label, title, undefined, style), ...pathLines(paths, INDENT)];
  return [
    `${created ? "Made" : "In"} the work tree ${style.bold(name)}: ${oneLine(path)}, on ${branch}.`,
    ...note("note", "These differ from the commit, and are copied as they are now:", carried),
    ...note("note", "These are copied from the main tree:", copied),
    ...note("warning", "These uncommitted changes are NOT in the work tree:", notCarried),
    ...warnings.map((warning) => statusLine("warning", warning, undefined, style)),
    "",
  ].join("\n");
}

export function formatWorktrees(trees: readonly WorktreeStatus[], style: Style): string {
  const format = ({ name, path, present, runs, unmerged }: WorktreeStatus): string => {
    const states = runs.map(({ workflow, status, unknownOutcomes: [unknown] }) =>
      unknown === undefined ? `${workflow}: ${status}` : `${workflow}: the outcome of ${unknown} is unknown`,
    );
    const lines = [
      ...(states.length > 0 ? states : [present ? "nothing has run" : "its files are missing"]),
      ...(unmerged.length > 0 ? unmerged.map(({ message }) => message) : ["no unmerged work"]),
    ];
    return [`${style.bold(name)}  ${oneLine(path)}`, ...lines.map((line) => `  ${oneLine(line)}`)].join("\n");
  };
  return trees.map(format).join("\n\n");
}

export function formatRemoval({
  name,
  path,
  branch,
  removed,
  obstacles,
  kept,
  branchKept,
}: WorktreeRemoval): string {
  if (removed) {
    return [
      `Removed the work tree ${name}${branchKept ? `. Its branch ${branch} stays` : " and its branch"}.`,
      ...(kept === undefined
        ? []
        : [`Its runs and releases are kept: trellis -C ${oneLine(quoteWord(kept))} trace list`]),
    ].join("\n");
  }
  const isAboutRuns = obstacles.every(({ kind }) => ["run", "outcome", "locked"].includes(kind));
  return [
    `The work tree ${name} stays, in ${oneLine(path)}:`,
    ...obstacles.flatMap(({ message, paths }) => [`  ${oneLine(message)}`, ...pathLines(paths, "    ")]),
    ...(isAboutRuns
      ? []
      : ["Merge what you want to keep, and delete the rest yourself. Then remove it again."]),
  ].join("\n");
}

function pathLines(paths: readonly string[], indent: string): string[] {
  return firstOf(paths, SHOWN_PATHS).map((path) => indent + oneLine(path || "."));
}
