import { posix } from "node:path";
import { parse, type Command } from "unbash";
import type { Operation } from "../guard/rails.js";

export interface FileUse {
  readonly operation: Operation;
  readonly path: string;
}

/** Codex takes padding around a marker, so a context line that quotes one counts too. */
const MARKER = /^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to): (.*)/gm;
const PATCH_PROGRAM = /(?:^|\/)apply_?patch$/;
const SHELL_PROGRAM = /(?:^|\/)(?:ba|da|z)?sh$/;

/** The files of a patch in the `*** Begin Patch` format. A move deletes its source. */
export function filesOfPatch(patch: string): FileUse[] {
  const markers = [...patch.matchAll(MARKER)];
  return markers.map(([, verb, path = ""], index) => ({
    operation: verb === "Delete File" || markers[index + 1]?.[1] === "Move to" ? "delete" : "write",
    path: path.trim(),
  }));
}

/** The files that `apply_patch` changes when a shell command runs it, from the command's own folder. */
export function filesPatchedBy(script: string, start = "."): FileUse[] {
  if (!/apply_?patch/.test(script)) return [];
  const files: FileUse[] = [];
  let folder = start;
  let piped: string[] = [];
  for (const command of commandsIn(parse(script))) {
    const [program, texts] = [command.name?.value ?? "", textsOf(command)];
    if (program === "cd") folder = within(folder, texts.at(-1) ?? "~");
    else if (SHELL_PROGRAM.test(program))
      files.push(...texts.flatMap((text) => filesPatchedBy(text, folder)));
    else if (PATCH_PROGRAM.test(program)) files.push(...patchedIn(folder, texts.length > 0 ? texts : piped));
    piped = texts;
  }
  return files;
}

function patchedIn(folder: string, texts: readonly string[]): FileUse[] {
  const files = texts.flatMap(filesOfPatch);
  if (files.length === 0 || /[$`]|^[~-]/.test(folder))
    throw new Error("The files that `apply_patch` would change are not written out in the command.");
  return files.map((file) => ({ ...file, path: within(folder, file.path) }));
}

function within(folder: string, path: string): string {
  return folder === "." || posix.isAbsolute(path) ? path : `${folder}/${path}`;
}

function textsOf({ suffix }: Command): string[] {
  return suffix.flatMap((part) => {
    if (part.type === "Word") return part.value;
    if (part.type === "HereString") return part.target?.value ?? [];
    return part.type === "HereDoc" ? part.body.text : [];
  });
}

/** In the order written. */
function commandsIn(node: unknown): Command[] {
  if (typeof node !== "object" || node === null) return [];
  return "type" in node && node.type === "Command"
    ? [node as Command]
    : Object.values(node).flatMap(commandsIn);
}
