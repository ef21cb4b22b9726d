import {
  ActivityCancellationType,
  ActivityFailure,
  proxyActivities,
  sleep,
  TimeoutFailure,
} from "@temporalio/workflow";
import type { Digest } from "../../../plan/journal.js";
import type { Loss } from "../../job.js";
import type { Delivery, WorkerActivities } from "../protocol.js";

/** The worker keeps a step's own timeout, which is at most 24 days. */
const LONGEST = "25 days";
/** Most jobs have ended by then, and cost no roll call. */
const FIRST_CALL_MS = 2000;

/** Takes one job to a worker. A verdict is a value in the store, so only a lost worker is a reason to try again. */
export async function trellisJob(delivery: Delivery): Promise<Digest | Loss> {
  const { job, queue, attempts, patienceMs, claimMs, rollCall } = delivery;
  const worker = proxyActivities<WorkerActivities>({
    taskQueue: queue,
    startToCloseTimeout: LONGEST,
    scheduleToStartTimeout: claimMs,
    heartbeatTimeout: patienceMs,
    retry: { maximumAttempts: attempts, initialInterval: 100 },
    cancellationType: ActivityCancellationType.ABANDON,
  });
  try {
    const reply = worker.carryOut(job);
    return await (rollCall === undefined ? reply : Promise.race([reply, callRoll(rollCall, patienceMs)]));
  } catch (error) {
    if (!(error instanceof ActivityFailure)) throw error;
    const { cause } = error;
    if (!(cause instanceof TimeoutFailure)) return { lost: "broken", message: cause?.message };
    return { lost: cause.timeoutType === "SCHEDULE_TO_START" ? "unclaimed" : "silent" };
  }
}

async function callRoll(queue: string, patienceMs: number): Promise<never> {
  const workers = proxyActivities<WorkerActivities>({
    taskQueue: queue,
    scheduleToStartTimeout: patienceMs,
    startToCloseTimeout: patienceMs,
  });
  for (let pause = FIRST_CALL_MS; ; pause = Math.min(pause * 2, 10 * patienceMs)) {
    await sleep(pause);
    await workers.answer();
  }
}
