import { utimesSync, type Stats } from "node:fs";
import { resolve } from "node:path";
import type { AdapterSignature } from "../../plan/adapter.js";
import type { CommandWork } from "../../plan/plan.js";
import type { Type } from "../../plan/type.js";
import { isList, mapValues, own, toText, toWords, type Value } from "../../plan/value.js";
import { expandGlobs, isExclusion, normalise } from "../files/globs.js";
import { absolute, stampOf, statOf } from "../files/walk.js";
import { isSystemError, WorkProblem } from "../problem.js";
import type { Execution } from "./execute.js";
import type { Product, Workspace } from "./workspace.js";

/** An odd moment of 1980, which every file system and archive can hold and no tool sets. */
const BACKDATED = new Date(Date.UTC(1980, 0, 3, 5, 7, 10));

/**
 * A file left by an earlier run proves nothing, so only what the command writes counts. Old outputs
 * are dated back, not deleted: `make` then builds them again, and a wrong glob loses no file.
 */
export class OutputWatch {
  private readonly old = new Map<string, { readonly stats: Stats; readonly stamp: string }>();
  private readonly untouched = new Set<string>();

  constructor(
    private readonly outputs: CommandWork["outputs"],
    private readonly workspace: Workspace,
  ) {
    for (const path of new Set(Object.values(outputs).flatMap((globs) => this.present(toWords(globs))))) {
      const stats = this.stat(path);
      this.setDates(path, BACKDATED, BACKDATED);
      if (stats) this.old.set(path, { stats, stamp: stampOf(this.stat(path)) });
    }
  }

  /** Sees which files the command left alone, and gives them their dates back. */
  end(): void {
    for (const [path, { stats, stamp }] of this.old) {
      const now = this.stat(path);
      if (stampOf(now) !== stamp && now?.mtimeMs !== BACKDATED.getTime()) continue;
      this.untouched.add(path);
      this.setDates(path, stats.atime, stats.mtime);
    }
  }

  product(): Product {
    const written = new Set<string>();
    const leftOver = new Map<string, string>();
    const named = mapValues(this.outputs, (declared, name): Value => {
      const globs = toWords(declared);
      const files = globs
        .filter((glob) => !isExclusion(glob))
        .flatMap((glob) => this.writtenFor(glob, globs.filter(isExclusion)));
      for (const path of files) written.add(path);
      const old = this.present(globs).find((path) => this.untouched.has(path));
      if (old !== undefined) leftOver.set(name, old).set("outputs", old);
      if (typeof declared !== "string") return [...new Set(files)];
      if (this.stat(declared)?.isDirectory()) return normalise(declared);
      if (files.length === 1) return files[0] ?? null;
      throw new WorkProblem(
        "fail",
        `\`${declared}\` matches ${files.length} files; put it in [ ] to name several`,
      );
    });
    return {
      outputs: { ...named, outputs: [...written] },
      files: this.workspace.tree.manifest(written),
      leftOver: leftOver.size > 0 ? Object.fromEntries(leftOver) : undefined,
    };
  }

  private writtenFor(glob: string, exclusions: readonly string[]): string[] {
    const matched = this.present([glob, ...exclusions]);
    const fresh = matched.filter((path) => !this.untouched.has(path));
    if (fresh.length > 0) return fresh;
    const advice =
      matched.length > 0 ? "; what is there is from before, so have the command remove it first" : "";
    throw new WorkProblem("fail", `it exited with code 0, but did not write \`${glob}\`${advice}`);
  }

  private present(globs: readonly string[]): string[] {
    return expandGlobs(this.workspace.root, globs, { mayBeEmpty: true });
  }

  private stat(path: string): Stats | undefined {
    return statOf(absolute(this.workspace.root, path));
  }

  private setDates(path: string, accessed: Date, modified: Date): void {
    try {
      utimesSync(absolute(this.workspace.root, path), accessed, modified);
    } catch (error) {
      // Another user's file keeps its date; its stamp still tells whether it was written.
      if (!isSystemError(error)) throw error;
    }
  }
}

/** Checks an adapter's outputs against its signature, and moves their files into the cache. */
export function collectAdapterOutputs(
  { result: { outputs }, workDir }: Execution,
  signature: AdapterSignature,
  workspace: Workspace,
): Product {
  const stored: string[] = [];
  const keep = (value: Value, type: Type): Value => {
    if (value === null) return null;
    if (type.kind === "optional") return keep(value, type.of);
    if (type.kind === "list" && isList(value)) return value.map((element) => keep(element, type.of));
    if (type.kind !== "file") return value;
    const file = [workspace.root, workDir]
      .map((base) => resolve(base, toText(value)))
      .find((path) => path.startsWith(`${workDir}/`));
    const digest = file === undefined ? null : workspace.tree.digest(file);
    if (file === undefined || digest === null)
      throw new WorkProblem("error", `${signature.name} did not write ${toText(value)}`);
    const path = workspace.cache.storeOutput(file, digest);
    stored.push(path);
    return path;
  };
  const kept = mapValues(signature.outputs, ({ type }, name) => {
    const value = own(outputs, name);
    if (value === undefined) throw new WorkProblem("error", `${signature.name} gave no \`${name}\``);
    return keep(value, type);
  });
  return { outputs: kept, files: workspace.tree.manifest(stored) };
}
