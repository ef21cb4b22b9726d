import { join, resolve } from "node:path";
import type { Selection } from "../compiler/compile.js";
import type { AdapterSignature } from "../plan/adapter.js";
import type { Digest } from "../plan/journal.js";
import { digestOf } from "../runtime/files/digest.js";
import { matchGlob } from "../runtime/files/globs.js";
import { isSystemError } from "../runtime/problem.js";
import { createStateFolder, PATHS, readSealed, writeSealed } from "../runtime/store/layout.js";
import type { Compiled } from "./compile.js";
import { buildId, stdlibNames, stdlibText } from "./installation.js";
import { readUserFile, type Entry } from "./project.js";
import { secretParams } from "./workflow.js";

type Reusable = Pick<Compiled, "plan" | "warnings" | "secrets" | "ruleFiles">;

interface Stored extends Omit<Reusable, "secrets"> {
  readonly sources: readonly (readonly [path: string, digest: Digest])[];
  readonly ruleMatches: readonly (readonly [glob: string, paths: readonly string[]])[];
}

/** Keeps one selection's plan for as long as all that it was compiled from has the same content. */
export class PlanCache {
  private readonly file: string;

  constructor(
    private readonly entry: Entry,
    adapters: readonly AdapterSignature[],
    private readonly selection: Selection,
  ) {
    const { workflow, profile, params } = selection;
    const key = digestOf([
      buildId,
      stdlibNames().map(stdlibText),
      adapters,
      entry.name,
      workflow,
      profile,
      params,
    ]);
    this.file = join(entry.root, PATHS.compiled(key));
  }

  find(): Reusable | undefined {
    const stored = readSealed<Stored>(this.file);
    const holds = stored?.sources.every(([path, digest]) => {
      const read = readUserFile(resolve(this.entry.root, path));
      return "text" in read && digestOf(read.text) === digest;
    });
    const matchesAsBefore = ([glob, paths]: Stored["ruleMatches"][number]): boolean =>
      digestOf(matchGlob(this.entry.root, glob)) === digestOf(paths);
    return holds && stored?.ruleMatches.every(matchesAsBefore) ? { ...stored, secrets: {} } : undefined;
  }

  keep({ plan, warnings, secrets, sources, ruleFiles, ruleMatches }: Compiled): void {
    // Not even the digest of a secret is stored.
    if (Object.keys({ ...secrets, ...secretParams(plan, this.selection.params) }).length > 0) return;
    const stored: Stored = {
      plan,
      warnings,
      ruleFiles,
      ruleMatches: [...ruleMatches],
      sources: [...sources].map(([path, text]) => [path, digestOf(text)]),
    };
    try {
      createStateFolder(this.entry.root);
      writeSealed(this.file, stored);
    } catch (error) {
      // No lock is held yet, so another command may be writing it too.
      if (!isSystemError(error)) throw error;
    }
  }
}
