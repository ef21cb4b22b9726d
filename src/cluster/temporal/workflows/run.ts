import {
  ActivityCancellationType,
  allHandlersFinished,
  ApplicationFailure,
  CancellationScope,
  condition,
  defineSignal,
  defineUpdate,
  proxyActivities,
  setHandler,
  workflowInfo,
} from "@temporalio/workflow";
import { assess } from "../../../runtime/interpreter/assess.js";
import {
  MESSAGES,
  type HomeActivities,
  type Reader,
  type SignalledApproval,
  type Turn,
} from "../protocol.js";
import { Follower } from "./follower.js";

const home = proxyActivities<HomeActivities>({
  startToCloseTimeout: "30 days",
  retry: { maximumAttempts: 1 },
  cancellationType: ActivityCancellationType.ABANDON,
});

/**
 * One run. It lives for as long as the run is open, and interprets the plan whenever a command has a turn.
 * The journal holds all else, so an execution whose history has grown long simply ends, and the next reads that.
 */
export async function trellisRun(): Promise<void> {
  const approvals: SignalledApproval[] = [];
  let decidedLine = 0;
  let hasEnded = false;
  let current: CancellationScope | undefined;

  const decided = (line: number): void => void (decidedLine = Math.max(decidedLine, line));
  setHandler(defineSignal<[number]>(MESSAGES.decided), decided);
  setHandler(defineSignal<[Partial<SignalledApproval> | undefined]>(MESSAGES.approve), (given) => {
    const { id, subject, by, line } = given ?? {};
    if (typeof line === "number") decided(line);
    else
      approvals.push({
        id: String(id),
        subject: String(subject),
        by: typeof by === "string" && by ? by : "a signal",
      });
  });
  setHandler(defineSignal(MESSAGES.end), () => void (hasEnded = true));
  setHandler(defineUpdate<void, [number]>(MESSAGES.awaitDecision), (lines) =>
    condition(() => hasEnded || approvals.length > 0 || decidedLine > lines),
  );
  setHandler(defineUpdate<boolean, [Turn]>(MESSAGES.drive), async (turn) => {
    // Only one command holds the project's lock, so an earlier turn's was killed.
    current?.cancel();
    current = new CancellationScope();
    const isAtRest = await current.run(() => interpret(turn, approvals));
    hasEnded ||= !isAtRest;
    return isAtRest;
  });
  await condition(() => hasEnded);
  current?.cancel();
  await condition(allHandlersFinished);
}

/** Gives `false` where it stopped only because the history is long. */
async function interpret(
  { token, jobs, verifyOnly }: Turn,
  approvals: SignalledApproval[],
): Promise<boolean> {
  const story = new Follower();
  const reader = (): Reader => ({ token, from: story.position });
  const running = new Map<string, Promise<void>>();
  let idleAt: number | undefined;
  for (;;) {
    while (story.isBehind && !story.isStopped) story.take(await home.read(reader()));
    const [approval] = approvals;
    if (approval && !story.isStopped) {
      story.take(await home.admit(reader(), approval));
      approvals.shift();
      continue;
    }
    const { state, isStopped, position } = story;
    const isLong = workflowInfo().continueAsNewSuggested && idleAt !== undefined;
    const next =
      state && !isStopped && !isLong
        ? assess(state, { running: new Set(running.keys()), verifyOnly }).next
        : [];
    if (running.size === 0) {
      if (next.length === 0) return isStopped || !isLong;
      if (idleAt === position)
        throw ApplicationFailure.nonRetryable(`The journal does not call for ${next[0]?.id}`);
      idleAt = position;
    }
    for (const { id, do: verb } of next.slice(0, jobs - running.size)) {
      const work = home.perform(reader(), { do: verb, id }).then((passage) => {
        story.take(passage);
        running.delete(id);
      });
      running.set(id, work);
    }
    await Promise.race(running.values());
  }
}
