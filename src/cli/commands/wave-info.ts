import { waveInfo } from "../../api/wave.js";
import { abortOnSignals, EXIT } from "../exit.js";
import type { GlobalFlags } from "../flags.js";
import { oneLine, out, printJson } from "../print/output.js";

type Flags = GlobalFlags & { readonly waveform: string; readonly probe?: string[]; readonly list?: boolean };

export async function waveInfoCommand({ waveform, probe, list, directory, format }: Flags): Promise<number> {
  const { names, duration, ...info } = await waveInfo(waveform, {
    probes: probe,
    cwd: directory,
    signal: abortOnSignals(),
  });
  if (format === "json") printJson(list ? { ...info, names } : info);
  else {
    const lines = [
      `signals    ${info.signals}`,
      `timescale  ${info.timescale ?? "none"}`,
      `end time   ${info.endTime}${info.timescale === null ? "" : ` (${duration})`}`,
      ...(info.cutOff === undefined ? [] : [`cut off    ${info.cutOff}`]),
      ...info.probes.map(({ signal, time, value }) => `${signal}@${time} = ${value}`),
      ...(list ? names.map((name) => `  ${name}`) : []),
    ];
    out.write(lines.map(oneLine).join("\n"));
  }
  return EXIT.passed;
}
