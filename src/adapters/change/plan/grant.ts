import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import picomatch from "picomatch";
import { HOOK_SETTINGS } from "../../../plan/hook-settings.js";
import { matcher } from "../arguments.js";

export interface Grant {
  /** From the project's root. */
  readonly path: string;
  /** It is a folder or a glob. */
  readonly isWide: boolean;
}

const OWN_FILES = /(?:^|\/)\.git(?:\/|$)|\.trellis(?:\/|$)/i;

export function grantOf(name: string, root: string): Grant {
  const slashed = name.replaceAll("\\", "/").normalize("NFC");
  const normal = posix.normalize(
    slashed.startsWith(`${root}/`) ? `./${slashed.slice(root.length)}` : slashed,
  );
  const path = normal.replace(/(?<=.)\/$/, "");
  const isFolder =
    normal.endsWith("/") || (existsSync(join(root, path)) && statSync(join(root, path)).isDirectory());
  // Brackets are taken as part of a name, as in `app/[id]/page.tsx`.
  return { path, isWide: isFolder || /[*?{]/.test(path) };
}

/** Why a task may not be given this path. It goes on from the path's name. */
export function refusalOf(
  { path, isWide }: Grant,
  root: string,
  within: readonly string[],
): string | undefined {
  const fixed = isWide ? picomatch.scan(path).base || "." : path;
  if (/^(?:[/~$]|[a-z]:)|(?:^|[/{,])\.\.(?:[/},]|$)/i.test(path))
    return "is outside the project. Give paths from its root";
  const real = posix.relative(realpathSync(root), realPlace(join(root, fixed)));
  if (/^\.\.(?:\/|$)/.test(real)) return "leads outside the project through a link";
  if (path.startsWith("!")) return "is an exclusion. List only what is to change";
  if (real === "" && (!/^[^/]*\.\w+$/.test(path) || path.includes("**")))
    return "would grant the whole project. List the files";
  if (OWN_FILES.test(path) || OWN_FILES.test(real))
    return "belongs to Trellis or git, and no task may write it";
  if ([path, real].some(matcher(HOOK_SETTINGS))) return "holds an agent's hooks, and no task may write it";
  if (within.length > 0 && !isWithin(path, isWide, within)) return `is not within ${within.join(", ")}`;
  return undefined;
}

/** Where a path that may not exist yet would be. */
function realPlace(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPlace(dirname(path)), posix.basename(path));
}

/** A folder or a glob is within if any file that it could stand for is, and nothing in it is excluded. */
function isWithin(path: string, isWide: boolean, globs: readonly string[]): boolean {
  const covers = matcher(globs);
  if (!isWide) return covers(path);
  const { base, isGlob } = picomatch.scan(path);
  const overlaps = (glob: string): boolean => {
    const other = picomatch.scan(glob.slice(1)).base;
    return matcher([base || "."])(other) || matcher([other || "."])(base);
  };
  if (globs.some((glob) => glob.startsWith("!") && overlaps(glob))) return false;
  const sample = (isGlob ? path : `${path}/**`)
    .replaceAll("**", "\u0001/\u0001")
    .replace(/[*?]|\{.*\}/g, "\u0001");
  return globs.includes(path) || covers(sample);
}
