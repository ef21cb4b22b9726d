import type { AdapterHost, ExecOptions } from "../../plan/adapter.js";
import { requireRoom } from "../files/room.js";
import { CappedText } from "./capped-text.js";
import { piped, spawn, type Supervision } from "./spawn.js";

/** What a declared adapter needs besides. */
export interface FedOptions extends ExecOptions {
  readonly stdin?: string;
  /** Rewrites output before it is logged. */
  readonly conceal?: (lines: string) => string;
}

export function adapterHost(root: string, workDir: string, supervision: Supervision): AdapterHost {
  return {
    root,
    workDir,
    signal: supervision.signal,
    async exec(
      program,
      args,
      { cwd = root, env = {}, onLine, onStdout, stop, stdin, conceal }: FedOptions = {},
    ) {
      const output = new CappedText();
      supervision.onOutput(`$ ${[program, ...args].join(" ")}\n`, "stderr");
      const onOutput: Supervision["onOutput"] = (lines, stream) => {
        if (onStdout && stream === "stdout") return onStdout(lines);
        supervision.onOutput(conceal?.(lines) ?? lines, stream);
        output.append(lines);
        if (onLine) for (const line of lines.replace(/\r?\n$/, "").split(/\r?\n/)) onLine(line);
      };
      const signal = stop ? AbortSignal.any([supervision.signal, stop]) : supervision.signal;
      const exitCode = await spawn(piped({ program, args, cwd, env, stdin }), {
        ...supervision,
        signal,
        onOutput,
      }).then(
        (exit) => exit.exitCode,
        (error: unknown) => {
          supervision.signal.throwIfAborted();
          if (stop?.aborted && error === stop.reason) return null;
          throw error;
        },
      );
      if (!supervision.isAction) requireRoom(workDir);
      return { exitCode, output: output.toString() };
    },
  };
}
