import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { vi } from "vitest";
import { startTemporal } from "../../scripts/servers.js";
import type { RunOptions } from "../../src/api/index.js";
import { exitCodeOf } from "../../src/cli/exit.js";
import { PATHS } from "../../src/runtime/store/layout.js";
import { lacks } from "../support/optional.js";
import { BIN, type Project } from "../support/project.js";

export const HAS_NO_TEMPORAL = lacks("temporal", "@temporalio");

type Env = Record<string, string>;

/** A real command in the background, with all that it has printed. */
export function background(args: string[], cwd: string, env: Env) {
  const child = execa(process.execPath, [BIN, ...args], {
    cwd,
    env: { FORCE_COLOR: "0", ...env },
    all: true,
    reject: false,
    forceKillAfterDelay: false,
  });
  let said = "";
  child.all.on("data", (text) => (said += text));
  const ended = child.then((result) => result);
  return {
    ended,
    said: () => said,
    says: (text: string) =>
      vi.waitFor(
        () => {
          if (!said.includes(text)) throw new Error(`It has only said: ${said}`);
        },
        { timeout: 60_000, interval: 20 },
      ),
    kill: (signal: NodeJS.Signals = "SIGKILL") => (child.kill(signal), ended),
  };
}

let workflowCode: string | undefined;

/** Bundling the workflow code takes seconds, so only the first project does it. */
function primed(project: Project): Project {
  if (workflowCode && !project.has(PATHS.workflowCode)) project.write(PATHS.workflowCode, workflowCode);
  return project;
}

async function sharingCode<Result>(project: Project, work: () => Promise<Result>): Promise<Result> {
  primed(project);
  const result = await work();
  if (project.has(PATHS.workflowCode)) workflowCode ??= project.read(PATHS.workflowCode);
  return result;
}

export type Worker = ReturnType<typeof background> & { name: string; folder: string };

/** A real server, a store, and workers in folders of their own. */
export class Fleet {
  readonly env: Env;
  private readonly workers: Worker[] = [];

  private constructor(
    readonly folder: string,
    readonly server: Awaited<ReturnType<typeof startTemporal>>,
  ) {
    this.env = { ...server.env, TRELLIS_STORE: join(folder, "store") };
  }

  static async start(settings: string[] = []): Promise<Fleet> {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "trellis-fleet-")));
    return new Fleet(folder, await startTemporal(folder, settings));
  }

  async worker(
    args: string[] = [],
    env: Env = {},
    folder = join(this.folder, `worker-${this.workers.length}`),
  ): Promise<Worker> {
    mkdirSync(folder, { recursive: true });
    const worker = { ...background(["worker", ...args], folder, { ...this.env, ...env }), folder, name: "" };
    this.workers.push(worker);
    await worker.says(" is ready");
    worker.name = /^(\S+) is ready/m.exec(worker.said())![1]!;
    return worker;
  }

  json(project: Project, args: string, env: Env = {}) {
    return sharingCode(project, () => project.json(args, { ...this.env, ...env }));
  }

  /** Through the library, as each command takes over a second to load Temporal's SDK. */
  async call(project: Project, options: RunOptions = {}, how: "run" | "verify" = "run") {
    const temporal = { address: this.env["TEMPORAL_ADDRESS"], store: this.env["TRELLIS_STORE"] };
    const summary = await sharingCode(project, () => project[how]({ temporal, ...options }));
    return { exitCode: exitCodeOf(summary), ...summary };
  }

  run(project: Project, more = "", env: Env = {}) {
    return this.json(project, `run --engine temporal ${more}`.trim(), env);
  }

  running(project: Project, ...more: string[]) {
    return background(["run", "--engine", "temporal", ...more], primed(project).root, this.env);
  }

  async temporal(...args: string[]) {
    return (await execa("temporal", args, { env: this.env })).stdout;
  }

  async stop() {
    await Promise.all(this.workers.map((worker) => worker.kill()));
    await this.server.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
