import { execFileSync } from "node:child_process";
import { onTestFinished, vi } from "vitest";
import { changeAdapters } from "../../src/adapters/change/adapters.js";
import { mapValues, type ValueRecord } from "../../src/plan/value.js";
import { Project, scratchFolder } from "../support/project.js";

/** A project in a git repository, with these files committed on `main`. */
export class Repository extends Project {
  constructor(files: Record<string, string> = {}, { source = "", top = ".", committed = true } = {}) {
    super(source, files);
    onTestFinished(() => void vi.unstubAllEnvs());
    this.git("init", "-q", "-b", "main", "--template=", top);
    if (committed) this.commit("Begin");
  }

  git(...args: string[]): string {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const env = { PATH: process.env["PATH"] };
    return execFileSync("git", [...identity, ...args], { cwd: this.root, env, encoding: "utf8" }).trim();
  }

  commit(message: string): string {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  check(name: string, args: ValueRecord = {}) {
    return runAdapter(name, args, this.root);
  }
}

export function runAdapter(name: string, args: ValueRecord, root: string) {
  const adapter = changeAdapters.find(({ signature }) => signature.name === name)!;
  const defaults = mapValues(adapter.signature.args, (argument) => argument.default ?? null);
  const exec = () => Promise.reject(new Error("not used"));
  const host = { root, workDir: scratchFolder(), signal: new AbortController().signal, exec };
  return adapter.run({ ...defaults, ...args }, host);
}
