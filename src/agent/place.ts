import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { searchUpward, statOf, unlessMissing, worktreeMarkOf } from "../api/agent-support.js";
import type { ToolCall } from "../guard/rails.js";
import type { Dialect } from "./dialect.js";
import { textAt, textsAt, type Payload } from "./payload.js";

/** How the hook was started. */
export interface Launch {
  /** `-C` and `-f`. */
  readonly directory?: string;
  readonly file?: string;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface Place {
  /** The root of the project that judges the agent, and its main file. */
  readonly project: { readonly cwd: string; readonly file: string };
  /** Where the relative paths of the call start. */
  readonly cwd: string;
}

/** The project is the one that the agent was started in, wherever it has gone since. */
export function placeOf(
  payload: Payload,
  dialects: readonly Dialect[],
  launch: Launch,
  call?: ToolCall,
): Place {
  const named = dialects.flatMap(({ projectVariable = "" }) => launch.env[projectVariable] || []);
  const [agentFolder, target] = [textAt(payload, "cwd"), call?.path ?? call?.files?.[0]?.path];
  const touched = [target, call?.cwd, agentFolder].filter((path) => path !== undefined).filter(isAbsolute);
  const roots = textsAt(payload, "workspace_roots");
  const rootInUse = roots.find((root) => touched.some((path) => `${path}/`.startsWith(join(root, "/"))));
  const started = [...named, rootInUse, ...roots, agentFolder].filter((folder) => folder !== undefined);

  const file = findMainFile([...started, launch.cwd, ...touched], launch);
  const root = dirname(file);
  const standing = resolve(launch.cwd, agentFolder ?? rootInUse ?? started[0] ?? root);
  const tree = worktreeAt([resolve(standing, call?.cwd ?? "."), standing, ...touched], root);
  return {
    project: { cwd: tree ?? root, file: basename(file) },
    cwd: resolve(standing, call?.cwd ?? "."),
  };
}

function findMainFile(folders: readonly string[], { directory, file, cwd }: Launch): string {
  const name = file ?? "main.trellis";
  const starts = (directory === undefined ? folders : [directory]).map((folder) => resolve(cwd, folder));
  if (directory !== undefined && !statOf(resolve(cwd, directory))?.isDirectory())
    throw new Error(`There is no folder ${directory}.`);
  for (const start of starts) {
    const found = searchUpward(start, (folder) => statOf(resolve(folder, name)) !== undefined);
    if (found !== undefined) return resolve(found, name);
  }
  throw new Error(`There is no ${name} in ${starts[0]} or above it.`);
}

/** An agent that was started in a work tree stays under that tree's rules, even inside another. */
function worktreeAt(folders: readonly string[], root: string): string | undefined {
  const isTreeOfRoot = (folder: string): boolean => {
    const origin = worktreeMarkOf(folder)?.origin;
    return origin !== undefined && unlessMissing(() => realpathSync(origin)) === realpathSync(root);
  };
  return [...new Set(folders)]
    .filter((folder) => folder !== root)
    .map((folder) => searchUpward(folder, isTreeOfRoot))
    .find(Boolean);
}
