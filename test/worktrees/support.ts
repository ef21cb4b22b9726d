import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as trellis from "../../src/api/index.js";
import { openWorktree, removeWorktree, type WorktreeOptions } from "../../src/api/worktree.js";
import { Project } from "../support/project.js";

export const SOURCE = 'workflow w { phase p { check c { run = "true" } } }';
const SETTINGS = [
  "user.name=Test",
  "user.email=test@example.invalid",
  "commit.gpgsign=false",
  "protocol.file.allow=always",
];

export function git(cwd: string, ...args: string[]): string {
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  return execFileSync("git", [...settings, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
}

export function commit(cwd: string): void {
  git(cwd, "add", "--all");
  git(cwd, "commit", "--quiet", "--allow-empty", "--message", "Change");
}

export function write(folder: string, path: string, text = "text"): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** A project that is a repository with one commit. */
export class Repository extends Project {
  constructor(source = SOURCE, files: Record<string, string> = {}) {
    super(source, { ".gitignore": "node_modules\n*.log\n.env\n", "a.txt": "a", ...files });
    git(this.root, "init", "--quiet", "--template=", "--initial-branch=main");
    commit(this.root);
  }

  open(options: WorktreeOptions = {}) {
    return openWorktree({ cwd: this.root, name: "t", ...options });
  }

  removeTree(name = "t") {
    return removeWorktree(name, { cwd: this.root });
  }

  async obstacles(name = "t") {
    return (await this.removeTree(name)).obstacles.map(({ kind, paths }) => [kind, ...paths].join(" "));
  }
}

export async function runIn({ file }: { file: string }, options: trellis.RunOptions = {}) {
  return trellis.run(await trellis.load({ file }), options);
}
