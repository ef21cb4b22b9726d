import { convertWave } from "../../api/wave.js";
import type { ConvertOptions } from "../../waveform/convert/index.js";
import { abortOnSignals, EXIT } from "../exit.js";
import type { GlobalFlags } from "../flags.js";
import { oneLine, out, printJson } from "../print/output.js";

type Flags = GlobalFlags & ConvertOptions & { readonly input: string; readonly output: string };

export async function waveConvertCommand(flags: Flags): Promise<number> {
  await convertWave(flags.input, flags.output, { ...flags, cwd: flags.directory, signal: abortOnSignals() });
  if (flags.format === "json") printJson({ output: flags.output });
  else out.write(`Wrote ${oneLine(flags.output)}.`);
  return EXIT.passed;
}
