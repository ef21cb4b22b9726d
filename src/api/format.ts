import { isUtf8 } from "node:buffer";
import { accessSync, chmodSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { diagnosticData, type DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import { format } from "../compiler/format/format.js";
import { SourceFile } from "../compiler/source.js";
import { statOf } from "../runtime/files/walk.js";
import { TrellisError } from "../runtime/problem.js";
import { writeAtomically } from "../runtime/store/layout.js";
import { nearestRoot, readUserFile, sourcesUnder, startFolder, type ProjectOptions } from "./project.js";

export interface FormatOptions extends Omit<ProjectOptions, "adapters"> {
  /** Files and folders. The default is `file`, or else the project's root, or else `cwd`. */
  readonly paths?: readonly string[];
  /** Writes nothing. */
  readonly check?: boolean;
}

export interface FormatReport {
  /** The folder that the paths here start from. */
  readonly root: string;
  /** A file that is `changed` under `check` would be. One that is `invalid` is left as it is. */
  readonly files: readonly { readonly file: string; readonly status: "unchanged" | "changed" | "invalid" }[];
  readonly diagnostics: readonly DiagnosticData[];
  /** Only from `formatBytes`. */
  readonly text?: string;
}

/** Formats a text that is in no file. */
export function formatBytes(bytes: Uint8Array, file = "<stdin>"): FormatReport {
  const before = new TextDecoder().decode(bytes);
  // The compiler passes over bytes that are not UTF-8 in a comment, but writing them again would lose them.
  const result = format(new SourceFile(file, before), { isLossy: !isUtf8(bytes) });
  if ("diagnostics" in result)
    return {
      root: ".",
      files: [{ file, status: "invalid" }],
      diagnostics: result.diagnostics.map(diagnosticData),
    };
  const status = result.text === before ? "unchanged" : "changed";
  return { root: ".", files: [{ file, status }], diagnostics: [], text: result.text };
}

/** Every file is read before any is written. */
export function formatFiles(options: FormatOptions = {}): FormatReport {
  const root = startFolder(options);
  const results = filesOf(options, root).map((path) => {
    const read = readUserFile(path);
    if ("problem" in read) throw new TrellisError("invalid", `Cannot read ${path}: ${read.problem}.`);
    return { path, ...formatBytes(readFileSync(path), relative(root, path)) };
  });
  for (const { path, files, text } of options.check ? [] : results)
    if (text !== undefined && files[0]?.status === "changed") rewrite(path, text);
  return {
    root,
    files: results.flatMap(({ files }) => files),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
  };
}

function filesOf({ paths = [], file }: FormatOptions, start: string): string[] {
  const named = [...paths, ...(file === undefined ? [] : [file])].map((path) => resolve(start, path));
  const files = (named.length > 0 ? named : [nearestRoot(start) ?? start]).flatMap((path) => {
    if (!statOf(path)?.isDirectory()) return path;
    const found = sourcesUnder(path);
    if (found.length === 0) throw new TrellisError("invalid", `There is no .trellis file in ${path}.`);
    return found.map((each) => join(path, each));
  });
  return [...new Set(files)];
}

/** A link stays a link, and a file that is read-only stays as it is. */
function rewrite(path: string, text: string): void {
  const file = realpathSync(path);
  accessSync(file, constants.W_OK);
  const { mode } = statSync(file);
  writeAtomically(file, text, mode);
  // A new file's mode is narrowed by the umask.
  chmodSync(file, mode);
}
