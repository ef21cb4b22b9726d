import { setMaxListeners } from "node:events";
import type { RunEvent } from "../plan/journal.js";
import { hasTasks } from "../plan/plan.js";
import { admission } from "./approvals/signalled.js";
import { OutcomeUnknown, type Conductor, type Engine } from "./engine.js";
import { assess, type Assessment, type Intent } from "./interpreter/assess.js";
import { succeeded } from "./interpreter/verdicts.js";
import { CANCEL_POLL_MS, requestedCancellation, type Cancellation } from "./store/activity.js";
import { withdrawAllBut } from "./store/release.js";
import type { RunRecord } from "./store/run-record.js";
import { summarise, unknownOutcomes, type RunSummary } from "./summary.js";
import { releaseChanged } from "./work/freshness.js";
import { perform } from "./work/perform.js";
import { Workspace, type Surroundings } from "./work/workspace.js";

export interface DriveOptions {
  readonly jobs: number;
  /** Run every check again, whatever is known of it. */
  readonly force: boolean;
  readonly verifyOnly: boolean;
  /** An agent gave the command, and does the tasks itself: none is started. */
  readonly byAgent?: boolean;
  readonly onEvent: (event: RunEvent) => void;
}

/** Records `first`, then does what the interpreter asks until the run can go no further. The caller holds the lock. */
export function drive(
  run: RunRecord,
  first: RunEvent | undefined,
  options: DriveOptions,
  surroundings: Surroundings,
): Promise<RunSummary> {
  return new Driver(run, options, surroundings).drive(first);
}

class Driver {
  private readonly stop = new AbortController();
  private readonly running = new Map<string, Promise<void>>();
  private readonly workspace: Workspace;
  /** The checks that passed in an earlier command. */
  private readonly carriedOver: Set<string>;
  private cancellation: Cancellation | undefined;

  constructor(
    private readonly run: RunRecord,
    private readonly options: DriveOptions,
    private readonly surroundings: Surroundings,
  ) {
    setMaxListeners(0, this.stop.signal);
    this.workspace = new Workspace(run, { ...surroundings, signal: this.stop.signal });
    this.carriedOver = new Set(run.state.checks.keys());
  }

  async drive(first: RunEvent | undefined): Promise<RunSummary> {
    const { run, stop } = this;
    const { signal } = this.surroundings;
    const earlier = run.records.length;
    const interrupt = (): void => stop.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener("abort", interrupt);
    const watch = setInterval(() => this.heedCancellation(false), CANCEL_POLL_MS);
    try {
      if (first) await this.begin(first);
      const { engine } = this.surroundings;
      await (engine ? this.follow(engine) : this.work());
      if (this.cancellation) this.record(this.cancellation);
    } finally {
      clearInterval(watch);
      signal.removeEventListener("abort", interrupt);
      this.withdrawAllBut(["passed"]);
    }
    // Like a crash, a lost worker leaves the run open, with a start that has no end.
    if (stop.signal.reason instanceof OutcomeUnknown)
      this.record({ type: "run.warned", message: stop.signal.reason.message });
    if (this.cancellation || stop.signal.reason instanceof OutcomeUnknown) return this.summary();
    stop.signal.throwIfAborted();
    return this.finish(run.records.slice(earlier));
  }

  private async begin(first: RunEvent): Promise<void> {
    const tasks = await this.taskKeeper();
    const earlier = (await tasks?.beforeGoingOn(this.workspace, this.options.byAgent === true)) ?? [];
    for (const event of [...earlier, first]) this.record(event);
  }

  private async taskKeeper(): Promise<typeof import("./tasks/between.js") | undefined> {
    return hasTasks(this.run.plan) ? import("./tasks/between.js") : undefined;
  }

