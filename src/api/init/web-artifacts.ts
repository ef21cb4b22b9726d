import { posix } from "node:path";
import { commandsOf, toolCalledBy } from "../../adapters/web/scripts.js";
import type { Tree } from "./tree.js";

const BUNDLER = /\b(?:vite|webpack|rollup|rolldown|esbuild|parcel|tsup|tsdown|astro)\b/;
const MAX_EXTENDS = 8;

/** The folder that a package's `build` script writes, from the project's root, where that can be told. */
export function artifactOf(
  folder: string,
  scripts: Readonly<Record<string, string>>,
  tree: Tree,
): string | undefined {
  const commands = commandsOf("build", scripts);
  const text = commands.flatMap(({ words }) => words).join(" ");
  if (/\bnext build/.test(text)) return posix.join(folder, ".next");
  if (/\breact-scripts\b/.test(text)) return posix.join(folder, "build");
  const args = commands
    .flatMap((command) => toolCalledBy(command, ["tsc"]) ?? [])
    .find((call) => !call.args.includes("--noEmit"))?.args;
  if (!args || BUNDLER.test(text)) return undefined;
  const valueOf = (option: RegExp): string | undefined =>
    args.find((word, at) => option.test(args[at - 1] ?? "") && !word.startsWith("-"));
  const stated = valueOf(/^--outDir$/);
  if (stated !== undefined) return posix.join(folder, stated);
  const project = posix.join(folder, valueOf(/^(?:-[pb]|--project|--build)$/) ?? ".");
  return outDirOf(project.endsWith(".json") ? project : posix.join(project, "tsconfig.json"), tree);
}

function outDirOf(config: string, tree: Tree, depth = 0): string | undefined {
  const text = tree.text(config).replace(/^\s*\/\/.*/gm, "");
  const pathAt = (key: RegExp): string | undefined => {
    const value = key.exec(text)?.[1];
    return value && posix.join(posix.dirname(config), value);
  };
  const [outDir, base] = [pathAt(/"outDir"\s*:\s*"([^"$]+)"/), pathAt(/"extends"\s*:\s*"(\.[^"]+)"/)];
  if (outDir !== undefined || base === undefined || depth > MAX_EXTENDS) return outDir;
  return outDirOf(base.endsWith(".json") ? base : `${base}.json`, tree, depth + 1);
}
