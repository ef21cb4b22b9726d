import { join, relative, resolve } from "node:path";
import { judge } from "../../guard/judge.js";
import type { Judgement, Ruling, ToolCall } from "../../guard/rails.js";
import { shortened } from "../../plan/wording.js";
import { TrellisError } from "../../runtime/problem.js";
import { Secrets } from "../../runtime/process/secrets.js";
import { PATHS } from "../../runtime/store/layout.js";
import { CallLog, type ToolEntry } from "../../runtime/tasks/call-log.js";
import { realDisk } from "../../runtime/tasks/disk.js";
import { handOver } from "../../runtime/tasks/limits.js";
import { saveMemory } from "../../runtime/tasks/memory.js";
import { findEntry } from "../project.js";
import type { Guarding } from "./guarding.js";
import { guardingOf } from "./kept-guarding.js";
import { readToolCall } from "./read-call.js";

export interface CheckToolOptions {
  /** Where the search for `main.trellis` starts. The call's own folder is `call.cwd`. */
  readonly cwd?: string;
  readonly file?: string;
  /** Repeats are counted for each session while no task is open. */
  readonly session?: string;
  /** The agent's id for the call. One that comes twice is counted once. */
  readonly callId?: string;
  /** `false` where nobody can be asked: an `ask` then becomes a denial that says how a person does it. */
  readonly canAsk?: boolean;
  /** `false` only judges: nothing is counted or recorded. */
  readonly record?: boolean;
}

const LONGEST_TEXT = 300;

/** The log that was last used, so that a caller that stays alive reads each line once. */
let openLog: CallLog | undefined;

/** Judges one tool call by the project's policies and its open task, and records it. */
export async function checkTool(given: ToolCall, options: CheckToolOptions = {}): Promise<Ruling> {
  const call = readToolCall(given);
  if (typeof call === "string") throw new TrellisError("invalid", `This is no tool call: ${call}.`);
  const { session = "default", callId, canAsk = true, record = true } = options;
  const entry = findEntry(options);
  const guarding = await guardingOf(entry);
  const { rails, turn } = guarding;
  const log = logAt(join(entry.root, turn?.file ?? PATHS.sessionCalls(session)));
  const secrets = new Secrets();
  const text = shortened(secrets.mask(textOf(call)), LONGEST_TEXT);
  const earlier = callId === undefined ? undefined : log.calls.get(callId);
  const isSecondFiring = earlier?.text === text;
  if (isSecondFiring && earlier.decision === "deny") return rulingOf(earlier);
  const stop = turn?.limits && handOver(turn.limits, log, Number(!isSecondFiring));
  const repeats = isSecondFiring ? log.repeatsBefore(earlier) : log.repeats;
  const judgement: Judgement = stop ? { ...stop, marks: [] } : judge(call, rails, realDisk, repeats);
  const ruling = rulingOf(judgement.decision === "ask" && !canAsk ? leftToPerson(judgement) : judgement);
  // With no run there is no trace, so only what a later call or a person may need is kept.
  if (record && (turn || ruling.rule !== null || judgement.marks.length > 0)) {
    const written = ruling.decision === "deny" ? [] : writtenBy(call, rails.root);
    const tool = call.name ?? call.tool;
    const [message, { marks, asked }] = [secrets.mask(ruling.message), judgement];
    await keep(
      { kind: "tool", tool, text, callId, ...ruling, message, marks, written, asked },
      log,
      guarding,
    );
  }
  return ruling;
}

function logAt(file: string): CallLog {
  if (openLog?.file !== file || !openLog.catchUp()) openLog = new CallLog(file);
  return openLog;
}

async function keep(
  entry: ToolEntry,
  log: CallLog,
  { rails: { root }, turn, reportsTo }: Guarding,
): Promise<void> {
  const [task, denialsBefore] = [turn?.limits?.id, log.denials];
  log.append(entry, task);
  if (turn?.memory && log.calls.size % turn.memory.every === 0) saveMemory(root, turn.memory, log);
  if (reportsTo !== undefined && log.denials > denialsBefore)
    await (await import("./report-denial.js")).reportDenial(root, reportsTo, task, entry);
}

function rulingOf({ decision, rule, message }: Ruling): Ruling {
  return { decision, rule, message };
}

function leftToPerson(judgement: Judgement): Judgement {
  const message = `${judgement.message} This agent cannot put that question, so ask the person to do it themselves.`;
  return { ...judgement, decision: "deny", message };
}

function textOf({ command, path, files, input }: ToolCall): string {
  return command ?? path ?? files?.map((file) => file.path).join(" ") ?? JSON.stringify(input ?? {});
}

function writtenBy({ tool, path, files = [], cwd = "" }: ToolCall, root: string): string[] {
  return [...files, ...(path === undefined ? [] : [{ operation: tool, path }])]
    .filter(({ operation }) => operation === "write" || operation === "delete")
    .map((file) => relative(root, resolve(root, cwd, file.path)));
}
