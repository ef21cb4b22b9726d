import type { Adapter } from "../../plan/adapter.js";
import type { Expr } from "../../plan/expr.js";
import type { Work } from "../../plan/plan.js";
import { mapValues, type Value } from "../../plan/value.js";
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
    this.globs = [...state.index.checks.values()].map(({ check }) => this.statedBy(check.work));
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
    if (work.kind !== "adapter") return false;
    const adapter = this.adapterOf(work.adapter);
    return !adapter || adapter.expectationsOf !== undefined;
  }

  /** The globs as the workflow has them. */
  private statedBy(work: Work): readonly string[] {
    if (work.kind !== "adapter") return [];
    const adapter = this.adapterOf(work.adapter);
    const args = {
      ...mapValues(adapter?.signature.args ?? {}, (argument) => argument.default ?? null),
      ...mapValues(work.args, constantPart),
    };
    try {
      return adapter?.expectationsOf?.(args, []) ?? [];
    } catch {
      // An adapter may count on an argument that only a run knows.
      return [];
    }
  }

  private adapterOf(name: string): Adapter | undefined {
    return this.adapters.find(({ signature }) => signature.name === name);
  }
}

function constantPart(expr: Expr): Value {
  if (expr.op === "const") return expr.value;
  if (expr.op === "record") return mapValues(expr.fields, constantPart);
  return expr.op === "list" || expr.op === "files" ? expr.args.map(constantPart) : null;
}
