import { normalise } from "../plan/globs.js";
import { isKnown, UNKNOWN } from "./text.js";

export function baseName(path: string): string {
  let end = path.length;
  while (path[end - 1] === "/") end--;
  return path.slice(path.lastIndexOf("/", end - 1) + 1, end);
}

export function parentOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}

export function child(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** Keeps `..`, since what that means depends on links. */
export function joined(cwd: string, path: string): string {
  return path.startsWith("/") || path.startsWith(UNKNOWN) ? path : child(cwd, path);
}

/** The rest of a path below a folder, which is empty for the folder itself. */
export function below(folder: string, path: string): string | undefined {
  if (path === folder) return "";
  const prefix = child(folder, "");
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

export function withHome(path: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? home + path.slice(1) : path;
}

/** As `normalise`, but a `..` after an unknown name leads anywhere. */
export function tidied(path: string): string {
  if (isKnown(path)) return normalise(path);
  const names = path.split("/");
  const up = names.lastIndexOf("..");
  const isLost = up > names.findIndex((name) => !isKnown(name));
  return normalise(isLost ? [UNKNOWN, ...names.slice(up + 1)].join("/") : path);
}

/** The folder that a path with unknown parts is surely in; `undefined` if it may be anywhere. */
export function knownFolder(path: string): string | undefined {
  const names = path.split("/");
  const count = names.findIndex((name) => !isKnown(name));
  return count === 0 ? undefined : names.slice(0, count).join("/") || "/";
}

export function isDevice(path: string): boolean {
  return /^\/(?:dev\/(?:null|zero|full|u?random|std(?:in|out|err)|tty|(?:fd|pts)\/\d+|(?:tcp|udp)\/.*)|proc\/self\/fd\/\d+)$/.test(
    path,
  );
}
