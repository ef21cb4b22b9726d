import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { CheckResult, Digest } from "../../plan/journal.js";
import { PATHS, readSealed, writeSealed } from "./layout.js";

/** Passed results by the key of all that they belong to. Anything here may be deleted; damage is a miss. */
export class Cache {
  constructor(private readonly root: string) {}

  result(key: Digest): CheckResult | undefined {
    const result = readSealed<CheckResult>(`${this.root}/${PATHS.result(key)}`);
    return result?.evidence?.key === key ? result : undefined;
  }

  storeResult(key: Digest, result: CheckResult): void {
    writeSealed(join(this.root, PATHS.result(key)), result);
  }

  /** A check that runs again must earn its pass again. */
  forgetResult(key: Digest): void {
    rmSync(join(this.root, PATHS.result(key)), { force: true });
  }

  /** Copies an adapter's output to a path that only its content and name decide. */
  storeOutput(file: string, digest: Digest): string {
    const path = PATHS.output(digest, basename(file));
    const target = join(this.root, path);
    mkdirSync(dirname(target), { recursive: true });
    rmSync(target, { force: true });
    copyFileSync(file, target);
    return path;
  }
}
