/** A worker's folder, and the jobs that are done in it. It knows nothing of Temporal. */
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import type { Verdict } from "../../plan/adapter.js";
import type { Digest } from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import { WorkProblem } from "../../runtime/problem.js";
import { endSurvivors, labelOfChecks, survivorsOfAction } from "../../runtime/process/kill.js";
import { namesIn, parseJson, readText, writeAtomically } from "../../runtime/store/layout.js";
import { RunRecord } from "../../runtime/store/run-record.js";
import { Workspace, type Surroundings } from "../../runtime/work/workspace.js";
import type { Job, Reply, Tree } from "../job.js";
import { Store } from "../store/store.js";
import { carryOut, refusal } from "./carry-out.js";
import { Copy } from "./copy.js";
import { namedIn } from "./named.js";
import { Stock } from "./stock.js";

export type WorkerEvent =
  | {
      readonly type: "worker.ready";
      readonly name: string;
      readonly labels: readonly string[];
      readonly build: string;
    }
  | { readonly type: "job.started"; readonly id: string }
  | {
      readonly type: "job.finished";
      readonly id: string;
      readonly verdict: Verdict;
      readonly summary: string;
      readonly cached: boolean;
    };

export interface WorkshopOptions {
  readonly folder: string;
  readonly store: string;
  readonly surroundingsFor: (root: string, signal: AbortSignal) => Surroundings;
  readonly onEvent: (event: WorkerEvent) => void;
}

/** Left in a job's folder, so that the next worker here finds what a killed one had started. */
interface Mark {
  readonly root: string;
  readonly run: string;
  readonly id: string;
}

interface KnownPlan {
  readonly digest: Digest;
  readonly plan: Plan;
  readonly isNamed: (path: string) => boolean;
}

export class Workshop {
  private action: Promise<unknown> | undefined;
  private known: KnownPlan | undefined;

  private constructor(
    readonly name: string,
    private readonly options: WorkshopOptions,
    private readonly store: Store,
    private readonly stock: Stock,
    private readonly orphans: readonly Mark[],
  ) {}

  /** The caller holds the folder's lock. */
  static async open(options: WorkshopOptions): Promise<Workshop> {
    const { folder } = options;
    writeAtomically(join(folder, ".gitignore"), "*\n");
    const orphans = await clearUp(join(folder, "jobs"));
    await rm(join(folder, "tmp"), { recursive: true, force: true });
    const store = await Store.open(options.store, join(folder, "tmp"));
    return new Workshop(nameOf(folder), options, store, new Stock(join(folder, "stock"), store), orphans);
  }

  /** `cancelled` ends a check. It keeps an action from starting, and never ends one: that could leave a board half written. */
  async take(digest: Digest, cancelled: AbortSignal): Promise<Digest> {
    const job = await this.store.fetchData<Job>(digest);
    const { id } = job;
    const known = await this.planOf(job);
    const mayHarm = known.plan.steps.some(
      (step) => step.id === id && step.kind === "action" && step.risk !== "L0",
    );
    const run = (): Promise<Reply> => this.stock.during(() => this.inCopy(job, known, mayHarm, cancelled));
    if (job.purpose === "survey") {
      if (mayHarm) await this.action;
      return this.store.keepData(await run());
    }
    this.options.onEvent({ type: "job.started", id });
    const reply = await (mayHarm ? this.alone(job, run) : run());
    const { verdict, summary } = reply.outcome;
    this.options.onEvent({ type: "job.finished", id, verdict, summary, cached: reply.cached === true });
    return this.store.keepData(reply);
  }

  /** To wait would start the action long after its approval was checked. */
  private async alone(job: Job, run: () => Promise<Reply>): Promise<Reply> {
    if (this.action)
      return refusal(
        new WorkProblem("error", "another action had begun, so it was not started"),
        job,
        this.name,
      );
    const running = run();
    this.action = running.catch(() => {}).then(() => (this.action = undefined));
    return running;
  }

  private async inCopy(
    job: Job,
    { plan, isNamed }: KnownPlan,
    mayHarm: boolean,
    cancelled: AbortSignal,
  ): Promise<Reply> {
    const { store, name: worker } = this;
    const folder = mkdtempSync(join(this.options.folder, "jobs/"));
    try {
      const copy = new Copy(join(folder, "top"), job.root, await store.fetchData<Tree>(job.tree));
      const run = RunRecord.imagined(copy.root, plan);
      for (const result of job.results) run.state.apply(result);
      writeFileSync(
        join(folder, "mark"),
        JSON.stringify({ root: copy.root, run: run.id, id: job.id } satisfies Mark),
      );
      await copy.fill(this.stock);
      const signal = mayHarm ? new AbortController().signal : cancelled;
      const workspace = new Workspace(run, this.options.surroundingsFor(copy.root, signal));
      const beforeStart = (): void => {
        cancelled.throwIfAborted();
        if (mayHarm) this.requireNoOrphan();
      };
      return await carryOut({ job, worker, copy, workspace, store, isNamed, beforeStart });
    } finally {
      await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
  }

  private requireNoOrphan(): void {
    for (const { root, run, id } of this.orphans) {
      const alive = survivorsOfAction(root, run, id);
      if (alive.length > 0)
        throw new WorkProblem(
          "error",
          `${id} of a worker that was killed is still running, as process ${alive.join(", ")}`,
        );
    }
  }

  private async planOf({ plan: digest }: Job): Promise<KnownPlan> {
    if (this.known?.digest === digest) return this.known;
    const plan = await this.store.fetchData<Plan>(digest);
    return (this.known = { digest, plan, isNamed: namedIn(plan) });
  }
}

/** It outlasts a restart, so that this worker is the one asked about what it ran. */
function nameOf(folder: string): string {
  const file = join(folder, "id");
  const id = readText(file) || randomBytes(3).toString("hex");
  writeAtomically(file, id);
  return `${hostname()}-${id}`;
}

/** Ends the checks that a killed worker left. Gives its actions that live on, whose folders stay. */
async function clearUp(jobs: string): Promise<Mark[]> {
  const orphans: Mark[] = [];
  mkdirSync(jobs, { recursive: true });
  for (const name of namesIn(jobs)) {
    const mark = parseJson<Mark>(readText(join(jobs, name, "mark")));
    if (mark) await endSurvivors(labelOfChecks(mark.root));
    if (mark && survivorsOfAction(mark.root, mark.run, mark.id).length > 0) orphans.push(mark);
    else await rm(join(jobs, name), { recursive: true, force: true }).catch(() => {});
  }
  return orphans;
}
