import { lstatSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { toText, toWords, type ValueRecord } from "../../../plan/value.js";
import { invalidCall } from "../../outcome.js";
import { matcher, type Matcher } from "../arguments.js";
import type { Base } from "../base.js";
import { changedFiles, textsAt, type ChangedFile } from "../files.js";
import type { Place } from "../git.js";
import { isCode, isInTestFolder, isNamedAsTest, isSettings, isToolConfig } from "./kinds.js";

/** The text of a project's code and settings, by path from its root. */
export type Snapshot = ReadonlyMap<string, string>;

/** All that the analyses know. None of them reads a file of the project, or asks git. */
export interface Change {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly files: readonly ChangedFile[];
  readonly isJudged: Matcher;
  readonly isTest: Matcher;
  /** The project's root, from which installed packages are found. Without it, none is. */
  readonly root?: string;
}

const isRead: Matcher = (path) => (isCode(path) || isSettings(path)) && !/(?:^|\/)node_modules\//.test(path);

export function testMatcher(globs: readonly string[]): Matcher {
  const isGiven = matcher(globs);
  return (path) => isCode(path) && (isNamedAsTest(path) || isInTestFolder(path) || isGiven(path));
}

/** The product's own code, in the folder that is judged. */
export function isSource({ isJudged, isTest }: Change, path: string): boolean {
  return isCode(path) && isJudged(path) && !isTest(path) && !isToolConfig(path);
}

export async function readChange(args: ValueRecord, base: Base, place: Place): Promise<Change> {
  const folder = relative(place.root, resolve(place.root, toText(args["folder"] ?? ".")));
  const isJudged: Matcher = (path) => folder === "" || path.startsWith(`${folder}/`);
  const [files, before] = await Promise.all([changedFiles(base, place), textsAt(base, place, isRead)]);
  const after = new Map(before);
  for (const { oldPath } of files) after.delete(oldPath);
  for (const { path } of files.filter((file) => file.status !== "deleted" && isRead(file.path))) {
    const file = join(place.root, path);
    if (lstatSync(file, { throwIfNoEntry: false })?.isFile())
      after.set(path, new TextDecoder().decode(readFileSync(file)));
  }
  if (![...before.keys(), ...after.keys()].some((path) => isCode(path) && isJudged(path))) {
    const where = folder === "" ? "The project" : `The project's folder \`${folder}\``;
    throw invalidCall(`${where} holds no JavaScript or TypeScript file, so there is nothing to judge.`);
  }
  return {
    before,
    after,
    files,
    isJudged,
    isTest: testMatcher(toWords(args["tests"] ?? null)),
    root: place.root,
  };
}

/** The changed files of one kind, as they are named on each side. */
export function changedPaths(change: Change, isWanted: Matcher): { before: string[]; after: string[] } {
  const { files, before, after } = change;
  return {
    before: files.map((file) => file.oldPath).filter((path) => before.has(path) && isWanted(path)),
    after: files.map((file) => file.path).filter((path) => after.has(path) && isWanted(path)),
  };
}

/** What a file of the base is called now. */
export function pathNow({ files }: Change, oldPath: string): string {
  return files.find((file) => file.oldPath === oldPath)?.path ?? oldPath;
}

/** Settings in the judged folder, or in a folder around it. */
export function governs(path: string, { isJudged, before }: Change): boolean {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  return isJudged(path) || [...before.keys()].some((each) => each.startsWith(folder) && isJudged(each));
}
