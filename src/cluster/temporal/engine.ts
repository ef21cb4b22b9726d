import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { WorkflowNotFoundError, type Client, type WorkflowHandle } from "@temporalio/client";
import type { Cluster } from "../../plan/journal.js";
import type { Conductor, Engine, Workers } from "../../runtime/engine.js";
import { PATHS } from "../../runtime/store/layout.js";
import { Dispatcher } from "../home/dispatcher.js";
import { Store } from "../store/store.js";
import { openClient, unreachable } from "./connect.js";
import { temporalCourier } from "./courier.js";
import { homeActivities } from "./home-activities.js";
import { startHost, type Host } from "./host.js";
import { MESSAGES, queuesOf, workflowIdOf, type HomeActivities, type Turn } from "./protocol.js";
import { untilAborted } from "./until.js";

const TIDYING_MS = 5000;

export class TemporalEngine implements Engine {
  readonly workers: Workers;
  private host: Promise<Host> | undefined;
  private conducted: string | undefined;

  private constructor(
    private readonly client: Client,
    store: Store,
    private readonly cluster: Cluster,
    private readonly root: string,
    private readonly build: string,
  ) {
    const courier = temporalCourier(client, cluster, build, () => this.hosting(randomUUID()));
    this.workers = new Dispatcher(store, courier, cluster.patienceMs);
  }

  static async open(cluster: Cluster, root: string, build: string): Promise<TemporalEngine> {
    const store = await Store.open(cluster.store, join(root, PATHS.scratch));
    return new TemporalEngine(await openClient(cluster), store, cluster, root, build);
  }

  async conduct(conductor: Conductor): Promise<void> {
    const { workspace, signal, jobs, verifyOnly } = conductor;
    const turn: Turn = { token: randomUUID(), jobs, verifyOnly };
    const run = (this.conducted = workspace.run.id);
    await this.endJobsOf(run);
    await this.through(run, homeActivities(conductor, turn.token), signal, async (workflow) => {
      const isAtRest = await workflow.executeUpdate<boolean, [Turn]>(MESSAGES.drive, { args: [turn] });
      if (!isAtRest) await workflow.result();
      return isAtRest;
    });
  }

  /** Ends once something was decided after the journal's first `lines`, or the run's workflow has ended. */
  awaitDecision(run: string, lines: number, signal: AbortSignal, isStillAsked: () => boolean): Promise<void> {
    return this.through(run, undefined, signal, async (workflow) => {
      if (isStillAsked())
        await workflow.executeUpdate(MESSAGES.awaitDecision, { args: [lines] }).catch(unlessEnded);
      return true;
    });
  }

  async forget(run: string): Promise<void> {
    const workflow = this.client.workflow.getHandle(workflowIdOf(run));
    // Only this command's own run has a worker to end it in good order. One that is left over expires.
    const ending = (): Promise<unknown> =>
      run === this.conducted
        ? workflow.signal(MESSAGES.end).then(() => workflow.result())
        : workflow.terminate();
    await this.client.withDeadline(Date.now() + TIDYING_MS, ending).catch(() => {});
    if (run !== this.conducted) await this.endJobsOf(run);
  }

  async close(): Promise<void> {
    await this.host?.then(
      (host) => host.stop(),
      () => {},
    );
    await this.client.connection.close();
  }

  /** A killed command leaves its checks running on workers. A worker ends no action for this. */
  private async endJobsOf(run: string): Promise<void> {
    const { client, build } = this;
    const query = `TaskQueue = '${queuesOf(build).home(run)}' AND WorkflowType = 'trellisJob' AND ExecutionStatus = 'Running'`;
    const ending = async (): Promise<void> => {
      for await (const { workflowId } of client.workflow.list({ query }))
        await client.workflow.getHandle(workflowId).terminate().catch(unlessEnded);
    };
    await client.withDeadline(Date.now() + TIDYING_MS, ending).catch(() => {});
  }

  /** Hosts a run's workflow, and has `use` speak to it until that gives `true`. */
  private async through(
    run: string,
    activities: HomeActivities | undefined,
    signal: AbortSignal,
    use: (workflow: WorkflowHandle) => Promise<boolean>,
  ): Promise<void> {
    const host = await this.hosting(run, activities);
    const speak = async (): Promise<void> => {
      while (!signal.aborted && !(await use(await this.workflowOf(run, host.queue))));
    };
    // A call that is left open would be retried, and keep the process alive.
    await untilAborted(
      Promise.race([this.client.withAbortSignal(signal, speak), host.failure]),
      signal,
    ).catch((error: unknown) => {
      signal.throwIfAborted();
      throw unreachable(this.cluster, error);
    });
  }

  /** No build replays another's history: it starts a new execution, which reads the journal. */
  private async workflowOf(run: string, taskQueue: string): Promise<WorkflowHandle> {
    const workflowId = workflowIdOf(run);
    const existing = await this.client.workflow.getHandle(workflowId).describe().catch(unlessEnded);
    return this.client.workflow.start("trellisRun", {
      workflowId,
      taskQueue,
      workflowIdConflictPolicy:
        existing && existing.taskQueue !== taskQueue ? "TERMINATE_EXISTING" : "USE_EXISTING",
      workflowExecutionTimeout: "30 days",
    });
  }

  private hosting(name: string, activities?: HomeActivities): Promise<Host> {
    const { root, build } = this;
    return (this.host ??= startHost({
      ...this.cluster,
      queue: queuesOf(build).home(name),
      root,
      build,
      activities,
    }));
  }
}

function unlessEnded(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}
