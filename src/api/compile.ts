import { dirname, relative, resolve } from "node:path";
import type { CompilerHost } from "../compiler/check/program.js";
import {
  compile,
  compilePolicies,
  inspectSource,
  type Inspection,
  type Selection,
} from "../compiler/compile.js";
import { diagnosticData, type DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import { SourceFile } from "../compiler/source.js";
import type { AdapterSignature } from "../plan/adapter.js";
import type { Plan } from "../plan/plan.js";
import { matchGlob, mayOverlap } from "../runtime/files/globs.js";
import { statOf } from "../runtime/files/walk.js";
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

/** The texts that an editor holds, by absolute path. They take the place of the files. */
export type Unsaved = ReadonlyMap<string, string>;

interface Opened extends Pick<Compiled, "sources" | "ruleMatches"> {
  readonly source: SourceFile;
  readonly host: CompilerHost;
  /** The files that could not be read. */
  readonly missed: ReadonlySet<string>;
}

export interface InspectedProject extends Opened, Inspection {}

/** With `text`, the entry need not be on the disk yet. */
export function checkProject(
  entry: Entry,
  adapters: readonly AdapterSignature[],
  text?: string,
): DiagnosticData[] {
  const unsaved = new Map(text === undefined ? [] : [[resolve(entry.root, entry.name), text]]);
  return inspectProject(entry, adapters, unsaved).diagnostics.map(diagnosticData);
}

/** `witnesses` keeps a file for each glob that matched, so that the next call need not walk folders. */
export function inspectProject(
  entry: Entry,
  adapters: readonly AdapterSignature[],
  unsaved: Unsaved = new Map(),
  witnesses = new Map<string, string>(),
): InspectedProject {
  const opened = open(entry, adapters, unsaved);
  const earlier = new Map(witnesses);
  witnesses.clear();
  const matches = (pattern: string, written: readonly string[]): boolean => {
    const witness = firstMatch(entry.root, pattern, earlier.get(pattern));
    if (witness !== undefined) witnesses.set(pattern, witness);
    return witness !== undefined || written.some((output) => mayOverlap(output, pattern));
  };
  return { ...opened, ...inspectSource(opened.source, opened.host, matches) };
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
  unsaved: Unsaved = new Map(),
): Opened {
  const sources = new Map<string, string>();
  const missed = new Set<string>();
  const ruleMatches = new Map<string, readonly string[]>();
  const host: CompilerHost = {
    resolve: (written, importer) => relative(root, resolve(root, dirname(importer), written)),
    read(path) {
      const read = readCurrent(resolve(root, path), unsaved);
      if ("text" in read) sources.set(path, read.text);
      else missed.add(path);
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
  const read = host.read(name);
  if ("problem" in read)
    throw new TrellisError("invalid", `Cannot read ${resolve(root, name)}: ${read.problem}.`);
  return { source: new SourceFile(name, read.text), host, sources, missed, ruleMatches };
}

export function readCurrent(path: string, unsaved: Unsaved): ReturnType<typeof readUserFile> {
  const text = unsaved.get(path);
  return text === undefined ? readUserFile(path) : { text };
}

function firstMatch(root: string, pattern: string, likely: string | undefined): string | undefined {
  try {
    return likely !== undefined && statOf(resolve(root, likely))?.isFile()
      ? likely
      : matchGlob(root, pattern)[0];
  } catch (error) {
    // A folder that cannot be read is the run's to report.
    if (isSystemError(error)) return ".";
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
