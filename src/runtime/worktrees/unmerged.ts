/** What would be lost with a tree. In doubt, a thing is work. */
import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import { counted } from "../../plan/counted.js";
import { STATE_FOLDER } from "../store/layout.js";
import { contentsOf, isCheckedOut, type Change } from "./changes.js";
import { haveSameBytes } from "./copy.js";
import { below, BRANCH_PREFIX, type Place, type TreeRecord } from "./place.js";
import { branchTip, gitAnswer, gitOutput, objectNamed } from "./repository.js";

export interface Unmerged {
  readonly kind: "uncommitted" | "untracked" | "ignored" | "commits" | "detached" | "submodule" | "unknown";
  readonly message: string;
  /** From the tree's top. */
  readonly paths: readonly string[];
}

export interface Inventory {
  readonly unmerged: readonly Unmerged[];
  /** Its changes are in the main tree's branch and its commits are not, as after a squash. */
  readonly isSquashed: boolean;
}

const FILE_KINDS = [
  { kind: "uncommitted", of: ["staged", "modified", "hidden"], noun: "uncommitted change" },
  { kind: "untracked", of: ["untracked"], noun: "untracked file" },
  { kind: "ignored", of: ["ignored"], noun: "ignored path" },
] as const;
const PACKAGE_CACHE = /(?:^|\/)node_modules\/\.(?:cache|tmp|vite|vite-temp|vitest)(?:\/|$)/;

export async function inventoryOf(place: Place, record: TreeRecord): Promise<Inventory> {
  if (!place.isFilled()) return commitsOf(place, record, []);
  // With no link of its own, git would answer for a repository further up.
  if (!isCheckedOut(place.tree))
    return {
      unmerged: [{ kind: "unknown", message: "it has lost its link to git", paths: [] }],
      isSquashed: false,
    };
  const [{ changes, submodules }, head] = await Promise.all([
    contentsOf(place.tree),
    gitOutput(place.tree, ["rev-parse", "--symbolic-full-name", "HEAD"]),
  ]);
  const own = head.startsWith("refs/heads/") ? [head.slice("refs/heads/".length)] : [];
  const { unmerged, isSquashed } = await commitsOf(place, record, own);
  const detached: Unmerged[] =
    own.length > 0 ? [] : [{ kind: "detached", message: "its HEAD is detached", paths: [] }];
  const inSubmodules = await submoduleCommits(place, submodules);
  return {
    unmerged: [...filesOf(place, record, changes), ...detached, ...unmerged, ...inSubmodules],
    isSquashed,
  };
}

function filesOf(place: Place, record: TreeRecord, changes: readonly Change[]): Unmerged[] {
  const state = join(record.project, STATE_FOLDER);
  const work = changes
    .filter(
      ({ kind, path }) => !(["ignored", "untracked"].includes(kind) && below(state, path) !== undefined),
    )
    .flatMap(({ kind, path }) =>
      workIn(place, record, { kind, path }).map((inner) => ({ kind, path: inner })),
    );
  return FILE_KINDS.flatMap(({ kind, of, noun }) => {
    const paths = [
      ...new Set(work.flatMap((change) => (of.some((each) => each === change.kind) ? change.path : []))),
    ];
    return paths.length === 0 ? [] : { kind, message: `it has ${counted(paths.length, noun)}`, paths };
  });
}

/** The paths of a change that are not just what Trellis put there. */
function workIn(place: Place, record: TreeRecord, { kind, path }: Change): string[] {
  const file = join(place.tree, path);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats || kind === "staged") return [path];
  const isCopied = record.copies.some((copy) => copy === "" || below(copy, path) !== undefined);
  if (!stats.isDirectory()) {
    if (isUntouched(stats, record) && (isCopied || kind === "hidden")) return [];
    return isCopied && haveSameBytes(file, join(place.top, path)) ? [] : [path];
  }
  if (kind === "modified") return [path];
  if (isCopied && PACKAGE_CACHE.test(path)) return [];
  const inside = readdirSync(file).flatMap((name) => workIn(place, record, { kind, path: join(path, name) }));
  const holdsCopies = isCopied || record.copies.some((copy) => below(path, copy) !== undefined);
  return holdsCopies || inside.length === 0 ? inside : [path];
}

function isUntouched({ ctimeMs }: Stats, { filled: [from, until] }: TreeRecord): boolean {
  return ctimeMs >= from && ctimeMs < until;
}

/** A commit is merged once a branch holds it that is neither a work tree's nor a pushed copy of one. */
async function commitsOf(
  place: Place,
  { base }: TreeRecord,
  checkedOut: readonly string[],
): Promise<Inventory> {
  const own = [`${BRANCH_PREFIX}*`, ...checkedOut];
  const excluding = (prefix: string): string[] => own.map((name) => `--exclude=${prefix}${name}`);
  const elsewhere = [base, ...excluding(""), "--branches", ...excluding("*/"), "--remotes"];
  const unmerged: Unmerged[] = [];
  let isSquashed = false;
  for (const branch of new Set([...((await branchTip(place)) ? [place.branch] : []), ...checkedOut])) {
    const tip = `refs/heads/${branch}`;
    const count = Number(
      await gitOutput(place.top, ["rev-list", "--count", tip, "--not", ...elsewhere, "--"]),
    );
    if (count === 0) continue;
    if (await addsNothing(place.top, tip)) isSquashed = true;
    else
      unmerged.push({
        kind: "commits",
        message: `${branch} has ${counted(count, "unmerged commit")}`,
        paths: [],
      });
  }
  return { unmerged, isSquashed };
}

/** Whether a merge into the main tree's branch would change no file. Git before 2.38 cannot tell. */
async function addsNothing(top: string, tip: string): Promise<boolean> {
  const branch = await gitAnswer(top, ["symbolic-ref", "--quiet", "HEAD"]);
  if (branch === undefined || branch.startsWith(`refs/heads/${BRANCH_PREFIX}`)) return false;
  const merged = await gitAnswer(top, ["merge-tree", "--write-tree", branch, tip]);
  return merged !== undefined && merged === (await objectNamed(top, `${branch}^{tree}`));
}

/** A tree's submodule is a repository of its own, which goes with it. */
async function submoduleCommits({ top, tree }: Place, submodules: readonly string[]): Promise<Unmerged[]> {
  const paths: string[] = [];
  for (const path of submodules) {
    const local = await gitOutput(join(tree, path), ["rev-list", "--all", "--not", "--remotes"]);
    if (local === "") continue;
    const main = join(top, path);
    const found = isCheckedOut(main) && (await gitOutput(main, ["cat-file", "--batch-check"], local));
    if (!found || found.includes(" missing")) paths.push(path);
  }
  const message = "a submodule has commits that are neither pushed nor in the main tree";
  return paths.length === 0 ? [] : [{ kind: "submodule", message, paths }];
}
