import { dirname, relative, resolve } from "node:path";
import type { CompilerHost } from "../compiler/check/program.js";
import { checkSource, compile, compilePolicies, type Selection } from "../compiler/compile.js";
import { diagnosticData, type DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import { SourceFile } from "../compiler/source.js";
import type { AdapterSignature } from "../plan/adapter.js";
import type { Plan } from "../plan/plan.js";
import { matchGlob, mayOverlap } from "../runtime/files/globs.js";
import { isSystemError, TrellisError } from "../runtime/problem.js";
import { stdlibNames, stdlibText } from "./installation.js";
import { readUserFile, type Entry } from "./project.js";
import { CompileError } from "./workflow.js";

export interface Compiled {
  readonly plan: Plan;
  readonly warnings: readonly DiagnosticData[];
  /** Secrets whose values stand in the source. */
  readonly secrets: Readonly<Record<string, string>>;
  /** The text of each of the project's files that went into it. */
  readonly sources: ReadonlyMap<string, string>;
  /** Globs of the rule files that policies load, from the project's root. */
  readonly ruleFiles: string[];
  /** What each of them matched. */
  readonly ruleMatches: ReadonlyMap<string, readonly string[]>;
}

/** With `text`, the entry need not be on the disk yet. */
export function checkProject(
  entry: Entry,
  adapters: readonly AdapterSignature[],
  text?: string,
): DiagnosticData[] {
  const { source, host } = open(entry, adapters, text);
  const matches = (pattern: string, written: readonly string[]): boolean =>
    matchesToday(entry.root, pattern) || written.some((output) => mayOverlap(output, pattern));
  return checkSource(source, host, matches).map(diagnosticData);
}

export function compileProject(
  entry: Entry,
  adapters: readonly AdapterSignature[],
  selection: Selection,
): Compiled {
  const { source, host, sources, ruleMatches } = open(entry, adapters);
  const { plan, secrets, selectionProblem, diagnostics } = compile(source, host, selection);
  if (selectionProblem !== undefined) throw new TrellisError("invalid", selectionProblem);
  if (!plan) throw new CompileError(diagnostics.map(diagnosticData));
  return {
    plan,
    warnings: diagnostics.map(diagnosticData),
    secrets,
    sources,
    ruleFiles: [...ruleMatches.keys()],
    ruleMatches,
  };
}

function open(
  { root, name }: Entry,
  adapters: readonly AdapterSignature[],
  text?: string,
): { source: SourceFile; host: CompilerHost } & Pick<Compiled, "sources" | "ruleMatches"> {
  const sources = new Map<string, string>();
  const ruleMatches = new Map<string, readonly string[]>();
  const host: CompilerHost = {
    resolve: (written, importer) => relative(root, resolve(root, dirname(importer), written)),
    read(path) {
      const read = readUserFile(resolve(root, path));
      if ("text" in read) sources.set(path, read.text);
      return read;
    },
    match(written, importer) {
      const glob = host.resolve(written, importer) || ".";
      const paths = ruleMatches.get(glob) ?? matchGlob(root, glob);
      ruleMatches.set(glob, paths);
      return paths;
    },
    stdlibNames,
    stdlibText,
    adapters,
  };
  const read = text === undefined ? host.read(name) : { text };
  if ("problem" in read)
    throw new TrellisError("invalid", `Cannot read ${resolve(root, name)}: ${read.problem}.`);
  return { source: new SourceFile(name, read.text), host, sources, ruleMatches };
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

/** The policies that hold with no run. */
export function compileStandingPolicies(
  entry: Entry,
  adapters: readonly AdapterSignature[],
): Pick<Compiled, "sources"> & Pick<Plan, "policies"> {
  const { source, host, sources } = open(entry, adapters);
  const { policies, diagnostics } = compilePolicies(source, host);
  if (!policies) throw new CompileError(diagnostics.map(diagnosticData));
  return { policies, sources };
}
