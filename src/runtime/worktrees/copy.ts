import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { digestOfFile } from "../files/digest.js";
import { searchUpward, statOf } from "../files/walk.js";
import { unlessMissing } from "../problem.js";
import { STATE_FOLDER } from "../store/layout.js";
import { below, type Place } from "./place.js";

/** Copies a file or a folder of the main tree into the unfinished one. What is already there stays. */
export function copyMissing(place: Place, path: string, skips: (path: string) => boolean): void {
  const copy = (inner: string): void => {
    const [source, target] = [join(place.top, inner), join(place.unfinished, inner)];
    const [stats, present] = [source, target].map((each) => lstatSync(each, { throwIfNoEntry: false }));
    if (!stats || basename(inner) === STATE_FOLDER || skips(inner)) return;
    if (present && !(stats.isDirectory() && present.isDirectory() && basename(inner) !== ".git")) return;
    if (stats.isSymbolicLink()) symlinkSync(linkInTree(place.top, source), target);
    else if (stats.isFile()) {
      copyFileSync(source, target, constants.COPYFILE_FICLONE);
      utimesSync(target, stats.atime, stats.mtime);
    } else if (stats.isDirectory()) {
      mkdirSync(target, { recursive: true });
      for (const name of readdirSync(source)) copy(join(inner, name));
    }
  };
  if (makeFolderFor(place, path)) copy(path);
}

/** Gives the unfinished tree a file as the main tree has it now. Says whether that changed anything. */
export function copyOver(place: Place, path: string): boolean {
  const [source, target] = [join(place.top, path), join(place.unfinished, path)];
  if (!statOf(source)?.isFile() || haveSameBytes(source, target) || !makeFolderFor(place, path)) return false;
  rmSync(target, { recursive: true, force: true });
  copyFileSync(source, target);
  return true;
}

export function haveSameBytes(first: string, second: string): boolean {
  return (
    [first, second].every((file) => statOf(file)?.isFile()) && digestOfFile(first) === digestOfFile(second)
  );
}

/** Nothing is written through a link that leads out of the tree. */
function makeFolderFor({ unfinished }: Place, path: string): boolean {
  const folder = dirname(join(unfinished, path));
  const nearest =
    searchUpward(folder, (each) => unlessMissing(() => lstatSync(each)) !== undefined) ?? folder;
  if (!statOf(nearest)?.isDirectory() || below(realpathSync(unfinished), realpathSync(nearest)) === undefined)
    return false;
  mkdirSync(folder, { recursive: true });
  return true;
}

/** A link into the repository must lead to the tree's own file, and one out of it to where it did. */
function linkInTree(top: string, link: string): string {
  const written = readlinkSync(link);
  const target = resolve(dirname(link), written);
  const real = isAbsolute(written) ? unlessMissing(() => realpathSync(target)) : undefined;
  const inside = [target, real].find((each) => each !== undefined && below(top, each) !== undefined);
  return inside === undefined ? target : relative(dirname(link), inside) || ".";
}
