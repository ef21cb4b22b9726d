/** Sends checks and actions to workers, and takes in what comes back. */
import { formatDuration } from "../../plan/duration.js";
import type { Digest, Manifest, RunEvent } from "../../plan/journal.js";
import { LOCAL_LABEL, type Work } from "../../plan/plan.js";
import { producersRead, workExprs } from "../../plan/uses.js";
import { toWords } from "../../plan/value.js";
import {
  OutcomeUnknown,
  type Errand,
  type Order,
  type RemoteAttempt,
  type Tools,
  type Workers,
} from "../../runtime/engine.js";
import { succeeded } from "../../runtime/interpreter/verdicts.js";
import { asProblem, WorkProblem } from "../../runtime/problem.js";
import type { Log } from "../../runtime/process/log.js";
import { outcomeOfProblem } from "../../runtime/work/attempt.js";
import { resolveCall, type Call } from "../../runtime/work/call.js";
import { resolveWork } from "../../runtime/work/inputs.js";
import { Values } from "../../runtime/work/values.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import type { Courier, Job, Loss, Reply } from "../job.js";
import type { Store } from "../store/store.js";
import { bringBack, setAside, unsentTwins } from "./bring-back.js";
import { Packer, type Packed } from "./pack.js";
import { holderOf, labelOf } from "./placement.js";
import { outcomeOfAll, rebased, requireSameTools, staleHere, unsent, withWarnings } from "./replies.js";

/** Each round may find the files that the last round's includes name. */
const MAX_ROUNDS = 20;
/** How long the worker that ran a check has to answer for it, before any with its label is asked. */
const OWN_WORKER_MS = 3000;

/** A job, but for the folder that it works in. */
interface Draft {
  readonly job: Omit<Job, "purpose" | "place">;
  readonly call: Call;
  readonly packed: Packed;
}

export class Dispatcher implements Workers {
  private readonly packer: Packer;
  private readonly tools = new Map<string, Promise<Tools>>();
  private readonly reserved = new Map<string, string>();
  private readonly absentWorkers = new Set<string>();
  private plan: Promise<Digest> | undefined;

  constructor(
    private readonly store: Store,
    private readonly courier: Courier,
    private readonly patienceMs: number,
  ) {
    this.packer = new Packer(store);
  }

  takes(id: string, workspace: Workspace): boolean {
    return labelOf(id, workspace) !== LOCAL_LABEL;
  }

  toolsOf(id: string, workspace: Workspace): Promise<Tools> {
    const [worker] = workspace.state.checks.get(id)?.workers ?? [];
    const tools = this.tools.get(id) ?? this.survey(id, worker, workspace).then((reply) => reply.tools);
    this.tools.set(id, tools);
    return tools;
  }

  async reserve(id: string, workspace: Workspace): Promise<void> {
    this.reserved.set(id, (await this.survey(id, undefined, workspace)).worker);
  }

  async prepare(order: Order, workspace: Workspace): Promise<Errand> {
    const { id } = order;
    const draft = await this.draft(order, [], workspace);
    const holder = holderOf(id, workspace.state.index);
    const mayHarm = "risk" in holder && holder.risk !== "L0";
    return (place, log) =>
      (mayHarm
        ? this.act(draft, place, log, workspace)
        : this.examine(order, draft, place, log, workspace)
      ).catch((error: unknown) => {
        workspace.surroundings.signal.throwIfAborted();
        const problem = asProblem(error);
        if (!problem) throw error;
        if (mayHarm)
          throw new OutcomeUnknown(
            `${id} was handed to ${this.reserved.get(id)}, and then ${problem.message}.`,
          );
        return { outcome: outcomeOfProblem(problem), durationMs: 0, workers: [], tools: {}, cached: false };
      });
  }

  private async act(draft: Draft, place: string, log: Log, workspace: Workspace): Promise<RemoteAttempt> {
    const { id } = draft.job;
    const worker = this.reserved.get(id);
    if (worker === undefined) throw new Error(`No worker is reserved for ${id}`);
    const job = await this.store.keepData({ ...draft.job, purpose: "work", place } satisfies Job);
    const reply = await this.read(
      await this.courier.toWorker(worker, job, id, workspace.surroundings.signal),
      "that worker",
    );
    // It may have installed something.
    this.tools.clear();
    log.write(reply.log);
    // The action has ended, so what becomes of its files must not hide that.
    const doubts = await bringBack(reply.changes, draft.packed.entries, place, this.store, workspace).then(
      (paths) =>
        paths.map((path) => `${path} is left as it is here. The worker's is under ${setAside(place)}`),
      (error: unknown) => [
        `Not all that it wrote has come back: ${asProblem(error)?.message ?? String(error)}`,
      ],
    );
    return { ...reply, outcome: withWarnings(reply.outcome, doubts), workers: [reply.worker], cached: false };
  }

  private async examine(
    order: Order,
    first: Draft,
    place: string,
    log: Log,
    workspace: Workspace,
  ): Promise<RemoteAttempt> {
    const more: string[] = [];
    for (let round = 0, draft = first; round < MAX_ROUNDS; round++) {
      const replies = await this.spread(draft, place, workspace);
      const lacking = replies.flatMap((reply) => unsent(reply, draft.packed.entries, workspace));
      // Only with such a file at hand does it do what it would here: add to it, keep it or replace it.
      const twins = replies.flatMap((reply) => unsentTwins(reply, draft.packed.entries, workspace));
      const news = [...lacking, ...twins].filter((path) => !more.includes(path));
      if (lacking.length === 0 && news.length === 0)
        return this.accept(replies, draft, place, log, workspace);
      more.push(...news);
      draft = await this.draft(
        { ...order, key: twins.length > 0 ? undefined : draft.job.key },
        more,
        workspace,
      );
    }
    throw new WorkProblem("error", `it keeps asking for files that git ignores, such as ${more.at(-1)}`);
  }

