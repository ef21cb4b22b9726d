import { existsSync, readFileSync } from "node:fs";
import type { Digest, Manifest } from "../../plan/journal.js";
import { own } from "../../plan/value.js";
import type { HashedFile } from "../../report/model.js";
import { digestOfText } from "../../runtime/files/digest.js";
import { absolute, statOf } from "../../runtime/files/walk.js";
import { isSystemError } from "../../runtime/problem.js";
import type { RunRecord } from "../../runtime/store/run-record.js";
import type { Workspace } from "../../runtime/work/workspace.js";

/** More than any scenario has. */
export const MAX_READ_BYTES = 64 * 1024 * 1024;

/** The files that a run's checks read, as they were then. */
export class RunFiles {
  /** For each check whose list of files is at hand. */
  readonly manifests = new Map<string, Manifest>();
  /** Where two checks saw different versions, the later one's. */
  readonly digests = new Map<string, Digest>();

  constructor(
    readonly run: RunRecord,
    private readonly workspace: Workspace,
  ) {
    const { archive } = workspace;
    for (const [id, { basis, evidence }] of run.state.checks) {
      const listed = evidence?.inputs ?? basis?.files;
      const inputs = listed === undefined ? undefined : archive.manifest(listed);
      if (!inputs) continue;
      const manifest = { ...inputs, ...evidence?.discovered };
      this.manifests.set(id, manifest);
      for (const [path, digest] of Object.entries(manifest))
        if (digest !== null) this.digests.set(path, digest);
    }
  }

  hashed(): HashedFile[] {
    const all = [...this.manifests.values()].flatMap((manifest) =>
      Object.entries(manifest).flatMap(([path, digest]) => (digest === null ? [] : { path, digest })),
    );
    const distinct = new Map(all.map((file) => [`${file.path}\0${file.digest}`, file]));
    return [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, file]) => file);
  }

  /** As one check saw it. For a check with no list of its own, as the others did. */
  digestFor(check: string, path: string): Digest | undefined {
    const manifest = this.manifests.get(check);
    return manifest ? (own(manifest, path) ?? undefined) : this.digests.get(path);
  }

  archived(digest: Digest): Buffer | undefined {
    return /^[\da-f]{64}$/.test(digest) ? this.workspace.archive.content(digest) : undefined;
  }

  /** From the archive, or from today's file if that is the same. */
  content(path: string, digest: Digest): Buffer | undefined {
    const archived = this.archived(digest);
    if (archived) return archived;
    const today = this.today(path);
    return today && digestOfText(today) === digest ? today : undefined;
  }

  /** A file that cannot be read is not known to be the same. */
  digestToday(path: string): Digest | null {
    try {
      return this.workspace.tree.digest(path);
    } catch (error) {
      if (isSystemError(error)) return "unreadable";
      throw error;
    }
  }

  existsToday(path: string): boolean {
    return existsSync(absolute(this.workspace.root, path));
  }

  today(path: string): Buffer | undefined {
    try {
      const file = absolute(this.workspace.root, path);
      const stats = statOf(file);
      return stats?.isFile() && stats.size <= MAX_READ_BYTES
        ? this.ifHarmless(readFileSync(file))
        : undefined;
    } catch (error) {
      if (isSystemError(error)) return undefined;
      throw error;
    }
  }

  /** Only the run knew its secrets, so of a workflow that has any, nothing is shown but what the run archived. */
  ifHarmless(content: Buffer | undefined): Buffer | undefined {
    if (!content || this.run.plan.secrets.length > 0) return undefined;
    return this.workspace.surroundings.secrets.areIn(content) ? undefined : content;
  }
}
