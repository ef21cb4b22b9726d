import { randomUUID } from "node:crypto";
import type { Client } from "@temporalio/client";
import type { Cluster, Digest } from "../../plan/journal.js";
import type { Courier, Loss } from "../job.js";
import { unreachable } from "./connect.js";
import type { Host } from "./host.js";
import { queuesOf, type Delivery } from "./protocol.js";
import { untilAborted } from "./until.js";

const CHECK_ATTEMPTS = 3;

/** Each job is a small workflow of its own, so that a command with no run under way can ask workers too. */
export function temporalCourier(
  client: Client,
  cluster: Cluster,
  build: string,
  hosting: () => Promise<Host>,
): Courier {
  const queues = queuesOf(build);
  const { patienceMs } = cluster;
  async function deliver(
    delivery: Omit<Delivery, "patienceMs">,
    id: string,
    signal: AbortSignal,
  ): Promise<Digest | Loss> {
    const host = await hosting();
    signal.throwIfAborted();
    const workflowId = `trellis-job-${randomUUID()}`;
    const answer = client.workflow.execute<(delivery: Delivery) => Promise<Digest | Loss>>("trellisJob", {
      workflowId,
      taskQueue: host.queue,
      args: [{ ...delivery, patienceMs }],
      memo: { step: id },
      workflowExecutionTimeout: "30 days",
    });
    try {
      return await untilAborted(Promise.race([answer, host.failure]), signal);
    } catch (error) {
      // The worker learns of it from its next heartbeat.
      await client
        .withDeadline(Date.now() + 2000, () => client.workflow.getHandle(workflowId).terminate())
        .catch(() => {});
      signal.throwIfAborted();
      throw unreachable(cluster, error);
    }
  }
  return {
    toLabel: (label, job, id, signal) =>
      deliver(
        { job, queue: queues.work(label), attempts: CHECK_ATTEMPTS, rollCall: queues.ask(label) },
        id,
        signal,
      ),
    askLabel: (label, job, id, signal) =>
      deliver({ job, queue: queues.ask(label), attempts: CHECK_ATTEMPTS, claimMs: patienceMs }, id, signal),
    toWorker: (name, job, id, signal, claimMs = patienceMs) =>
      deliver({ job, queue: queues.worker(name), attempts: 1, claimMs }, id, signal),
  };
}
