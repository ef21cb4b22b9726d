import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { OUTSIDE_GIT_HOOKS } from "../process/utility.js";
import { below, placeAround } from "./place.js";

/** The variables that keep a program which starts in a work tree apart from the other trees. */
export function treeEnvironment(cwd: string): Record<string, string | undefined> {
  const place = placeAround(cwd);
  if (!place) return {};
  mkdirSync(place.temp, { recursive: true });
  // `npm run` in the main tree puts that tree's programs on PATH.
  const folders = process.env["PATH"]?.split(":").map((folder) => {
    const inMain = folder.endsWith("/node_modules/.bin") ? below(place.top, folder) : undefined;
    return inMain === undefined ? folder : join(place.tree, inMain);
  });
  return { ...OUTSIDE_GIT_HOOKS, TMPDIR: place.temp, PATH: folders?.join(":") };
}
