import { compareWaves, type WaveComparison, type WaveOptions } from "../../waveform/diff/index.js";
import { isScenarioFile } from "../../waveform/file-kinds.js";
import type { Recording } from "../../waveform/recording.js";
import { feedsFor } from "./feeds.js";
import { WaveFiles } from "./files.js";
import type { WaveHost } from "./fst.js";

/** Compares two files by meaning. It throws a `WaveError` if a file or an option is invalid. */
export function compareWaveFiles(
  expected: string,
  actual: string,
  options: WaveOptions,
  host: WaveHost,
  onRecording?: (recording: Recording) => void,
): Promise<WaveComparison> {
  const open = feedsFor(host.signal);
  return WaveFiles.using(host, async (files) => {
    if (![expected, actual].some(isScenarioFile))
      return compareWaves(await files.wave(expected), await files.wave(actual), options, open, onRecording);
    const [{ readInput }, { asWaves, countsCycles, inCycles, optionsFor }] = await Promise.all([
      import("./inputs.js"),
      import("../../waveform/convert/index.js"),
    ]);
    const inputs = [await readInput(files, expected), await readInput(files, actual)] as const;
    const settled = optionsFor(...inputs, options);
    const comparison = await compareWaves(
      ...asWaves(inputs, settled, files.store),
      settled,
      open,
      onRecording,
    );
    return countsCycles(inputs[0]) ? inCycles(comparison) : comparison;
  });
}
