import type { ExecResult } from "../../plan/adapter.js";
import type { Stage } from "./stage.js";

export interface ToolCall {
  readonly program: string;
  readonly args: readonly string[];
  /** Picks the lines to keep. The output of a tool is capped, but no such line may be missed. */
  readonly isError: RegExp;
  readonly isWarning: RegExp;
  /** Matches a complaint about a file that is not there, and captures its name. */
  readonly missingFile?: RegExp;
  /** Standard output is the result, and no part of the log. */
  readonly keepsStdout?: boolean;
}

export interface ToolRun extends ExecResult {
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  readonly stdout: string;
}

const MAX_LINES = 5000;

/** Relative, because Icarus and Yosys put these folders into shell commands without quoting. */
export const CONTAINED = {
  HOME: ".",
  TMP: ".",
  TEMP: ".",
  TMPDIR: ".",
  XDG_STATE_HOME: undefined,
  XDG_DATA_HOME: undefined,
  IVERILOG_DUMPER: undefined,
  IVERILOG_ICONFIG: undefined,
  VERILATOR_TEST_FLAGS: undefined,
  MAKEFLAGS: undefined,
};

/** Runs a tool on the stage, and again for as long as it asks for files that the project has. */
export async function runTool(stage: Stage, call: ToolCall): Promise<ToolRun> {
  for (;;) {
    const errors = new Set<string>();
    const warnings = new Set<string>();
    let stdout = "";
    const result = await stage.host.exec(call.program, call.args, {
      cwd: stage.dir,
      env: CONTAINED,
      onStdout: call.keepsStdout ? (lines) => (stdout += lines) : undefined,
      onLine: (line) => {
        const kept = call.isError.test(line) ? errors : call.isWarning.test(line) ? warnings : undefined;
        if (kept && kept.size < MAX_LINES) kept.add(line);
      },
    });
    const missing = [...errors].flatMap((line) => call.missingFile?.exec(line)?.slice(1).find(Boolean) ?? []);
    const supplied = missing.filter((name) => stage.supplies.supply(name));
    if (supplied.length === 0) return { ...result, stdout, errors: [...errors], warnings: [...warnings] };
  }
}
