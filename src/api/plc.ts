import { statSync } from "node:fs";
import path from "node:path";
import { openplcTools } from "../adapters/plc/signatures.js";
import type { TraceListener, TraceResult } from "../adapters/plc/trace-table.js";
import { TrellisError } from "../runtime/problem.js";

export interface PlcSimulationOptions extends TraceListener {
  /** Structured Text files. */
  readonly sources: readonly string[];
  /** A table or a diagram that drives the inputs. */
  readonly stimulus: string;
  readonly engine?: "embedded" | "openplc";
  /** The program or function block to run, where the sources leave a choice. */
  readonly top?: string;
  /** A duration such as `20ms`, where the sources have no cyclic task. */
  readonly cycle?: string;
  /** The folder that the files are relative to. */
  readonly cwd?: string;
  /** Ends the run. The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Runs a PLC program once and reports its outputs. It compares nothing, and needs no workflow. */
export async function simulatePlc(options: PlcSimulationOptions): Promise<TraceResult> {
  const { sources, stimulus, top = null, cycle = null, signal = new AbortController().signal } = options;
  const root = path.resolve(options.cwd ?? ".");
  for (const file of [...sources, stimulus]) {
    const stats = statSync(path.resolve(root, file), { throwIfNoEntry: false });
    if (!stats) throw new TrellisError("invalid", `There is no file ${file}.`);
    if (stats.isDirectory()) throw new TrellisError("invalid", `${file} is a folder. Name the files in it.`);
  }
  const { traceProgram } = await import("../adapters/plc/trace-table.js");
  const request = { ...options, args: { sources, top, cycle } };
  if (options.engine !== "openplc") return traceProgram(request, root, signal);

  const { withScratchHost } = await import("./scratch-host.js");
  return withScratchHost(root, Object.values(openplcTools), signal, (host) =>
    traceProgram({ ...request, host }, root, signal),
  );
}
