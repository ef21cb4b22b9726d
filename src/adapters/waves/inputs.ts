import { readFileSync } from "node:fs";
import { type Input, valueOrThrow } from "../../waveform/convert/index.js";
import { MAX_FILE_BYTES, type Pace, readScenarioFile } from "../../waveform/index.js";
import { WaveError } from "../../waveform/vcd/index.js";
import { isScenarioFile } from "../../waveform/file-kinds.js";
import { type WaveFiles } from "./files.js";

/** Reads any kind of waveform. With no `pace`, a table of times keeps the time of each row. */
export async function readInput(files: WaveFiles, path: string, pace: Pace = "row"): Promise<Input> {
  if (!isScenarioFile(path)) return files.wave(path);
  const { name, descriptor, size } = files.source(path);
  if (size > MAX_FILE_BYTES) throw new WaveError("A table or a diagram may be at most 32 MiB.", name);
  return {
    file: name,
    scenario: valueOrThrow(await readScenarioFile(path, readFileSync(descriptor), pace), name),
  };
}
