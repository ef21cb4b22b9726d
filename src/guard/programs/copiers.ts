/** Programs that take sources and a destination. */
import { baseName, child } from "../paths.js";
import type { Shell } from "../shell/shell.js";
import { SOME, UNKNOWN } from "../text.js";
import { has, valuesOf, type Invocation } from "./invocation.js";
import type { Behaviours } from "./process.js";
import { makeFolders } from "./writers.js";

export const COPIERS: Behaviours = {
  cp: copy,
  mv: move,
  install: (command, shell) =>
    has(command, "--directory") ? makeFolders(command.operands, shell) : copy(command, shell),
  ln: (command, shell) => {
    const operands =
      command.operands.length === 1 && !has(command, "--target-directory")
        ? [...command.operands, "."]
        : command.operands;
    for (const [source, target] of pairsOf({ ...command, operands }, shell)) {
      shell.touch("write", target, { follow: false });
      const text = has(command, "--symbolic") && !has(command, "--relative") ? source : shell.pathOf(source);
      if (!shell.isRemote) shell.log.disk.addLink(shell.realPathOf(target, { follow: false }), text);
    }
  },
  scp: (command, shell) => transfer(command, command.operands, shell),
  rsync: (command, shell) => {
    if (has(command, "--dry-run", "--list-only")) return;
    const sources = command.operands.slice(0, -1);
    const [target = ""] = command.operands.slice(-1);
    // A source that ends in a slash stands for its content, and a folder always lands inside the destination.
    const isTree =
      has(command, "--recursive") &&
      sources.some((each) => each.endsWith("/") || shell.kindOf(each) === "folder");
    const operands = [
      ...sources.map((each) => each.replace(/\/$/, "/.")),
      isTree ? child(target, "") : target,
    ];
    transfer(command, operands, shell);
    if (has(command, "--remove-source-files"))
      shell.touch(
        "delete",
        sources.filter((each) => !isOnHost(each)),
        { extent: "all" },
      );
    if (!isOnHost(target) && command.options.some(({ name }) => name.startsWith("--del")))
      for (const [, folder] of pairsOf({ ...command, operands }, shell))
        shell.touch("delete", folder, { extent: "all" });
  },
};

export function move(command: Invocation, shell: Shell): void {
  for (const [source, target] of pairsOf(command, shell)) {
    const from = shell.realPathOf(source, { follow: false });
    shell.touch("write", target, { follow: false, extent: "all", from });
    shell.touch("delete", source, { extent: "all" });
    if (shell.log.disk.kindOf(from) === "folder") shell.log.disk.addFolder(shell.realPathOf(target));
  }
}

function copy(command: Invocation, shell: Shell): void {
  for (const [source, target] of pairsOf(command, shell)) {
    shell.touch("read", source);
    shell.touch(
      "write",
      target,
      has(command, "--recursive") ? { extent: "all", from: shell.realPathOf(source) } : {},
    );
  }
}

function isOnHost(word: string): boolean {
  return /^[^/]+:/.test(word);
}

function transfer(command: Invocation, operands: readonly string[], shell: Shell): void {
  if (isOnHost(operands.at(-1) ?? ""))
    return shell.touch(
      "read",
      operands.filter((each) => !isOnHost(each)),
    );
  copy({ ...command, operands: operands.map((each) => each.replace(/^[^/]+:/, `${UNKNOWN}/`)) }, shell);
}

/** Each source, with the path that it gets. */
function pairsOf(command: Invocation, shell: Shell): [source: string, target: string][] {
  const [folder] = valuesOf(command, "--target-directory");
  const sources = folder === undefined ? command.operands.slice(0, -1) : command.operands;
  const target = folder ?? command.operands.at(-1) ?? "";
  // `mv $FILES` may be any number of words.
  if (sources.length === 0) return target.startsWith(UNKNOWN) ? [[target, target]] : [];
  const isFolder = (): boolean =>
    /(?:^|\/)\.{0,2}$/.test(target) ||
    shell.kindOf(target, { follow: !has(command, "--no-dereference") }) === "folder";
  const isInto =
    folder !== undefined || sources.length > 1 || (!has(command, "--no-target-directory") && isFolder());
  const nameOf = (source: string): string =>
    (has(command, "--parents") ? source : baseName(source)).replace(SOME, UNKNOWN);
  return sources.map((source) => [source, isInto ? child(target, nameOf(source)) : target]);
}
