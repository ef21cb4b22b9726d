/** A git repository with a pipeline, and the machines that run its jobs. */
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import { afterAll, onTestFinished } from "vitest";
import { compileTo, type LoadOptions } from "../../src/api/index.js";
import { BIN } from "../support/project.js";

export type Variables = Record<string, string>;

export interface JobResult {
  readonly result: "success" | "failure" | "skipped";
  readonly log: string;
  /** The top of its checkout. */
  readonly workspace: string;
}

/** How a test makes one job differ from an ordinary one. */
export interface Twist {
  readonly variables?: Variables;
  /** Called with the checkout, once it and the artifacts are there. */
  readonly meddle?: (workspace: string) => void;
  /** Saves the time of the steps after the first that fails. */
  readonly stopsAtFailure?: boolean;
}

/** Gives a maker of folders, which last until the file's tests have ended. */
export function folders(): () => string {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "trellis-")));
  afterAll(() => rmSync(base, { recursive: true, force: true }));
  return () => mkdtempSync(`${base}/`);
}

export function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

export function git(cwd: string, ...args: string[]): string {
  const identity = [
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
    "-c",
    "commit.gpgsign=false",
  ];
  return execaSync("git", [...identity, ...args], { cwd }).stdout;
}

export class Origin {
  readonly top: string;

  constructor(
    readonly newFolder: () => string,
    files: Variables,
    readonly folder = "",
  ) {
    this.top = newFolder();
    git(this.top, "init", "--quiet", "--initial-branch=main");
    this.commit(files);
  }

  get root(): string {
    return join(this.top, this.folder);
  }

  get head(): string {
    return git(this.top, "rev-parse", "HEAD");
  }

  commit(files: Variables): void {
    for (const [path, text] of Object.entries(files)) write(join(this.root, path), text);
    git(this.top, "add", "--all");
    git(this.top, "commit", "--quiet", "--allow-empty", "--message=Change");
  }

  async pipeline(target: "github" | "gitlab", options: LoadOptions = {}): Promise<string> {
    return (await compileTo(target, { cwd: this.root, ...options })).text;
  }

  clone(): string {
    const workspace = this.newFolder();
    git(workspace, "clone", "--quiet", this.top, ".");
    return workspace;
  }

  /** A machine's variables. Its `apt-get` and `sudo` install nothing, and say what they were asked. */
  machine(programs: Variables = { trellis: TRELLIS }): Variables {
    const home = this.newFolder();
    const standIns = { "apt-get": '#!/bin/sh\necho "apt-get $*"', sudo: '#!/bin/sh\nshift\nexec "$@"' };
    for (const [name, text] of Object.entries({ ...standIns, node: NODE, npm: NPM, ...programs }))
      write(join(home, "bin", name), text);
    return {
      HOME: home,
      TMPDIR: home,
      PATH: `${home}/bin:/usr/bin:/bin`,
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
    };
  }
}

const NODE = `#!/bin/sh\nexec "${process.execPath}" "$@"`;
const NPM = `#!/bin/sh\nexec "${execaSync("sh", ["-c", "command -v npm"]).stdout}" "$@"`;
export const TRELLIS = `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"`;

export async function bash(
  script: string,
  cwd: string,
  env: Variables,
): Promise<{ passed: boolean; log: string }> {
  const args = ["--noprofile", "--norc", "-eo", "pipefail", "-c", script];
  const { exitCode, all } = await execa("bash", args, {
    cwd,
    env,
    extendEnv: false,
    stdin: "ignore",
    all: true,
    reject: false,
  });
  return { passed: exitCode === 0, log: `${all}\n` };
}

export function filesIn(folder: string): string[] {
  const names = statSync(folder, { throwIfNoEntry: false })
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
    : [];
  return names.filter((name) => statSync(join(folder, name)).isFile()).sort();
}

/** As an artifact does, it forgets the files' modes. */
export function copyAsArtifact(from: string, to: string): void {
  cpSync(from, to, { recursive: true });
  for (const name of filesIn(to)) chmodSync(join(to, name), 0o644);
}

export type Reply = readonly [status: number, body: unknown];

/** A platform's API on loopback, until the test ends. */
export async function serve(answer: (request: IncomingMessage) => Reply): Promise<string> {
  const server = createServer((request, response) => {
    const [status, body] = answer(request);
    response
      .writeHead(status, { connection: "close" })
      .end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Its build differs every time, so a release of anything but the verify job's bytes shows. */
export const BOARD = {
  "main.trellis": `workflow board {
  param token: secret
  mandatory phase lint { check style { run = "grep -q good design.txt", inputs = ["design.txt"] } }
  mandatory phase build {
    needs = [lint], from = standard
    check image { run = "./build.sh", inputs = ["design.txt"], outputs = { image = "out/image" } }
  }
  gate release { needs = [build], publish = { image = build.image.image } }
  action flash {
    needs = [release], risk = L2, impact = ["Replaces the design"]
    run = "./flash.sh \${release.image}", env = { TOKEN = token }
  }
}`,
  ".gitignore": "out/\n",
  "design.txt": "good\n",
  "notes.txt": "No check reads this.\n",
  "build.sh":
    '#!/bin/sh\nmkdir -p out\nprintf \'#!/bin/sh\\necho "image %s"\\n\' "$$-$HOME" > out/image\nchmod +x out/image\n',
  "flash.sh":
    '#!/bin/sh\nset -e\ntest "$TOKEN" = hunter22\ntest -z "${TRELLIS_CI_TOKEN:-}"\n"$1" >> "$BOARD"\n',
};
