import { writeFileSync } from "node:fs";
import { execa } from "execa";
import { quoteWord } from "../../src/runtime/process/command.js";

interface Session {
  cwd: string;
  env?: Record<string, string>;
  prompt?: string;
  answer?: string;
  /** A file that gets the screen as it grows. */
  copy?: string;
}

/** Runs a command on a real pseudo-terminal, and types `answer` once `prompt` has appeared. */
export async function inTerminal(command: string[], { cwd, env = {}, prompt, answer, copy }: Session) {
  // A new terminal has no size, and so no room for progress.
  const full = [
    "/bin/sh",
    "-c",
    '/bin/stty cols 100 rows 30 && exec "$@"',
    "sh",
    "env",
    "TERM=xterm",
    "NO_COLOR=",
    ...Object.entries(env).map((pair) => pair.join("=")),
    ...command,
  ];
  const args =
    process.platform === "linux"
      ? ["-qec", full.map(quoteWord).join(" "), "/dev/null"]
      : ["-q", "/dev/null", ...full];
  const child = execa("script", args, { cwd, env: { SHELL: "/bin/sh" }, reject: false });
  let screen = "";
  child.stdout.on("data", (chunk) => {
    const hadPrompt = prompt === undefined || screen.includes(prompt);
    screen += String(chunk);
    if (copy) writeFileSync(copy, screen);
    if (!hadPrompt && screen.includes(prompt)) child.stdin.write(answer ?? "");
  });
  return { exitCode: (await child).exitCode, screen };
}
