import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { TrellisError } from "../problem.js";
import { createStateFolder, namesIn, PATHS, readText, writeAtomically } from "../store/layout.js";
import type { WorktreeMark } from "../store/worktree-mark.js";
import { deleteBranch, dismantle, inRepositoryTurn } from "./dismantle.js";
import { fill, type Filling, type Supplies } from "./fill.js";
import type { Place, TreeRecord } from "./place.js";
import { branchTip, gitOutput, inTurn, objectNamed } from "./repository.js";

export interface Order {
  /** The project's folder, from the repository's top. */
  readonly project: string;
  /** The text of rules that were asked for by name. */
  readonly rules: string | undefined;
  /** Asked only if the tree must be made. `rules` are those that it gets by default. */
  readonly supplies: () => Promise<Supplies & { readonly rules?: string }>;
}

/** Makes the tree unless it is there. Gives what went into a new one. */
export function openTree(place: Place, order: Order): Promise<Filling | undefined> {
  return inTurn(place.state, async () => {
    const record = place.record();
    try {
      if (!place.isFilled()) return await make(place, order, record);
      if (!record) throw taken(place, `${place.tree} exists`);
      reopen(place, record, order);
      return undefined;
    } finally {
      if (!existsSync(place.recordFile)) rmSync(place.state, { recursive: true, force: true });
    }
  });
}

function reopen(place: Place, record: TreeRecord, { project, rules }: Order): void {
  if (record.name !== place.name || record.project !== project) {
    throw new TrellisError(
      "invalid",
      `The work tree ${record.name} belongs to the project in ${join(place.top, record.project)}. Choose another name.`,
    );
  }
  const file = join(place.tree, project, PATHS.worktreeRules);
  const present = readText(file);
  if (rules !== undefined && rules !== (present ?? rules))
    throw new TrellisError(
      "invalid",
      `The work tree ${place.name} already has other rules. Edit ${file} to change them.`,
    );
  // `git clean -x` takes the mark and the rules with it.
  const isMarked = existsSync(join(place.tree, project, PATHS.worktreeMark));
  const updated = { ...record, rules: rules ?? present ?? (isMarked ? undefined : record.rules) };
  if (isMarked && updated.rules === present && record.rules === present) return;
  keepRecord(place, updated);
  mark(place, place.tree, updated);
}

/** With an `earlier` record, the tree was half made, half removed or deleted by hand, and its branch goes on. */
async function make(place: Place, order: Order, earlier: TreeRecord | undefined): Promise<Filling> {
  const { project } = order;
  const [head, tip] = await Promise.all([headWith(place.top, project), branchTip(place)]);
  if (!earlier && tip !== undefined) throw taken(place, `The branch ${place.branch} exists`);
  if (!earlier && namesIn(place.tree).length > 0) throw taken(place, `${place.tree} exists`);
  const supplies = await order.supplies();
  if (earlier) await dismantle(place, earlier);
  const record: TreeRecord = {
    name: place.name,
    project,
    base: (tip && earlier?.base) ?? head,
    rules: order.rules ?? earlier?.rules ?? supplies.rules,
    copies: [],
    filled: [0, 0],
  };
  keepRecord(place, record);
  try {
    const start = tip === undefined ? ["-b", place.branch, place.tree, head] : [place.tree, place.branch];
    await inRepositoryTurn(place, () =>
      gitOutput(place.top, ["worktree", "add", "--quiet", "--no-checkout", ...start]),
    );
    return await complete(place, record, supplies);
  } catch (error) {
    await dismantle(place, record);
    if (tip === undefined) {
      if ((await branchTip(place)) === head) await deleteBranch(place);
      rmSync(place.recordFile);
    }
    throw error;
  }
}

/** The tree appears at once, with its mark and its rules, so no agent ever finds it without them. */
async function complete(place: Place, record: TreeRecord, supplies: Supplies): Promise<Filling> {
  const link = join(place.tree, ".git");
  const from = await nextFileTime(place);
  mkdirSync(place.unfinished);
  mkdirSync(place.temp, { recursive: true });
  // The link may be relative, and the unfinished tree lies deeper.
  const gitFolder = await gitOutput(place.tree, ["rev-parse", "--absolute-git-dir"]);
  writeFileSync(join(place.unfinished, ".git"), `gitdir: ${gitFolder}\n`);
  const filling = await fill(place, supplies);
  mark(place, place.unfinished, record);
  const copies = [...filling.carried, ...filling.copied];
  keepRecord(place, { ...record, copies, filled: [from, await nextFileTime(place)] });
  copyFileSync(link, join(place.unfinished, ".git"));
  rmSync(link);
  renameSync(place.unfinished, place.tree);
  return filling;
}

async function headWith(top: string, project: string): Promise<string> {
  const head = await objectNamed(top, "HEAD^{commit}");
  if (head !== undefined && (project === "" || (await objectNamed(top, `${head}:${project}`)))) return head;
  const problem =
    head === undefined ? `${top} has no commit` : `nothing in ${join(top, project)} is committed`;
  throw new TrellisError("invalid", `A work tree starts from a commit, and ${problem} yet.`);
}

function mark({ name, branch, temp, top }: Place, tree: string, { project, rules }: TreeRecord): void {
  const root = join(tree, project);
  const marked: WorktreeMark = { name, branch, temp, origin: join(top, project) };
  createStateFolder(root);
  if (rules !== undefined) writeAtomically(join(root, PATHS.worktreeRules), rules);
  writeAtomically(join(root, PATHS.worktreeMark), `${JSON.stringify(marked, null, 2)}\n`);
}

function keepRecord({ recordFile }: Place, record: TreeRecord): void {
  writeAtomically(recordFile, JSON.stringify(record));
}

/** A time on the file system's own coarse clock that is later than every write so far. */
async function nextFileTime({ state }: Place): Promise<number> {
  const file = join(state, "clock");
  const now = (): number => (writeFileSync(file, "."), statSync(file).ctimeMs);
  for (const before = now(); ; await setTimeout(1)) {
    const time = now();
    if (time !== before) return time;
  }
}

function taken({ name }: Place, what: string): TrellisError {
  return new TrellisError(
    "invalid",
    `${what}, and is no work tree of Trellis's. Choose another name than ${name}.`,
  );
}
