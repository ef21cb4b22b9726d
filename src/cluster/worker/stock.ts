import { mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Digest } from "../../plan/journal.js";
import type { Store } from "../store/store.js";

const MAX_IDLE_BYTES = 2 * 1024 ** 3;

/** The store's files that this worker has fetched since it started, so that each travels once. */
export class Stock {
  private readonly files = new Map<Digest, Promise<string>>();
  private bytes = 0;
  private users = 0;

  constructor(
    private readonly folder: string,
    private readonly store: Store,
  ) {
    this.empty();
  }

  /** No file is dropped while any work is under way. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.users++;
    try {
      return await work();
    } finally {
      if (--this.users === 0 && this.bytes > MAX_IDLE_BYTES) this.empty();
    }
  }

  fileOf(digest: Digest): Promise<string> {
    const file = this.files.get(digest) ?? this.fetch(digest);
    this.files.set(digest, file);
    return file;
  }

  private async fetch(digest: Digest): Promise<string> {
    const file = join(this.folder, digest);
    try {
      await this.store.fetchFile(digest, file);
    } catch (error) {
      this.files.delete(digest);
      throw error;
    }
    this.bytes += statSync(file).size;
    return file;
  }

  private empty(): void {
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.folder, { recursive: true });
    this.files.clear();
    this.bytes = 0;
  }
}
