import type { RunEvent } from "../plan/journal.js";
import type { WebhookEvent } from "../plan/plan.js";
import { toText } from "../plan/value.js";
import type { StepSummary } from "./summary.js";
import { Values } from "./work/values.js";
import type { Workspace } from "./work/workspace.js";

/** A journal's event, or a step as its run left it. */
export type News = RunEvent | StepSummary;

interface Notice {
  readonly event: WebhookEvent;
  readonly id: string;
  readonly rule?: string;
  readonly message: string;
}

const TIMEOUT_MS = 5000;

/** Posts what the workflow's webhook asks for. It never rejects: it gives a warning for each thing that went wrong. */
export async function notify(news: readonly News[], workspace: Workspace): Promise<RunEvent[]> {
  const webhook = workspace.plan.settings?.webhook;
  if (!webhook) return [];
  const url = (): string => toText(new Values(workspace, "real").of(webhook.url));
  const notices = news.flatMap(noticeOf).filter(({ event }) => webhook.events.includes(event));
  const problems = await Promise.all(notices.map((notice) => post(url, notice, workspace)));
  return [...new Set(problems)].flatMap((problem) =>
    problem === undefined ? [] : { type: "run.warned", message: `the webhook was not told: ${problem}` },
  );
}

function noticeOf(news: News): Notice | [] {
  if (!("type" in news)) {
    const { id, status, reason, checks = [] } = news;
    const isFailure = (each: { status: string }): boolean =>
      each.status === "failed" || each.status === "error";
    const causes = checks.filter(isFailure).map((check) => `${check.id}: ${check.summary}`);
    return isFailure({ status }) ? { event: "task_failure", id, message: reason ?? causes.join("; ") } : [];
  }
  if (news.type === "task.reopened")
    return {
      event: "task_failure",
      id: news.id,
      message: `${news.cause} failed, so the task is tried again`,
    };
  if (news.type === "task.refused") {
    const stray = news.objections["trellis.writes"];
    return stray
      ? { event: "rule_violation", id: news.id, rule: "trellis.writes", message: stray.summary }
      : [];
  }
  // The hook that denied a tool call has told of it already.
  if (news.type !== "policy.decided" || news.decision !== "deny" || news.call !== undefined) return [];
  return { event: "rule_violation", id: news.id, rule: news.rule, message: news.message };
}

/** Gives what went wrong, in words that do not hold the address. */
async function post(
  url: () => string,
  notice: Notice,
  { plan, run, surroundings }: Workspace,
): Promise<string | undefined> {
  const { workflow, profile } = plan;
  // Chat services show `text`, and read `<...>` in it as a mention or a link.
  const text = `${workflow}: ${notice.id}: ${notice.message}`
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
  try {
    const address = URL.parse(url());
    if (!address || !/^https?:$/.test(address.protocol)) return "its `url` is no web address";
    if (address.username !== "") return "its `url` holds a user name, which is not sent";
    const response = await fetch(address, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({
        ...notice,
        workflow,
        profile: profile.name,
        run: run.id,
        at: new Date().toISOString(),
        text,
      }),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.ok ? undefined : `it answered with status ${response.status}`;
  } catch (error) {
    if (!(error instanceof Error)) return String(error);
    if (error.name === "TimeoutError") return `it gave no answer within ${TIMEOUT_MS / 1000}s`;
    const { cause } = error;
    return cause instanceof Error
      ? `it could not be reached (${"code" in cause ? String(cause.code) : cause.message})`
      : surroundings.secrets.mask(error.message);
  }
}
