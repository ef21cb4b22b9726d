import { compareWaves, type WaveComparison, type WaveOptions } from "../../waveform/diff/index.js";
import { feedsFor } from "./feeds.js";
import { WaveFiles } from "./files.js";
import type { WaveHost } from "./fst.js";

/** Compares two files by meaning. It throws a `WaveError` if a file or an option is invalid. */
export function compareWaveFiles(
  expected: string,
  actual: string,
  options: WaveOptions,
  host: WaveHost,
): Promise<WaveComparison> {
  return WaveFiles.using(host, async (files) =>
    compareWaves(await files.wave(expected), await files.wave(actual), options, feedsFor(host.signal)),
  );
}