  private async work(): Promise<void> {
    const { running, stop } = this;
    let queue: Intent[] = [];
    for (;;) {
      if (queue.length === 0) queue = this.assess().next.toReversed();
      while (running.size < this.options.jobs) {
        const intent = queue.pop();
        if (intent?.do === "action" && !intent.action.handler) this.heedCancellation(true);
        if (!intent || stop.signal.aborted) break;
        this.start(intent);
      }
      if (running.size === 0) return;
      await Promise.race(running.values());
    }
  }

  /** The engine's interpreter chooses the work, and the journal has the last word. */
  private async follow(engine: Engine): Promise<void> {
    const { running, stop, workspace } = this;
    const { jobs, verifyOnly } = this.options;
    const heed = async (asked: Pick<Intent, "do" | "id">): Promise<void> => {
      const intent = this.assess().next.find((each) => each.do === asked.do && each.id === asked.id);
      if (intent?.do === "action" && !intent.action.handler) this.heedCancellation(true);
      if (!intent || stop.signal.aborted) return;
      this.start(intent);
      await running.get(intent.id);
    };
    const admit: Conductor["admit"] = (approval) => this.record(admission(approval, this.run));
    await engine
      .conduct({ workspace, signal: stop.signal, jobs, verifyOnly, perform: heed, admit })
      .catch((error: unknown) => stop.abort(error));
    await Promise.all(running.values());
  }

  private start(intent: Intent): void {
    const work = perform(intent, this.options, (event) => this.record(event), this.workspace).then(() => {
      // A stale release must not outlast the failure that closes its gate, even if the run is then killed.
      const verdict = this.run.state.checks.get(intent.id)?.verdict;
      if (verdict !== undefined && !succeeded(verdict)) this.withdrawAllBut(["passed", "pending"]);
    });
    this.running.set(
      intent.id,
      work.catch((error: unknown) => this.stop.abort(error)).finally(() => this.running.delete(intent.id)),
    );
  }

  private async finish(events: readonly RunEvent[]): Promise<RunSummary> {
    const { state, plan } = this.run;
    const summary = this.summary();
    if (plan.settings?.webhook) {
      const { notify } = await import("./webhook.js");
      for (const warning of await notify([...events, ...summary.steps], this.workspace)) this.record(warning);
    }
    // `verify` passes over an action that waits or is approved, and must leave its run open.
    const open =
      summary.requests.length > 0 || (this.options.verifyOnly && state.awaited.size > 0 && !state.isSpent);
    const stop = { type: "run.stopped", status: summary.status, open } as const;
    const tasks = await this.taskKeeper();
    if (tasks) await tasks.comeToRest(stop, (event) => this.record(event), this.workspace);
    else this.record(stop);
    return summary;
  }

  /** An action that changes something is left to end, and if it fails, so is its handler: they leave a board in a known state. */
  private heedCancellation(beforeAction: boolean): void {
    const { state } = this.run;
    if (this.stop.signal.aborted || unknownOutcomes(state).length > 0 || (state.isSpent && !beforeAction))
      return;
    this.cancellation = requestedCancellation(this.surroundings.root, this.run.id);
    if (this.cancellation) this.stop.abort();
  }

  private record(event: RunEvent): void {
    this.run.append(event);
    if (event.type === "check.finished") this.carriedOver.delete(event.id);
    this.options.onEvent(event);
  }

  private withdrawAllBut(kept: readonly string[]): void {
    const { state, plan } = this.run;
    // No step follows the last action to notice that it wrote into a gate's folder.
    const isIntact = (id: string): boolean =>
      state.unverified !== "acted" || releaseChanged(id, this.workspace) === undefined;
    withdrawAllBut(this.surroundings.root, plan.workflow, () =>
      [...this.assess().steps].flatMap(([id, { status }]) =>
        kept.includes(status) && isIntact(id) ? id : [],
      ),
    );
  }

  private assess(): Assessment {
    return assess(this.run.state, {
      running: new Set(this.running.keys()),
      verifyOnly: this.options.verifyOnly,
    });
  }

  private summary(): RunSummary {
    return summarise(this.run, this.options.verifyOnly, this.carriedOver);
  }
}
