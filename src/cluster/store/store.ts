import { createHash, randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import pLimit from "p-limit";
import type { Digest } from "../../plan/journal.js";
import { digestOfText } from "../../runtime/files/digest.js";
import { TrellisError, WorkProblem } from "../../runtime/problem.js";
import { openShelf, type Shelf } from "./shelf.js";

const TRANSFERS = 16;

const keyOf = (digest: Digest): string => `files/${digest.slice(0, 2)}/${digest}`;

/** A file that the store lacks, or has damaged. */
export class NotInStore extends WorkProblem {}

/** Files by their digest, and names for some of them. Nothing is believed that does not match its digest. */
export class Store {
  private readonly transfer = pLimit(TRANSFERS);

  private constructor(
    private readonly name: string,
    private readonly shelf: Shelf,
    private readonly scratch: string,
  ) {}

  /** `scratch` must be on the file system of the files that are fetched. */
  static async open(name: string, scratch: string): Promise<Store> {
    const shelf = await openShelf(name).catch((error: unknown) => {
      if (error instanceof TrellisError) throw error;
      throw new TrellisError("broken", `The store ${name} cannot be used: ${describe(error)}`);
    });
    return new Store(name, shelf, scratch);
  }

  has(digest: Digest): Promise<boolean> {
    return this.working(() => this.shelf.has(keyOf(digest)));
  }

  /** Gives `false` if the file no longer has that digest. */
  keepFile(file: string, digest: Digest): Promise<boolean> {
    return this.working(async (copy) => {
      if (await this.shelf.has(keyOf(digest))) return true;
      // A copy cannot change between being hashed and being sent.
      await pipeline(createReadStream(file), createWriteStream(copy));
      const isSame = (await digestOfStream(copy)) === digest;
      if (isSame) await this.shelf.put(keyOf(digest), copy);
      return isSame;
    });
  }

  async keepData(data: unknown): Promise<Digest> {
    const text = JSON.stringify(data);
    const digest = digestOfText(text);
    await this.write(keyOf(digest), text);
    return digest;
  }

  fetchFile(digest: Digest, target: string): Promise<void> {
    return this.fetch(digest, (copy) => rename(copy, target));
  }

  fetchData<Data>(digest: Digest): Promise<Data> {
    return this.fetch(digest, async (copy) => JSON.parse(await readFile(copy, "utf8")) as Data);
  }

  lookUp(key: Digest): Promise<Digest | undefined> {
    return this.working(async (copy) => {
      const text = (await this.shelf.get(`results/${key}`, copy)) ? await readFile(copy, "utf8") : "";
      return /^[0-9a-f]{64}$/.test(text) ? text : undefined;
    });
  }

  remember(key: Digest, digest: Digest): Promise<void> {
    return this.write(`results/${key}`, digest);
  }

  forget(key: Digest): Promise<void> {
    return this.working(() => this.shelf.remove(`results/${key}`));
  }

  private write(key: string, text: string): Promise<void> {
    return this.working(async (copy) => {
      await writeFile(copy, text);
      await this.shelf.put(key, copy);
    });
  }

  private fetch<T>(digest: Digest, use: (copy: string) => Promise<T>): Promise<T> {
    return this.working(async (copy) => {
      const lacks = (how: string): NotInStore =>
        new NotInStore("error", `the store ${this.name} ${how.replace("FILE", digest.slice(0, 12))}`);
      if (!(await this.shelf.get(keyOf(digest), copy)))
        throw lacks("has no file FILE. All machines must name the same store");
      if ((await digestOfStream(copy)) === digest) return use(copy);
      await this.shelf.remove(keyOf(digest));
      throw lacks("had damaged the file FILE, which is now removed. Run it again");
    });
  }

  private working<T>(work: (copy: string) => Promise<T>): Promise<T> {
    return this.transfer(async () => {
      const copy = join(this.scratch, randomUUID());
      try {
        await mkdir(this.scratch, { recursive: true });
        return await work(copy);
      } catch (error) {
        if (error instanceof WorkProblem) throw error;
        throw new WorkProblem("error", `a transfer with the store ${this.name} failed: ${describe(error)}`);
      } finally {
        await rm(copy, { force: true });
      }
    });
  }
}

async function digestOfStream(file: string): Promise<Digest> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest("hex");
}

function describe(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
