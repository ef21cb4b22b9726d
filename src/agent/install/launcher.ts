import { realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { quoteWord, searchUpward, statOf, unlessMissing } from "../../api/agent-support.js";

/** How a hook's command finds Trellis. Only `path` is tied to one machine. */
export type Launcher = "dependency" | "PATH" | "path";

export interface Installation {
  /** The script of the `trellis` command. */
  readonly script: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

const LOCAL_BIN = "node_modules/.bin/trellis";

export function launcherFor(root: string, { script, env }: Installation): Launcher {
  if (searchUpward(root, (folder) => statOf(join(folder, LOCAL_BIN)) !== undefined)) return "dependency";
  // What npx and `npm run` put on PATH is gone when the agent runs, and other programs are named trellis too.
  const first = (env["PATH"] ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"))
    .map((folder) => unlessMissing(() => realpathSync(join(folder, "trellis"))))
    .find(Boolean);
  return first === realpathSync(script) ? "PATH" : "path";
}

/**
 * The shell command that runs Trellis with `args`. It holds no variable but `projectVariable`, since Gemini CLI
 * puts the values of variables into the text of its settings.
 */
export function launch(
  launcher: Launcher,
  args: readonly string[],
  { script, projectVariable }: { readonly script: string; readonly projectVariable?: string },
): string {
  const words = args.map(quoteWord).join(" ");
  if (launcher === "PATH") return `trellis ${words}`;
  if (launcher === "path")
    return `${quoteWord(process.execPath)} ${quoteWord(realpathSync(script))} ${words}`;
  const enter = projectVariable === undefined ? "" : `cd "\${${projectVariable}:-.}"; `;
  const climb = `until [ -x ${LOCAL_BIN} ] || [ . -ef .. ]; do cd .. || break; done`;
  // The agent may hand it to the user's own shell, which need not be a POSIX one.
  return `sh -c ${quoteWord(`exec "$(${enter}${climb}; pwd)/${LOCAL_BIN}" ${words}`)}`;
}

/** Whether a command only runs Trellis's hook for an agent. One that does more is the user's. */
export function isOwnCommand(command: string, agent: string): boolean {
  const unquoted = command.replace(/ \|\| exit \d$/, "").replace(/\\.|'[^']*'|"[^"]*"/g, "");
  const runsHook = new RegExp(`\\btrellis(?:\\.cjs|-gates)?["']? (?:.* )?hook ${agent}\\b`);
  return runsHook.test(command) && !/[;&|<>\n]/.test(unquoted);
}
