import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Halt, toolBroke } from "../outcome.js";
import { fieldsOf, git, type Place } from "./git.js";
import { countAsText, isBinaryFile } from "./lines.js";

/** Paths are relative to the project's root. */
export interface ChangedFile {
  readonly status: "added" | "modified" | "deleted" | "renamed";
  /** For a deleted file, the path that it had. */
  readonly path: string;
  /** Its path at the base, which differs only after a rename. */
  readonly oldPath: string;
  /** Both are 0 for a file whose content is binary. */
  readonly linesAdded: number;
  readonly linesRemoved: number;
}

interface Revision {
  readonly commit: string;
}

const STATUSES: Readonly<Record<string, ChangedFile["status"]>> = { A: "added", D: "deleted", R: "renamed" };
export const PROJECT = ["--", ".", ":(exclude,glob)**/.trellis/**"];
const DIFF = [
  "diff",
  "--relative",
  "--find-renames=50%",
  "-l5000",
  "-O/dev/null",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--diff-algorithm=myers",
  "--ignore-submodules=untracked",
];

/** What differs between the base and the files on disk: committed or not, tracked or only unignored. */
export async function changedFiles(base: Revision, place: Place): Promise<ChangedFile[]> {
  const folder = mkdtempSync(join(tmpdir(), "trellis-index-"));
  try {
    const index = join(folder, "index");
    await fillIndex(index, base, place);
    const diff = (flags: readonly string[], paths: readonly string[]): Promise<Buffer> =>
      git(place, [...DIFF, ...flags, base.commit, ...paths], { index });
    const files: ChangedFile[] = [];
    for (const { isUncounted, ...file } of parseDiff(
      fieldsOf(await diff(["--raw", "--numstat", "-z"], PROJECT)),
    )) {
      // An attribute such as `-diff` keeps git from counting text, and only a patch can overrule it.
      if (isUncounted && (file.status === "deleted" || !isBinaryFile(join(place.root, file.path)))) {
        const paths = [file.oldPath, file.path].map((path) => `:(literal)${path}`);
        const patch = await diff(["--text", "--unified=0"], ["--", ...paths]);
        files.push({ ...file, ...countAsText(patch, file.status === "deleted") });
      } else files.push(file);
    }
    return files;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * An index with no dates and no flags makes git read every file, so `--assume-unchanged` hides nothing. With the
 * untracked files in it, a plain `mv` is seen as a rename. Names pass through as Latin-1, which keeps any bytes.
 */
async function fillIndex(index: string, base: Revision, place: Place): Promise<void> {
  const list = async (...flags: string[]): Promise<string[]> =>
    fieldsOf(await git(place, ["ls-files", "-z", ...flags, ...PROJECT]), "latin1");
  const [tracked, untracked, tagged] = await Promise.all([
    list("--full-name", "--stage"),
    list("--full-name", "--others", "--exclude-standard"),
    list("-t"),
  ]);
  const entries = [
    ...tracked.map((entry) => entry.replace(/ \d\t/, "\t")),
    // git never reads the id of an entry that has no date, so any will do. A name with a slash is another repository.
    ...untracked.filter((path) => !path.endsWith("/")).map((path) => `100644 ${base.commit}\t${path}`),
  ];
  if (entries.length === 0) {
    const message = "The repository around the project ignores all its files. Run `git init` in the project.";
    throw new Halt("invalid", "git ignores the whole project", [{ severity: "error", message }]);
  }
  const update = (lines: readonly string[], ...flags: string[]): Promise<Buffer> =>
    git(place, ["update-index", "-z", ...flags], {
      index,
      input: Buffer.from(`${lines.join("\0")}\0`, "latin1"),
    });
  await update(entries, "--index-info");
  const sparse = tagged
    .filter((entry) => entry.startsWith("S "))
    .map((entry) => entry.slice(2))
    .filter((path) => !existsSync(join(place.root, Buffer.from(path, "latin1").toString())));
  if (sparse.length > 0) await update(sparse, "--skip-worktree", "--stdin");
}

/** All raw records come first, then the counts in the same order. */
function parseDiff(fields: readonly string[]): (ChangedFile & { isUncounted: boolean })[] {
  let at = 0;
  const next = (): string => fields[at++] ?? "";
  const files: Pick<ChangedFile, "status" | "path" | "oldPath">[] = [];
  while (fields[at]?.startsWith(":")) {
    const status = STATUSES[next().split(" ")[4]?.[0] ?? ""] ?? "modified";
    const oldPath = next();
    files.push({ status, oldPath, path: status === "renamed" ? next() : oldPath });
  }
  const counts = new Map<string, readonly number[]>();
  while (at < fields.length) {
    const [added, removed, ...name] = next().split("\t");
    counts.set(name.join("\t") || (next() && next()), [Number(added), Number(removed)]);
  }
  return files.map((file) => {
    const [added = 0, removed = 0] = counts.get(file.path) ?? [];
    return { ...file, linesAdded: added || 0, linesRemoved: removed || 0, isUncounted: Number.isNaN(added) };
  });
}

/** The project's regular files at the base, each with the id of its content. */
export async function filesAt(base: Revision, place: Place): Promise<Map<string, string>> {
  const entries = fieldsOf(await git(place, ["ls-tree", "-r", "-z", base.commit]));
  return new Map(
    entries.flatMap((entry) => {
      const [, id, path] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return id === undefined || path === undefined ? [] : [[path, id] as const];
    }),
  );
}

/** The text at the base of each file that is `wanted`. */
export async function textsAt(
  base: Revision,
  place: Place,
  wanted: (path: string) => boolean,
): Promise<Map<string, string>> {
  const files = [...(await filesAt(base, place))].filter(([path]) => wanted(path));
  const input = files.map(([, id]) => `${id}\n`).join("");
  const bytes = await git(place, ["cat-file", "--batch=%(objectsize)"], { input });
  let at = 0;
  return new Map(
    files.map(([path]) => {
      const start = bytes.indexOf("\n", at) + 1;
      const size = Number(bytes.toString("latin1", at, start));
      if (Number.isNaN(size)) throw toolBroke("git", 0, `The repository lacks the base's ${path}.`);
      at = start + size + 1;
      return [path, new TextDecoder().decode(bytes.subarray(start, start + size))];
    }),
  );
}
