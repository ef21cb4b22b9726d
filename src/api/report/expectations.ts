import type { Adapter } from "../../plan/adapter.js";
import { statedExpectations } from "../../plan/expectations.js";
import type { Work } from "../../plan/plan.js";
import { isAmong, isExclusion } from "../../runtime/files/globs.js";
import type { RunFiles } from "./run-files.js";

/** Tells which files say what is right, also those of a check that did not run, and those that are gone. */
export class Expectations {
  private readonly paths: ReadonlySet<string>;
  private readonly globs: readonly (readonly string[])[];

  constructor(
    private readonly adapters: readonly Adapter[],
    { run: { state } }: RunFiles,
  ) {
    this.paths = new Set(
      [...state.checks.values()].flatMap(({ basis, requirements = [] }) => [
        ...(basis?.expectations ?? []),
        ...requirements.map(({ file }) => file),
      ]),
    );
    this.globs = [...state.index.checks.values()].map(({ check }) =>
      statedExpectations(check.work, adapters),
    );
  }

  of(files: RunFiles): Expectations {
    return new Expectations(this.adapters, files);
  }

  has(path: string): boolean {
    // One argument's exclusion says nothing of another's files, and to flag too much is the smaller harm.
    const isStated = (globs: readonly string[]): boolean =>
      isAmong(
        globs.filter((glob) => !isExclusion(glob)),
        path,
      );
    return path.endsWith(".trellis") || this.paths.has(path) || this.globs.some(isStated);
  }

  /** Whether it may run scenarios or benches. Of an adapter that is not at hand, nobody knows. */
  mayHaveCases(work: Work): boolean {
    if (work.kind !== "adapter" || work.declared) return false;
    const adapter = this.adapterOf(work.adapter);
    return !adapter || adapter.expectationsOf !== undefined;
  }

  private adapterOf(name: string): Adapter | undefined {
    return this.adapters.find(({ signature }) => signature.name === name);
  }
}
