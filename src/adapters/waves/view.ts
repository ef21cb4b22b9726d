import { countsCycles, OWN_CLOCK, SteppedWave } from "../../waveform/convert/index.js";
import { NANOSECOND, WaveError } from "../../waveform/vcd/index.js";
import {
  describeWave,
  type ViewOptions,
  viewWave,
  type WaveInfo,
  type WaveView,
} from "../../waveform/view/index.js";
import { isScenarioFile } from "../../waveform/file-kinds.js";
import { feedsFor } from "./feeds.js";
import { shownName, WaveFiles } from "./files.js";
import type { WaveHost } from "./fst.js";
import { readInput } from "./inputs.js";

export async function describeWaveFile(
  path: string,
  probes: readonly string[],
  host: WaveHost,
): Promise<WaveInfo> {
  if (isScenarioFile(path))
    throw new WaveError("Only a VCD or an FST can be described. Show it, or convert it.", shownName(path));
  return WaveFiles.using(host, async (files) =>
    describeWave(await files.wave(path), probes, feedsFor(host.signal)),
  );
}

export function viewWaveFile(path: string, options: ViewOptions, host: WaveHost): Promise<WaveView> {
  const open = feedsFor(host.signal);
  return WaveFiles.using(host, async (files) => {
    const input = await readInput(files, path);
    const clocking = { clock: OWN_CLOCK, clockEdge: "rising", period: 2n * NANOSECOND } as const;
    const stepped = "scenario" in input ? new SteppedWave(input.scenario, input.file, clocking) : input;
    const wave =
      stepped instanceof SteppedWave
        ? files.store(stepped.file, stepped.write(stepped.variables()))
        : stepped;
    if (!countsCycles(input)) return viewWave(wave, options, open);
    // Cycle n ends at tick 2n + 2.
    const tickOf = (cycle: string | undefined): string | undefined => {
      if (cycle === undefined || /^\d{1,9}$/.test(cycle)) return cycle && String(Number(cycle) * 2 + 2);
      throw new WaveError(
        `It counts cycles, so a start or an end is a cycle's number, not ${cycle}.`,
        input.file,
      );
    };
    const view = await viewWave(
      wave,
      { ...options, ...clocking, start: tickOf(options.start), end: tickOf(options.end) },
      open,
    );
    const moreFrom = view.moreFrom && String(Number(view.columns.at(-1)?.at) + 1);
    return { ...view, columns: view.columns.map(({ at }) => ({ at, start: at })), moreFrom };
  });
}
