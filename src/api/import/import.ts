import { dirname, join, relative, resolve } from "node:path";
import { diagnosticData, type DiagnosticData } from "../../compiler/diagnostics/diagnostic.js";
import { LIMITS } from "../../compiler/limits.js";
import type { Problem } from "../../compiler/rule-files/datum.js";
import { statOf } from "../../runtime/files/walk.js";
import { TrellisError } from "../../runtime/problem.js";
import { PATHS } from "../../runtime/store/layout.js";
import { MAIN_FILE, startFolder } from "../project.js";
import { convert } from "./convert.js";
import { findSettings } from "./find.js";
import { checkNewFile, refuseToReplace, writeNewFile } from "./new-file.js";

export interface ImportOptions {
  readonly cwd?: string;
  /** Files and folders. The default is `cwd`. */
  readonly paths?: readonly string[];
  /** The file to write; `main.trellis` by default. With `-`, none is written. */
  readonly output?: string;
  /** Replace that file if it exists. */
  readonly force?: boolean;
}

/** How something was understood. */
export interface ImportNote {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

export interface Imported {
  /** The folder that all paths here start from. */
  readonly root: string;
  readonly sources: readonly string[];
  /** `null` if nothing was written. */
  readonly file: string | null;
  /** `null` after a mistake. */
  readonly text: string | null;
  /** Mistakes, or else warnings where a meaning has changed. */
  readonly diagnostics: readonly DiagnosticData[];
  readonly notes: readonly ImportNote[];
}

/** Turns `trellis.toml`, `trellis.yaml` and rule files into a `.trellis` file. After a mistake it writes nothing. */
export function importSettings({
  cwd,
  paths = [],
  output = MAIN_FILE,
  force = false,
}: ImportOptions = {}): Imported {
  const root = startFolder({ cwd });
  const found = findSettings(root, paths);
  const sources = [found.project ?? [], found.ruleFiles].flat().map(({ path }) => path);
  const target = resolve(root, output === "-" ? MAIN_FILE : output);
  const file = output === "-" ? null : relative(root, target);
  if (file !== null && (sources.includes(file) || statOf(target)?.isDirectory()))
    throw new TrellisError(
      "invalid",
      `Cannot write ${output}: it is a folder, or one of the files to import.`,
    );
  const { text, problems } = convert(found);
  const diagnostics = problems.flatMap(({ severity, ...problem }) =>
    severity === "note"
      ? []
      : diagnosticData({
          ...problem,
          severity,
          code: severity === "error" ? "bad-setting" : "changed-meaning",
        }),
  );
  if (text === undefined)
    return {
      root,
      sources,
      file: null,
      text: null,
      diagnostics: diagnostics.slice(0, LIMITS.errors),
      notes: [],
    };

  checkNewFile(target, text);
  const notes = [
    ...problems.filter(({ severity }) => severity === "note").map(noteOf),
    ...found.skipped.map((path) => ({
      file: path,
      line: 1,
      message: "This is neither YAML nor JSON, so it is not read.",
    })),
    ...found.hidden.map((path) => ({
      file: path,
      line: 1,
      message: "This is hidden, so it is not read. To import it too, name it after the other paths.",
    })),
  ];
  const treeRules = join(dirname(found.project?.path ?? "."), PATHS.worktreeRules);
  if (statOf(resolve(root, treeRules)) && !sources.includes(treeRules))
    notes.push({
      file: treeRules,
      line: 1,
      message:
        "This is not imported. Keep it: its rules hold in each work tree that `trellis run --worktree` makes.",
    });
  if (file !== null) {
    if (!force) refuseToReplace(target, "Replace it with --force, or name another file with -o.");
    writeNewFile(target, text, { replace: force });
    if (found.project && dirname(resolve(root, found.project.path)) !== dirname(target))
      notes.push({
        file,
        line: 1,
        message: `Its paths start at its own folder, so it belongs beside ${found.project.path}.`,
      });
  }
  return { root, sources, file, text, diagnostics, notes };
}

function noteOf({ span: { file, start }, message, help }: Problem): ImportNote {
  return { file: file.path, line: file.position(start).line, message: `${message}. ${help ?? ""}`.trim() };
}