  private async spread({ job, call }: Draft, place: string, workspace: Workspace): Promise<Reply[]> {
    const { id, root } = job;
    const label = labelOf(id, workspace);
    const scenarios =
      call.kind === "adapter" && call.adapter.merge ? toWords(call.args["scenarios"] ?? []).length : 1;
    const count = Math.max(Math.min(workspace.state.index.checks.get(id)?.check.spread ?? 1, scenarios), 1);
    const shares = Array.from({ length: count }, async (_share, index) => {
      const own = count === 1 ? { place } : { place: `${place}/share-${index + 1}`, share: { index, count } };
      const digest = await this.store.keepData({ ...job, ...own, purpose: "work" } satisfies Job);
      const answer = await this.courier.toLabel(label, digest, id, workspace.surroundings.signal);
      return rebased(await this.read(answer, `a worker with the label \`${label}\``), {
        root,
        place: own.place,
      });
    });
    await Promise.allSettled(shares);
    return Promise.all(shares);
  }

  private async accept(
    replies: readonly Reply[],
    draft: Draft,
    place: string,
    log: Log,
    workspace: Workspace,
  ): Promise<RemoteAttempt> {
    for (const reply of replies) log.write(reply.log);
    const changes = replies.flatMap((reply) => reply.changes);
    const { entries } = draft.packed;
    const [refused] = await bringBack(changes, entries, place, this.store, workspace);
    if (refused !== undefined)
      throw entries.has(refused)
        ? new WorkProblem("fail", `its result is void: ${refused} changed while it ran`)
        : new WorkProblem("error", `it wrote ${refused}, which cannot be put there. List it in \`outputs\``);
    const outcome = withWarnings(
      await outcomeOfAll(replies, draft.call, place),
      staleHere(replies, workspace),
    );
    if (succeeded(outcome.verdict)) requireSameTools(replies);
    const tools = replies[0]?.tools ?? {};
    this.tools.set(draft.job.id, Promise.resolve(tools));
    return {
      outcome,
      tools,
      durationMs: Math.max(...replies.map(({ durationMs }) => durationMs)),
      workers: [...new Set(replies.map(({ worker }) => worker))],
      cached: replies.every(({ cached }) => cached),
    };
  }

  private async survey(id: string, preferred: string | undefined, workspace: Workspace): Promise<Reply> {
    const { signal } = workspace.surroundings;
    const label = labelOf(id, workspace);
    const { job } = await this.draft({ id, files: namedBy(id, workspace) }, [], workspace);
    const digest = await this.store.keepData({ ...job, purpose: "survey", place: "survey" } satisfies Job);
    let answer: Digest | Loss | undefined;
    if (preferred !== undefined && !this.absentWorkers.has(preferred)) {
      answer = await this.courier.toWorker(
        preferred,
        digest,
        id,
        signal,
        Math.min(OWN_WORKER_MS, this.patienceMs),
      );
      if (typeof answer !== "string") this.absentWorkers.add(preferred);
    }
    if (typeof answer !== "string") answer = await this.courier.askLabel(label, digest, id, signal);
    const reply = await this.read(answer, `a worker with the label \`${label}\``);
    const { verdict, summary } = reply.outcome;
    if (verdict === "pass" || verdict === "warn") return reply;
    throw new WorkProblem(verdict, summary);
  }

  private async draft(
    { id, files, key, force }: Order,
    more: readonly string[],
    workspace: Workspace,
  ): Promise<Draft> {
    const { root, state } = workspace;
    const work = workOf(id, workspace);
    const call = resolveCall(work, new Values(workspace, "masked"), workspace);
    const packed = await this.packer.pack(work, files, more, workspace);
    const results = producersRead(workExprs(work)).flatMap((of): RunEvent[] => {
      const [gate, check] = [state.gates.get(of), state.checks.get(of)];
      if (gate) return [{ type: "gate.finished", id: of, result: gate }];
      return check ? [{ type: "check.finished", id: of, result: check }] : [];
    });
    const fixed = Object.fromEntries(Object.entries(files).filter(([path]) => path.startsWith("/")));
    const plan = await (this.plan ??= this.store.keepData(workspace.plan));
    return {
      call,
      packed,
      job: { plan, id, text: call.text, results, root, tree: packed.digest, fixed, key, force },
    };
  }

  private read(answer: Digest | Loss, who: string): Promise<Reply> {
    if (typeof answer === "string") return this.store.fetchData(answer);
    const time = formatDuration(this.patienceMs);
    const messages = {
      unclaimed: `${who} did not turn up within ${time}. Start \`trellis worker\`, of this build of Trellis`,
      silent: `${who} fell silent for ${time}`,
      broken: `${who} broke off: ${answer.message}`,
    };
    throw new WorkProblem("error", messages[answer.lost]);
  }
}

function workOf(id: string, { state }: Workspace): Exclude<Work, { kind: "confirm" }> {
  const { work } = holderOf(id, state.index);
  if (work.kind === "confirm") throw new Error(`${id} is for a person`);
  return work;
}

function namedBy(id: string, workspace: Workspace): Manifest {
  const { index } = workspace.state;
  const step = index.step(index.stepIdOf(id));
  if (!step) throw new Error(`${id} is not in its own plan`);
  const { files, laterScripts, shared } = resolveWork(
    workOf(id, workspace),
    step,
    index.checks.get(id)?.position ?? 0,
    workspace,
  );
  return workspace.tree.manifest([...files, ...laterScripts, ...shared]);
}
