import { existsSync, readFileSync } from "node:fs";
import type { Digest, Manifest } from "../../plan/journal.js";
import { digestOf, digestOfText } from "../files/digest.js";
import { absolute, statOf } from "../files/walk.js";
import { isSystemError, unlessMissing } from "../problem.js";
import type { Secrets } from "../process/secrets.js";
import { parseJson, PATHS, readText, writeAtomically } from "./layout.js";

const MAX_ARCHIVED_BYTES = 16 * 1024 * 1024;

/** What journals name by digest: manifests, and the files that checks ran on. Damage reads as missing. */
export class Archive {
  private readonly kept = new Set<Digest>();

  constructor(private readonly root: string) {}

  content(digest: Digest): Buffer | undefined {
    try {
      const content = readFileSync(this.pathOf(digest));
      return digestOfText(content) === digest ? content : undefined;
    } catch (error) {
      if (isSystemError(error)) return undefined;
      throw error;
    }
  }

  manifest(digest: Digest): Manifest | undefined {
    return parseJson(
      this.content(digest)?.toString() ?? readText(`${this.root}/${PATHS.cachedManifest(digest)}`),
    );
  }

  keepManifest(manifest: Manifest, digest = digestOf(manifest)): Digest {
    if (!this.kept.has(digest) && !this.content(digest))
      writeAtomically(this.pathOf(digest), JSON.stringify(manifest));
    this.kept.add(digest);
    return digest;
  }

  keepFiles(manifest: Manifest, secrets: Secrets): void {
    for (const [path, digest] of Object.entries(manifest)) {
      if (digest === null || this.kept.has(digest)) continue;
      if (!existsSync(this.pathOf(digest))) this.keepFile(path, secrets);
      this.kept.add(digest);
    }
  }

  /** Gives its digest. The copy is as private as the file. A file that is very large, or that holds a secret, is not kept. */
  keepFile(path: string, secrets: Secrets): Digest | undefined {
    const file = absolute(this.root, path);
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > MAX_ARCHIVED_BYTES) return undefined;
    const content = unlessMissing(() => readFileSync(file));
    if (!content || secrets.areIn(content)) return undefined;
    const digest = digestOfText(content);
    writeAtomically(this.pathOf(digest), content, stats.mode & 0o666);
    return digest;
  }

  private pathOf(digest: Digest): string {
    return `${this.root}/${PATHS.archived(digest)}`;
  }
}
