import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, relative, resolve, sep } from "node:path";

export interface Surroundings {
  /** The value of `trellis.path`. */
  readonly setting: string;
  readonly folders: readonly string[];
  readonly isTrusted: boolean;
  /** The value of `PATH`. */
  readonly searchPath: string;
  readonly home: string;
  /** The folder of the extension's own copy. */
  readonly bundled: string;
}

export interface Server {
  readonly origin: "setting" | "project" | "PATH" | "bundled";
  readonly path: string;
  /** A script runs on the editor's Node. Anything else, such as a wrapper, is started as it is. */
  readonly isScript: boolean;
}

const PACKAGE = "trellis-gates";
const COMMAND = join("dist", "command", "trellis.cjs");

/**
 * A gate's results belong to one build of Trellis, so the editor looks first for the build that the terminal runs.
 * A setting that leads nowhere is a problem, since another build would silently show other results.
 */
export function findServer(surroundings: Surroundings): Server | { readonly problem: string } {
  const { folders, isTrusted, searchPath, bundled } = surroundings;
  // A user's own setting or PATH can lead into the workspace too, and a link there can lead anywhere.
  const mayRun = (path: string): boolean =>
    isTrusted || !folders.some((folder) => holds(folder, path) || holds(realPath(folder), realPath(path)));

  const configured = configuredPath(surroundings);
  if (configured !== undefined && mayRun(configured)) return configuredServer(configured);

  const candidates = [
    ...folders.map((folder) => ["project", join(folder, "node_modules", PACKAGE, COMMAND)] as const),
    ...searchPath
      .split(delimiter)
      .filter((folder) => isAbsolute(folder))
      .map((folder) => ["PATH", join(folder, "trellis")] as const),
  ];
  const [origin, path] = candidates.find(([, each]) => mayRun(each) && isOurCommand(realPath(each))) ?? [
    "bundled",
    join(bundled, COMMAND),
  ];
  return { origin, path: realPath(path), isScript: true };
}

function configuredPath({ setting, folders, isTrusted, home }: Surroundings): string | undefined {
  const written = setting.trim();
  if (written.startsWith("~/")) return join(home, written.slice(2));
  if (isAbsolute(written)) return written;
  // With `..`, a relative path leaves the workspace for whatever was unpacked beside it.
  return written !== "" && isTrusted && folders[0] !== undefined ? resolve(folders[0], written) : undefined;
}

function configuredServer(configured: string): Server | { readonly problem: string } {
  const isFolder = existsSync(configured) && statSync(configured).isDirectory();
  const path = isFolder ? join(configured, COMMAND) : configured;
  if (!existsSync(path))
    return { problem: `The setting trellis.path leads to ${path}, which does not exist.` };
  const isScript = /\.[cm]?js$/.test(realPath(path));
  // A version manager's shim is a link that goes by the name that it is called by.
  return { origin: "setting", path: isScript ? realPath(path) : path, isScript };
}

/** Another project's command is called `trellis` too. */
function isOurCommand(path: string): boolean {
  if (!path.endsWith(sep + COMMAND) || !existsSync(path)) return false;
  try {
    const manifest = readFileSync(join(path.slice(0, -COMMAND.length), "package.json"), "utf8");
    return (JSON.parse(manifest) as { name?: unknown }).name === PACKAGE;
  } catch {
    return false;
  }
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}
