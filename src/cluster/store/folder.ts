import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { access, copyFile, mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { statOf } from "../../runtime/files/walk.js";
import type { Shelf } from "./shelf.js";

export class FolderShelf implements Shelf {
  private constructor(private readonly folder: string) {}

  static async open(folder: string): Promise<FolderShelf> {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
    return new FolderShelf(folder);
  }

  async has(key: string): Promise<boolean> {
    return statOf(join(this.folder, key)) !== undefined;
  }

  async put(key: string, file: string): Promise<void> {
    const target = join(this.folder, key);
    // Several machines may write one key at once.
    const partial = `${target}.${randomUUID()}.partial`;
    await mkdir(dirname(target), { recursive: true });
    try {
      await copyFile(file, partial);
      await rename(partial, target);
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    }
  }

  async get(key: string, file: string): Promise<boolean> {
    if (!(await this.has(key))) return false;
    await copyFile(join(this.folder, key), file);
    return true;
  }

  remove(key: string): Promise<void> {
    return rm(join(this.folder, key), { force: true });
  }
}
