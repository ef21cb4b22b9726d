import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { AdapterHost, Tool } from "../plan/adapter.js";
import { TrellisError, WorkProblem } from "../runtime/problem.js";
import { adapterHost } from "../runtime/process/adapter-host.js";
import { Toolbox } from "../runtime/process/tools.js";

/** Lets an adapter's code run its tools outside a run, in a folder that is removed afterwards. */
export async function withScratchHost<T>(
  root: string,
  tools: readonly Tool[],
  signal: AbortSignal,
  work: (host: AdapterHost) => Promise<T>,
): Promise<T> {
  const workDir = mkdtempSync(path.join(tmpdir(), "trellis-"));
  try {
    const toolbox = new Toolbox(root, signal);
    for (const tool of tools) await toolbox.toolVersion(tool);
    return await work(adapterHost(root, workDir, { signal, onOutput: () => {} }));
  } catch (error) {
    throw error instanceof WorkProblem ? new TrellisError("broken", error.message) : error;
  } finally {
    rmSync(workDir, { recursive: true, force: true });
  }
}
