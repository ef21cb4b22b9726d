import { parseDuration } from "../../plan/duration.js";
import type { Expr } from "../../plan/expr.js";
import { WEBHOOK_EVENTS, type Settings } from "../../plan/plan.js";
import { isList, isRecord, toText, toWords, type Value } from "../../plan/value.js";
import { WORKFLOW_OPTIONS } from "../blocks.js";
import type { Attributes } from "../check/attributes.js";
import { check } from "../check/expressions.js";
import { lowerCiSettings } from "./ci-settings.js";
import { fieldsOf } from "./work.js";

type Refuse = (problem: string, help: string) => void;

/** A workflow's `options`. Only the webhook's address may be a secret. */
export function lowerSettings(attributes: Attributes): Settings | undefined {
  const written = attributes.get("options")?.value;
  if (!written) return undefined;
  const context = { ...attributes.contextFor("options"), allowsSecrets: true };
  const fields = fieldsOf(check(written, context, WORKFLOW_OPTIONS).expr);
  const refuse: Refuse = (problem, help) => attributes.refuse("options", problem, help);
  const [signers, sampling, worktree] = ["signers", "sampling", "worktree"].map((name) =>
    given(fields[name]),
  );
  if (typeof sampling === "number" && (sampling < 0 || sampling > 1))
    refuse("`sampling` must be from 0 to 1", "It is the share of passed runs that are kept.");
  const settings: Settings = {
    signers: signers === undefined ? undefined : toText(signers),
    retention: lowerRetention(given(fields["retention"]), refuse),
    sampling: typeof sampling === "number" ? sampling : undefined,
    webhook: lowerWebhook(fields["webhook"], refuse),
    memory: lowerMemory(given(fields["memory"]), refuse),
    maxDenials: count(
      given(fields["max_denials"]),
      "max_denials",
      "It is how many denials stop a task.",
      refuse,
    ),
    worktree:
      isRecord(worktree) && isList(worktree["copy"] ?? null)
        ? { copy: toWords(worktree["copy"] ?? []) }
        : undefined,
    ci: lowerCiSettings(given(fields["ci"]), refuse),
  };
  return Object.values(settings).some((setting) => setting !== undefined) ? settings : undefined;
}

function given(expr: Expr | undefined): Value | undefined {
  return (expr?.op === "const" ? expr.value : undefined) ?? undefined;
}

function lowerRetention(value: Value | undefined, refuse: Refuse): Settings["retention"] {
  if (!isRecord(value)) return undefined;
  const { runs, age } = value;
  return {
    runs: count(runs, "runs", "It says how many runs are kept.", refuse),
    ageMs: typeof age === "string" ? parseDuration(age) : undefined,
  };
}

function lowerMemory(value: Value | undefined, refuse: Refuse): Settings["memory"] {
  if (!isRecord(value)) return undefined;
  const { enabled, every } = value;
  return {
    enabled: typeof enabled === "boolean" ? enabled : undefined,
    every: count(every, "every", "It is the number of tool calls between two saves.", refuse),
  };
}

function count(value: Value | undefined, name: string, help: string, refuse: Refuse): number | undefined {
  if (typeof value !== "number") return undefined;
  if (!Number.isInteger(value) || value < 1) refuse(`\`${name}\` must be a whole number from 1`, help);
  return value;
}

/** With `url = none` there is no webhook, so that a param can turn it off. */
function lowerWebhook(webhook: Expr | undefined, refuse: Refuse): Settings["webhook"] {
  const { url, events } = fieldsOf(webhook);
  if (!url && isRecord(given(webhook)))
    refuse("The webhook has no `url`", "Give it one, or `url = none` to turn it off.");
  if (!url || (url.op === "const" && url.value === null)) return undefined;
  if (url.op === "const" && !/^https?:\/\/\S+$/i.test(toText(url.value)))
    refuse("The webhook's `url` is no web address", "Start it with `https://` or `http://`.");
  const chosen = toWords(given(events) ?? [...WEBHOOK_EVENTS]);
  return { url, events: WEBHOOK_EVENTS.filter((event) => chosen.includes(event)) };
}
