import { randomUUID } from "node:crypto";
import { closeSync } from "node:fs";
import type { Readable } from "node:stream";
import type { Options } from "execa";
import { WorkProblem } from "../problem.js";
import { treeEnvironment } from "../worktrees/environment.js";
import { SHELL_NAME } from "./command.js";
import { MARKER_VARIABLE, signalGroup, signalTree } from "./kill.js";
import { openPipe } from "./pipes.js";
import { SECRET_PREFIX } from "./secrets.js";

export interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Its standard input, which is closed if there is none. */
  readonly stdin?: string;
}

export interface Supervision {
  /** Ends the whole process tree. The call then rejects with the signal's reason. */
  readonly signal: AbortSignal;
  /** Gets whole lines, several at a time. */
  readonly onOutput: (lines: string, stream: "stdout" | "stderr") => void;
  /** An action may start a server. What a check leaves behind is ended with it. */
  readonly isAction?: boolean;
  /** What a later command can find its processes by, should this one be killed. */
  readonly label?: string;
}

export interface Exit {
  readonly exitCode: number | null;
  readonly signal: string | undefined;
}

const GRACE_MS = 1000;
const LONGEST_LINE = 1 << 20;

/** Runs a program in a process group of its own. */
export async function spawn(
  { program, args, cwd, env, stdin }: Invocation,
  { signal, onOutput, isAction, label = "" }: Supervision,
): Promise<Exit> {
  const { execa } = await import("execa");
  signal.throwIfAborted();
  if ([...args, ...Object.values(env)].some((text) => text?.includes("\0"))) {
    throw new WorkProblem("invalid", "a value holds a NUL character, which no program can be given");
  }
  const marker = label + randomUUID();
  const pipes = process.platform === "linux" ? [openPipe(), openPipe()] : [];
  const child = execa(program, args, {
    cwd,
    env: { ...inheritedEnvironment(), ...treeEnvironment(cwd), PWD: cwd, ...env, [MARKER_VARIABLE]: marker },
    extendEnv: false,
    // execa takes any descriptor, though its types know only the first few.
    stdio: [
      stdin === undefined ? "ignore" : Buffer.from(stdin),
      pipes[0]?.writer ?? "pipe",
      pipes[1]?.writer ?? "pipe",
    ] as Options["stdio"],
    detached: true,
    buffer: false,
    reject: false,
  });
  for (const { writer } of pipes) closeSync(writer);
  const streams = [pipes[0]?.reader ?? child.stdout, pipes[1]?.reader ?? child.stderr];
  const closeStreams = (): void => streams.forEach((stream) => stream?.destroy());
  const leader = child.pid;
  if (leader === undefined) {
    const { code } = await child.finally(closeStreams);
    throw new WorkProblem(
      "error",
      `\`${program}\` ${code === "ENOENT" ? "was not found" : `could not be started (${code})`}`,
    );
  }

  const timers: NodeJS.Timeout[] = [];
  let failure: unknown;
  const stop = (): void => {
    signalTree(leader, marker, "SIGTERM");
    timers.push(setTimeout(() => signalTree(leader, marker, "SIGKILL"), GRACE_MS));
  };
  const fail = (error: unknown): void => {
    if (failure === undefined) stop();
    failure ??= error;
  };
  const readings = streams.flatMap(
    (stream, index) =>
      (stream && readLines(stream, (lines) => onOutput(lines, index === 0 ? "stdout" : "stderr"), fail)) ??
      [],
  );
  signal.addEventListener("abort", stop);
  child.once("exit", () => {
    // A child that lives on holds the pipes open. It gets a moment to finish writing, as `tee` needs.
    const release = (): void => {
      if (!isAction) signalTree(leader, marker, "SIGKILL");
      setImmediate(closeStreams);
    };
    timers.push(setTimeout(release, GRACE_MS));
  });
  const [result] = await Promise.all([child, ...readings]);
  signal.removeEventListener("abort", stop);
  for (const timer of timers) clearTimeout(timer);
  if (signal.aborted) signalTree(leader, marker, "SIGKILL");
  else if (!isAction) signalGroup(leader, "SIGKILL");
  signal.throwIfAborted();
  if (failure !== undefined) throw failure;
  return { exitCode: result.exitCode ?? null, signal: result.signal };
}

/** Node gives a child a socket for its input, on which Linux cannot open `/dev/stdin`. The shell makes a real pipe. */
export function piped(invocation: Invocation): Invocation {
  if (invocation.stdin === undefined) return invocation;
  const args = ["-c", 'command -p cat | exec "$@"', SHELL_NAME, invocation.program, ...invocation.args];
  return { ...invocation, program: "/bin/sh", args };
}

// Secrets reach a command through its holes only.
function inheritedEnvironment(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith(SECRET_PREFIX)));
}

/** Ends when the stream is closed and its unfinished last line is delivered too. */
function readLines(
  stream: Readable,
  onLines: (lines: string) => void,
  onError: (error: unknown) => void,
): Promise<void> {
  let pending = "";
  const deliver = (lines: string): void => {
    try {
      if (lines !== "") onLines(lines);
    } catch (error) {
      onError(error);
    }
  };
  stream.setEncoding("utf8").on("error", onError);
  stream.on("data", (chunk: string) => {
    const end = pending.length > LONGEST_LINE ? chunk.length : chunk.lastIndexOf("\n") + 1;
    if (end > 0) deliver(pending + chunk.slice(0, end));
    pending = end > 0 ? chunk.slice(end) : pending + chunk;
  });
  return new Promise((resolve) => stream.once("close", () => resolve(deliver(pending))));
}
