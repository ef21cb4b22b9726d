import { createHash, randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { toText, type ValueRecord } from "../../plan/value.js";
import { WebFailure, type ControllerState } from "./web-failure.js";
import { otherCompile, WebInterface, type Dashboard, type StartReply } from "./web-interface.js";
import { WebSession } from "./web-session.js";

/** A program as the controller lists it. */
type Listed = Pick<Dashboard, "name" | "file">;

const POLL_MS = 500;
const UPTIME_SLACK_SECONDS = 3;
const SHOWN_LOG_LINES = 40;

const STATES: Record<ControllerState, { summary: string; advice: string }> = {
  untouched: {
    summary: "the controller is untouched",
    advice: "The controller is untouched: this action neither stopped it nor replaced its program.",
  },
  stopped: {
    summary: "the controller is now stopped",
    advice: "The controller is now stopped, and its persistent storage is deleted.",
  },
  unknown: {
    summary: "the controller's state is unknown",
    advice: "The controller's state is unknown: it may be stopped, or run either program. Look at it.",
  },
};

const START_BROKE: Finding = {
  severity: "warning",
  message:
    "The server answered the start with HTTP 500. Its monitor needs each located variable written as " +
    "`name AT %IX0.0 : BOOL;`. If they all are, check that Modbus and the other protocols came up.",
};

export async function download(args: ValueRecord, { root, signal }: AdapterHost): Promise<AdapterOutcome> {
  const text = (name: string): string => toText(args[name] ?? "");
  let state: ControllerState = "untouched";
  try {
    const session = new WebSession(text("url"), signal);
    const web = new WebInterface(session);
    const bytes = await readProgram(resolve(root, text("program")));
    const name = uniqueName(text("program"));
    await web.logIn(text("username"), text("password"));
    if ((await web.dashboard()) === "compiling") throw otherCompile();
    const digest = createHash("sha256").update(bytes).digest("hex");
    const program = { name, file: await web.upload(bytes, name, `Downloaded by Trellis. SHA-256 ${digest}`) };
    // If the compiler cannot be spawned, lines of an earlier compile that nobody has read pass for its log.
    await web.compileLog();
    state = "unknown";
    await compile(web, program, signal);
    const reply = await start(web, program);
    const summary = `${session.origin} is running ${name}`;
    const passed = { verdict: "pass", summary, findings: [], compared: 1, read: [], outputs: {} } as const;
    if (reply === "answered") return passed;
    // The terminal shows only the summary of an action that passed.
    return {
      ...passed,
      verdict: "warn",
      summary: `${summary}, but answered the start with HTTP 500`,
      findings: [START_BROKE],
    };
  } catch (error) {
    const { message, facts } = asFailure(error, signal);
    const { summary, advice } = STATES[facts.state ?? state];
    const findings = [{ severity: "error", message: `${message} ${advice}`, detail: facts.detail }] as const;
    return { verdict: facts.verdict ?? "error", summary, findings, compared: 0, read: [], outputs: {} };
  }
}

function asFailure(error: unknown, signal: AbortSignal): WebFailure {
  if (signal.aborted) return new WebFailure("The download was cut short.", { verdict: "fail" });
  return error instanceof WebFailure ? error : new WebFailure(`The download broke: ${String(error)}.`);
}

async function readProgram(path: string): Promise<Buffer<ArrayBuffer>> {
  const bytes = await readFile(path);
  // The server would stop the PLC before it found this out.
  if (bytes.toString().trim() === "") throw new WebFailure("`program` is empty.", { verdict: "invalid" });
  return bytes;
}

/** It tells this download from any other of the same file, and holds nothing that HTML gives a meaning. */
function uniqueName(path: string): string {
  return `${basename(path).replace(/[^\w.-]/g, "_")}-${randomBytes(6).toString("hex")}`;
}

async function compile(web: WebInterface, program: Listed, signal: AbortSignal): Promise<void> {
  await web.compile(program.file, program.name);
  // The log alone would keep us waiting for a compiler that has died.
  while ((await web.dashboard()) === "compiling") await sleep(POLL_MS, undefined, { signal });
  const lines = (await web.compileLog()).trim().split(/\r?\n/);
  // The log names no program. It is ours only if no other was compiled before it was read.
  if ((await dashboardOf(web, program)).running)
    throw new WebFailure("Someone else started the controller during the download.", { verdict: "fail" });
  if (lines.at(-1) === "Compilation finished successfully!") return;
  const rejected = lines.at(-1) === "Compilation finished with errors!";
  const problem = rejected ? "The program did not compile." : "The compiler ended without a result.";
  // Errors cascade, so the first lines are those that tell.
  const hidden = lines.splice(SHOWN_LOG_LINES).length;
  throw new WebFailure(`${problem} A start by hand may run the old program under the new name.`, {
    verdict: rejected ? "fail" : "error",
    state: "stopped",
    detail: lines.join("\n") + (hidden > 0 ? `\nand ${hidden} more lines, at /compilation-logs` : ""),
  });
}

async function start(web: WebInterface, program: Listed): Promise<StartReply> {
  const asked = performance.now();
  const reply = await web.start();
  const { running, uptime } = await dashboardOf(web, program);
  if (!running) {
    throw new WebFailure(
      "The program compiled, but the dashboard says Stopped after the start. " +
        "It also says so of a runtime that is slow to answer, so check the outputs.",
      { verdict: "fail", state: "stopped" },
    );
  }
  // A runtime that the server has lost track of is never stopped, and answers in place of the new one.
  if (!(uptime <= (performance.now() - asked) / 1000 + UPTIME_SLACK_SECONDS))
    throw new WebFailure("The runtime that answers is not the one just started.", { verdict: "fail" });
  return reply;
}

async function dashboardOf(web: WebInterface, { name, file }: Listed): Promise<Dashboard> {
  const shown = await web.dashboard();
  if (shown !== "compiling" && shown.name === name && shown.file === file) return shown;
  throw new WebFailure("The controller shows another program than the one uploaded.", { verdict: "fail" });
}
