import { utimesSync } from "node:fs";
import { resolve } from "node:path";
import type { AdapterSignature } from "../../plan/adapter.js";
import type { CommandWork } from "../../plan/plan.js";
import type { Type } from "../../plan/type.js";
import { isList, mapValues, own, toText, toWords, type Value } from "../../plan/value.js";
import { expandGlobs, isExclusion, normalise } from "../files/globs.js";
import { absolute, statOf } from "../files/walk.js";
import { isSystemError, WorkProblem } from "../problem.js";
import type { Execution } from "./execute.js";
import type { Product, Workspace } from "./workspace.js";

/**
 * A file left by an earlier run proves nothing, so only what the command writes counts. Old outputs
 * are dated back, not deleted: `make` then builds them again, and a wrong glob loses no file.
 * Gives the function that collects the outputs afterwards.
 */
export function watchOutputs({ outputs }: CommandWork, { root, tree }: Workspace): () => Product {
  const present = (globs: readonly string[]): string[] => expandGlobs(root, globs, { mayBeEmpty: true });
  const stampOf = (path: string): string => {
    const stats = statOf(absolute(root, path));
    return `${stats?.ino} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
  };
  const old = Object.values(outputs).flatMap((globs) => present(toWords(globs)));
  for (const path of old) dateBack(absolute(root, path));
  const stamps = new Map(old.map((path) => [path, stampOf(path)]));
  const isNew = (path: string): boolean =>
    stamps.get(path) !== stampOf(path) && statOf(absolute(root, path))?.mtimeMs !== BACKDATED_MS;

  return () => {
    const written = new Set<string>();
    const named = mapValues(outputs, (declared): Value => {
      const globs = toWords(declared);
      const files = globs
        .filter((glob) => !isExclusion(glob))
        .flatMap((glob) => {
          const matched = present([glob, ...globs.filter(isExclusion)]);
          const fresh = matched.filter(isNew);
          if (fresh.length > 0) return fresh;
          const leftOver =
            matched.length > 0 ? "; what is there is from before, so have the command remove it first" : "";
          throw new WorkProblem("fail", `it exited with code 0, but did not write \`${glob}\`${leftOver}`);
        });
      for (const path of files) written.add(path);
      if (typeof declared !== "string") return [...new Set(files)];
      if (statOf(absolute(root, declared))?.isDirectory()) return normalise(declared);
      if (files.length > 1)
        throw new WorkProblem(
          "fail",
          `\`${declared}\` matches ${files.length} files; put it in [ ] to name several`,
        );
      return files[0] ?? null;
    });
    return { outputs: { ...named, outputs: [...written] }, files: tree.manifest(written) };
  };
}

/** An odd moment of 1980, which every file system and archive can hold and no tool sets. */
const BACKDATED_MS = Date.UTC(1980, 0, 3, 5, 7, 10);

function dateBack(file: string): void {
  try {
    utimesSync(file, BACKDATED_MS / 1000, BACKDATED_MS / 1000);
  } catch (error) {
    // Another user's file keeps its date; its stamp still tells whether it was written.
    if (!isSystemError(error)) throw error;
  }
}

/** Checks an adapter's outputs against its signature, and moves their files into the cache. */
export function collectAdapterOutputs(
  { outputs, workDir }: Execution,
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
