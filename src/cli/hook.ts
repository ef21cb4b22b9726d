/** `trellis hook AGENT`. It does without commander and Node's streams, which take longer to load than a call takes to judge. */
import { readSync, writeSync } from "node:fs";
import { answerHook, type HookRequest } from "../agent/hook.js";
import { own } from "../plan/value.js";
import { isSystemError } from "../runtime/problem.js";
import { abortOnSignals, EXIT } from "./exit.js";

type HookCall = Pick<HookRequest, "agent" | "event" | "directory" | "file" | "mistake">;

const FLAGS: Readonly<Record<string, string>> = {
  "-C": "directory",
  "--directory": "directory",
  "-f": "file",
  "--file": "file",
  "--format": "format",
};
const OTHER_COMMANDS = ["install", "uninstall", "help"];
const MAX_INPUT_BYTES = 256_000_000;

/** Gives `false`, having done nothing, for any other command line. */
export async function answerIfHookCall(args: readonly string[]): Promise<boolean> {
  const call = hookCallOf(args);
  if (!call) return false;
  // Until it has been judged, a call is blocked.
  process.exitCode = EXIT.invalid;
  const launch = { cwd: process.cwd(), env: process.env };
  const reply = await answerHook({ ...call, ...launch, readInput, signal: abortOnSignals });
  write(1, reply.stdout);
  write(2, reply.stderr);
  process.exitCode = reply.exitCode;
  return true;
}

export function hookCallOf(args: readonly string[]): HookCall | undefined {
  if (args.includes("-h") || args.includes("--help")) return undefined;
  const queue = args.flatMap(
    (arg) => /^(--\w+)=(.*)|^(-[Cf])(.+)/s.exec(arg)?.slice(1).filter(Boolean) ?? arg,
  );
  const flags: Record<string, string | undefined> = {};
  const words: string[] = [];
  let unknown: string | undefined;
  for (let arg = queue.shift(); arg !== undefined; arg = queue.shift()) {
    const flag = own(FLAGS, arg);
    if (flag !== undefined && queue.length > 0) flags[flag] = queue.shift();
    else if (arg.startsWith("-")) unknown ??= arg;
    else words.push(arg);
  }
  const [command, agent, event, extra = unknown] = words;
  if (command !== "hook" || agent === undefined || OTHER_COMMANDS.includes(agent)) return undefined;
  const mistake = extra === undefined ? undefined : `\`trellis hook\` cannot use \`${extra}\`.`;
  return { agent, event, directory: flags["directory"], file: flags["file"], mistake };
}

function readInput(): string {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_INPUT_BYTES;) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = patiently(() => readSync(0, chunk));
    if (length === 0) return new TextDecoder().decode(Buffer.concat(chunks));
    chunks.push(chunk.subarray(0, length));
    size += length;
  }
  throw new Error(`The hook's input is larger than ${MAX_INPUT_BYTES / 1e6} MB.`);
}

function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) done += patiently(() => writeSync(descriptor, bytes, done));
}

/** An agent may hand over pipes that do not block. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (!isSystemError(error) || error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
