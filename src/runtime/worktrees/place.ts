/** Where work trees lie: beside their repository, so that no tool of either walks or resolves into the other. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { searchUpward } from "../files/walk.js";
import { TrellisError, unlessMissing } from "../problem.js";
import { namesIn, parseJson, readText } from "../store/layout.js";

export const BRANCH_PREFIX = "trellis/";
const SUFFIX = ".worktrees";
const LONGEST_NAME = 60;

/** What is known of a tree. It lies outside the tree, beyond the reach of `git clean`. */
export interface TreeRecord {
  readonly name: string;
  /** The project's folder, from the repository's top. */
  readonly project: string;
  /** The commit that it began at. */
  readonly base: string;
  /** The text of its extra rules. */
  readonly rules?: string;
  /** The files and folders that did not come from git, from the repository's top. */
  readonly copies: readonly string[];
  /** A file whose change time is from the first to before the second is as Trellis left it. */
  readonly filled: readonly [from: number, until: number];
}

export class Place {
  readonly branch: string;
  readonly tree: string;
  readonly state: string;
  readonly temp: string;
  readonly recordFile: string;
  /** A tree is filled here, and moved here to be deleted, so it is never seen in part. */
  readonly unfinished: string;
  readonly discarded: string;

  constructor(
    /** The top of the main work tree. */
    readonly top: string,
    readonly name: string,
  ) {
    this.branch = BRANCH_PREFIX + name;
    this.tree = join(top + SUFFIX, name);
    this.state = join(statesOf(top), name);
    this.temp = join(this.state, "tmp");
    this.recordFile = join(this.state, "record.json");
    this.unfinished = join(this.state, "unfinished");
    this.discarded = join(this.state, "discarded");
  }

  record(): TreeRecord | undefined {
    return parseJson(readText(this.recordFile));
  }

  /** Until it is filled, its folder holds only git's link. */
  isFilled(): boolean {
    return namesIn(this.tree).some((name) => name !== ".git");
  }
}

export function statesOf(top: string): string {
  return join(top + SUFFIX, ".state");
}

export function placesOf(top: string): Place[] {
  return namesIn(statesOf(top))
    .sort()
    .map((name) => new Place(top, name))
    .filter((place) => existsSync(place.recordFile));
}

/** The tree that a folder is in. */
export function placeAround(folder: string): Place | undefined {
  const placeOf = (tree: string): Place => new Place(dirname(tree).slice(0, -SUFFIX.length), basename(tree));
  const tree = searchUpward(
    unlessMissing(() => realpathSync.native(folder)) ?? folder,
    (each) => dirname(each).endsWith(SUFFIX) && existsSync(placeOf(each).recordFile),
  );
  return tree === undefined ? undefined : placeOf(tree);
}

/** A name is one part of a path and of a branch's name, and never an option. */
export function requireName(name: string): string {
  const isSound = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(name) && !/\.\.|\.(?:lock)?$/.test(name);
  if (isSound && name.length <= LONGEST_NAME) return name;
  throw new TrellisError(
    "invalid",
    `${JSON.stringify(name.slice(0, 80))} cannot name a work tree. Use up to ${LONGEST_NAME} letters, digits, \`_\`, \`-\` and single dots, as in fix-12.`,
  );
}

/** The part of `path` below `folder`, if it is that folder or lies in it. */
export function below(folder: string, path: string): string | undefined {
  return `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
}
