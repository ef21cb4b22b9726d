import { dirname, join, relative, resolve } from "node:path";
import type { CompilerHost } from "../compiler/check/program.js";
import { checkSource, compile, type Selection } from "../compiler/compile.js";
import { diagnosticData, type DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import { SourceFile } from "../compiler/source.js";
import { matchGlob, mayOverlap } from "../runtime/files/globs.js";
import { isSystemError, TrellisError } from "../runtime/problem.js";
import { stdlibNames, stdlibText } from "./installation.js";
import { adaptersOf, findEntry, readUserFile, type ProjectOptions } from "./project.js";
import { CompileError, secretsOf, type Workflow } from "./workflow.js";

export interface LoadOptions extends ProjectOptions, Selection {}

export interface CheckReport {
  /** The folder that the diagnostics' paths start from. */
  readonly root: string;
  readonly diagnostics: readonly DiagnosticData[];
}

/** Checks every workflow of a project under every profile. It runs nothing. */
export function check(options: ProjectOptions = {}): CheckReport {
  const { root, source, host } = open(options);
  const matches = (pattern: string, written: readonly string[]): boolean =>
    written.some((output) => mayOverlap(output, pattern)) || matchesToday(root, pattern);
  return { root, diagnostics: checkSource(source, host, matches).map(diagnosticData) };
}

/** Compiles one workflow of a project. Throws a `CompileError` if the source has a mistake. */
export function load(options: LoadOptions = {}): Workflow {
  const { root, source, host } = open(options);
  const { plan, secrets, selectionProblem, diagnostics } = compile(source, host, options);
  if (selectionProblem !== undefined) throw new TrellisError("invalid", selectionProblem);
  if (!plan) throw new CompileError(diagnostics.map(diagnosticData));
  return {
    root,
    plan,
    warnings: diagnostics.map(diagnosticData),
    adapters: adaptersOf(options),
    secrets: secretsOf(plan, options.params ?? {}, secrets),
  };
}

function open(options: ProjectOptions): { root: string; source: SourceFile; host: CompilerHost } {
  const { root, name } = findEntry(options);
  const read = readUserFile(join(root, name));
  if ("problem" in read) throw new TrellisError("invalid", `Cannot read ${options.file ?? name}: ${read.problem}.`);
  const host: CompilerHost = {
    resolve: (written, importer) => relative(root, resolve(root, dirname(importer), written)),
    read: (path) => (path.includes("\0") ? { problem: "there is no such file" } : readUserFile(resolve(root, path))),
    stdlibNames,
    stdlibText,
    adapters: adaptersOf(options).map(({ signature }) => signature),
  };
  return { root, source: new SourceFile(name, read.text), host };
}

function matchesToday(root: string, pattern: string): boolean {
  try {
    return matchGlob(root, pattern).length > 0;
  } catch (error) {
    // A folder that cannot be read is the run's to report.
    if (isSystemError(error)) return true;
    throw error;
  }
}
