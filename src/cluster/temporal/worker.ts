import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { Worker } from "@temporalio/worker";
import pLimit from "p-limit";
import { TrellisError } from "../../runtime/problem.js";
import { Secrets } from "../../runtime/process/secrets.js";
import { Locked, withLock } from "../../runtime/store/lock.js";
import { Workshop, type WorkshopOptions } from "../worker/workshop.js";
import { openClient, unreachable, type Server } from "./connect.js";
import { connectNatively } from "./native.js";
import { queuesOf, type WorkerActivities } from "./protocol.js";

export interface ServeOptions extends Server, WorkshopOptions {
  readonly labels: readonly string[];
  readonly jobs: number;
  readonly build: string;
  readonly signal: AbortSignal;
}

const HEARTBEAT_MS = 500;
const QUESTIONS_AT_ONCE = 100;

/** Takes jobs until `signal` fires. It then gives its checks back, and lets an action end. */
export async function serve(options: ServeOptions): Promise<void> {
  const { folder } = options;
  mkdirSync(folder, { recursive: true });
  await withLock(folder, () => poll(options)).catch((error: unknown) => {
    if (!(error instanceof Locked)) throw error;
    throw new TrellisError("broken", `Another worker is using ${folder}. Start each in a folder of its own.`);
  });
}

async function poll(options: ServeOptions): Promise<void> {
  const { namespace, labels, jobs, build, signal } = options;
  await (await openClient(options)).connection.close();
  const workshop = await Workshop.open(options);
  const { name } = workshop;
  const connection = await connectNatively(options);
  const queues = queuesOf(build);
  // The labels share the machine's cores.
  const turns = pLimit(jobs);
  const create = (taskQueue: string, slots: number, activities: WorkerActivities): Promise<Worker> =>
    Worker.create({
      connection,
      namespace,
      taskQueue,
      activities,
      identity: name,
      maxConcurrentActivityTaskExecutions: slots,
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
    });
  const atOnce = activitiesOf((job, cancelled) => workshop.take(job, cancelled));
  const inTurn = activitiesOf((job, cancelled) => turns(() => workshop.take(job, cancelled)));
  const workers = await Promise.all([
    ...labels.map((label) => create(queues.work(label), jobs, inTurn)),
    ...[...labels.map(queues.ask), queues.worker(name)].map((queue) =>
      create(queue, QUESTIONS_AT_ONCE, atOnce),
    ),
  ]);
  const stop = (): void => workers.forEach((worker) => worker.getState() === "RUNNING" && worker.shutdown());
  const running = workers.map((worker) => worker.run().finally(stop));
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();
  else options.onEvent({ type: "worker.ready", name, labels, build });
  const [failed] = (await Promise.allSettled(running)).filter((each) => each.status === "rejected");
  await connection.close();
  if (failed) throw unreachable(options, failed.reason);
}

function activitiesOf(take: Workshop["take"]): WorkerActivities {
  return {
    answer: async () => {},
    async carryOut(job) {
      const context = Context.current();
      setMaxListeners(0, context.cancellationSignal);
      const heart = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
      try {
        return await take(job, context.cancellationSignal);
      } catch (error) {
        // A failure goes into Temporal's history, so it has no stack and no secret.
        const message = context.cancellationSignal.aborted
          ? "it was stopped"
          : error instanceof Error
            ? error.message
            : String(error);
        throw Object.assign(ApplicationFailure.retryable(new Secrets().mask(message)), { stack: "" });
      } finally {
        clearInterval(heart);
      }
    },
  };
}
