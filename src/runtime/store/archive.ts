import { existsSync, readFileSync } from "node:fs";
import type { Digest, Manifest } from "../../plan/journal.js";
import { digestOf, digestOfText } from "../files/digest.js";
import { absolute, statOf } from "../files/walk.js";
import { unlessMissing } from "../problem.js";
import type { Secrets } from "../process/secrets.js";
import { parseJson, PATHS, readText, writeAtomically } from "./layout.js";

export const MAX_ARCHIVED_BYTES = 16 * 1024 * 1024;

/** What journals name by digest: manifests, and the files that checks ran on. Damage reads as missing. */
export class Archive {
  private readonly kept = new Set<Digest>();

  constructor(private readonly root: string) {}

  content(digest: Digest): Buffer | undefined {
    const content = unlessMissing(() => readFileSync(this.pathOf(digest)));
    return content && digestOfText(content) === digest ? content : undefined;
  }

  manifest(digest: Digest): Manifest | undefined {
    return parseJson(
      this.content(digest)?.toString() ?? readText(`${this.root}/${PATHS.cachedManifest(digest)}`),
    );
  }

  keepManifest(manifest: Manifest, digest = digestOf(manifest)): Digest {
    if (!this.kept.has(digest) && !this.content(digest)) this.write(digest, JSON.stringify(manifest));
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

  /** Gives its digest. A file that is very large, or that holds a secret, is not kept. */
  keepFile(path: string, secrets: Secrets): Digest | undefined {
    const file = absolute(this.root, path);
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > MAX_ARCHIVED_BYTES) return undefined;
    const content = unlessMissing(() => readFileSync(file));
    if (!content || secrets.areIn(content)) return undefined;
    const digest = digestOfText(content);
    this.write(digest, content);
    return digest;
  }

  private write(digest: Digest, content: string | Uint8Array): void {
    writeAtomically(this.pathOf(digest), content);
  }

  private pathOf(digest: Digest): string {
    return `${this.root}/${PATHS.archived(digest)}`;
  }
}
