import path from "node:path";
import { tools } from "../adapters/rtl/tools.js";
import type { WaveHost } from "../adapters/waves/fst.js";
import { TrellisError } from "../runtime/problem.js";
import { Toolbox } from "../runtime/process/tools.js";
import type { ConvertOptions } from "../waveform/convert/index.js";
import type { WaveComparison, WaveOptions } from "../waveform/diff/index.js";
import type { ViewOptions, WaveInfo, WaveView } from "../waveform/view/index.js";
import { withScratchHost } from "./scratch-host.js";

export interface WaveCallOptions {
  /** The folder that the files are relative to. */
  readonly cwd?: string;
  /** Ends the work. The call then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Compares two waveforms by meaning. Each is a VCD, an FST, a table or a diagram. */
export function diffWaves(
  expected: string,
  actual: string,
  options: WaveOptions & WaveCallOptions = {},
): Promise<WaveComparison> {
  return withHost(options, async (host, at) =>
    (await import("../adapters/waves/compare.js")).compareWaveFiles(at(expected), at(actual), options, host),
  );
}

/** Describes a VCD or an FST. A probe is written `SIGNAL@TIME`. */
export function waveInfo(
  file: string,
  options: { readonly probes?: readonly string[] } & WaveCallOptions = {},
): Promise<WaveInfo> {
  return withHost(options, async (host, at) =>
    (await import("../adapters/waves/view.js")).describeWaveFile(at(file), options.probes ?? [], host),
  );
}

/** The values of some signals, at each change or cycle in a window of time. */
export function showWave(file: string, options: ViewOptions & WaveCallOptions = {}): Promise<WaveView> {
  return withHost(options, async (host, at) =>
    (await import("../adapters/waves/view.js")).viewWaveFile(at(file), options, host),
  );
}

/** Writes a waveform in the form that the name `to` says. */
export function convertWave(
  from: string,
  to: string,
  options: ConvertOptions & WaveCallOptions = {},
): Promise<void> {
  return withHost(options, async (host, at) =>
    (await import("../adapters/waves/convert.js")).convertWaveFile(at(from), at(to), options, host),
  );
}

async function withHost<T>(
  options: WaveCallOptions,
  work: (host: WaveHost, at: (file: string) => string) => Promise<T>,
): Promise<T> {
  const { signal = new AbortController().signal } = options;
  const root = path.resolve(options.cwd ?? ".");
  try {
    return await withScratchHost(root, [], signal, (host) => {
      // Only an FST needs a converter, and only its bytes show that a file is one.
      const exec: WaveHost["exec"] = async (program, args) => {
        await new Toolbox(root, signal).toolVersion({ ...tools.fst2vcd, program });
        return host.exec(program, args);
      };
      return work({ ...host, exec }, (file) => path.resolve(root, file));
    });
  } catch (error) {
    const { WaveError } = await import("../waveform/vcd/index.js");
    throw error instanceof WaveError ? new TrellisError("invalid", error.message) : error;
  }
}
