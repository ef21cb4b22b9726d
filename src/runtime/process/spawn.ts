import { randomUUID } from "node:crypto";
import type { Readable } from "node:stream";
import { WorkProblem } from "../problem.js";
import { MARKER_VARIABLE, signalGroup, signalTree } from "./kill.js";
import { SECRET_PREFIX } from "./secrets.js";

export interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface Supervision {
  /** Ends the whole process tree. The call then rejects with the signal's reason. */
  readonly signal: AbortSignal;
  /** Gets whole lines, several at a time. */
  readonly onOutput: (lines: string, stream: "stdout" | "stderr") => void;
  /** An action may start a server. What a check leaves behind is ended with it. */
  readonly mayLeaveChildren?: boolean;
}

export interface Exit {
  readonly exitCode: number | null;
  readonly signal: string | undefined;
}

const GRACE_MS = 1000;
const LONGEST_LINE = 1 << 20;

// Secrets reach a command through its holes only.
function inheritedEnvironment(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith(SECRET_PREFIX)));
}

/** Runs a program in a process group of its own, with standard input closed. */
export async function spawn(
  { program, args, cwd, env }: Invocation,
  { signal, onOutput, mayLeaveChildren }: Supervision,
): Promise<Exit> {
  const { execa } = await import("execa");
  signal.throwIfAborted();
  if ([...args, ...Object.values(env)].some((text) => text?.includes("\0"))) {
    throw new WorkProblem("invalid", "a value holds a NUL character, which no program can be given");
  }
  const marker = randomUUID();
  const child = execa(program, args, {
    cwd,
    env: { ...inheritedEnvironment(), PWD: cwd, ...env, [MARKER_VARIABLE]: marker },
    extendEnv: false,
    stdin: "ignore",
    detached: true,
    buffer: false,
    reject: false,
  });
  const leader = child.pid;
  if (leader === undefined) {
    const { code } = await child;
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
  const flushes = (["stdout", "stderr"] as const).map((name) =>
    readLines(child[name], (lines) => {
      try {
        onOutput(lines, name);
      } catch (error) {
        if (failure === undefined) stop();
        failure ??= error;
      }
    }),
  );
  signal.addEventListener("abort", stop);
  child.once("exit", () => {
    // A child that lives on holds the pipes open. It gets a moment to finish writing, as `tee` needs.
    const release = (): void => {
      if (!mayLeaveChildren) signalTree(leader, marker, "SIGKILL");
      setImmediate(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()));
    };
    timers.push(setTimeout(release, GRACE_MS));
  });
  const result = await child;
  signal.removeEventListener("abort", stop);
  for (const timer of timers) clearTimeout(timer);
  for (const flush of flushes) flush();
  if (signal.aborted) signalTree(leader, marker, "SIGKILL");
  else if (!mayLeaveChildren) signalGroup(leader, "SIGKILL");
  signal.throwIfAborted();
  if (failure !== undefined) throw failure;
  return { exitCode: result.exitCode ?? null, signal: result.signal };
}

/** Gives a function that hands over an unfinished last line. */
function readLines(stream: Readable, deliver: (lines: string) => void): () => void {
  let pending = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const end = pending.length > LONGEST_LINE ? chunk.length : chunk.lastIndexOf("\n") + 1;
    if (end > 0) deliver(pending + chunk.slice(0, end));
    pending = end > 0 ? chunk.slice(end) : pending + chunk;
  });
  return () => {
    if (pending !== "") deliver(pending);
  };
}
