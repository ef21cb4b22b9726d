/** The Temporal worker inside the project's own command. It runs all workflow code, so that is always of the command's build. */
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { bundleWorkflowCode, Worker } from "@temporalio/worker";
import { PATHS, readSealed, writeSealed } from "../../runtime/store/layout.js";
import type { Server } from "./connect.js";
import { connectNatively, logger } from "./native.js";
import type { HomeActivities } from "./protocol.js";

export interface Host {
  readonly queue: string;
  /** Rejects if the worker breaks, and never resolves. */
  readonly failure: Promise<never>;
  stop(): Promise<void>;
}

export interface HostOptions extends Server {
  readonly queue: string;
  readonly root: string;
  readonly build: string;
  readonly activities?: HomeActivities;
}

/** A server that has gone never confirms a shutdown. */
const LONGEST_STOP_MS = 5000;
const MAX_ACTIVITIES = 2000;

export async function startHost(options: HostOptions): Promise<Host> {
  const { namespace, queue, activities } = options;
  const [connection, code] = await Promise.all([connectNatively(options), workflowCode(options)]);
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue: queue,
    workflowBundle: { code },
    activities,
    maxConcurrentActivityTaskExecutions: MAX_ACTIVITIES,
    // After a kill, the next command waits this long for the server to give up on the last.
    stickyQueueScheduleToStartTimeout: "1s",
  });
  const running = worker.run();
  const failure = running.then(() => new Promise<never>(() => {}));
  failure.catch(() => {});
  return {
    queue,
    failure,
    async stop() {
      if (worker.getState() === "RUNNING") worker.shutdown();
      const stopped = running.finally(() => connection.close()).catch(() => {});
      await Promise.race([stopped, setTimeout(LONGEST_STOP_MS, undefined, { ref: false })]);
    },
  };
}

/** A bundle fits only the version of the SDK that made it, so it is made here, once. */
async function workflowCode({ root, build }: HostOptions): Promise<string> {
  const file = join(root, PATHS.workflowCode);
  const load = createRequire(join(import.meta.dirname, "/"));
  const key = `${build} ${(load("@temporalio/worker/package.json") as { version: string }).version}`;
  const kept = readSealed<{ key: string; code: string }>(file);
  if (kept?.key === key) return kept.code;
  const workflowsPath = load.resolve("#workflows");
  const { code } = await bundleWorkflowCode({ workflowsPath, logger });
  writeSealed(file, { key, code });
  return code;
}
