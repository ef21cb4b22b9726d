import { readFileSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import {
  chosenVariables,
  clockLaneOf,
  type ConvertOptions,
  copyWave,
  DEFAULT_PERIOD,
  type Input,
  periodOf,
  type ScenarioFile,
  scenarioOfWave,
  selectTracks,
  SteppedWave,
  writeTable,
  writeWaveDrom,
} from "../../waveform/convert/index.js";
import { MAX_FILE_BYTES, type Pace, readScenario, type Scenario } from "../../waveform/index.js";
import { NANOSECOND, type OpenFeed, WaveError } from "../../waveform/vcd/index.js";
import {
  isScenarioFile,
  isSpreadsheetFile,
  isTableFile,
  NO_SPREADSHEET_WRITTEN,
} from "../../waveform/file-kinds.js";
import { compareWaveFiles } from "./compare.js";
import { feedsFor } from "./feeds.js";
import { shownName, WaveFiles } from "./files.js";
import { packFst, type WaveHost } from "./fst.js";
import { readInput } from "./inputs.js";
import { TextFile, writeText } from "./output.js";

const DUMP = /\.(?:vcd|fst)$/i;

/** The name of `to` says what to write. It is replaced only once all has gone well. */
export function convertWaveFile(
  from: string,
  to: string,
  options: ConvertOptions,
  host: WaveHost,
): Promise<void> {
  const open = feedsFor(host.signal);
  return WaveFiles.using(host, async (files) => {
    const name = shownName(to);
    if (isSpreadsheetFile(to)) throw new WaveError(NO_SPREADSHEET_WRITTEN, name);
    if (!DUMP.test(to) && !isScenarioFile(to))
      throw new WaveError(
        "Its name must end in .vcd, .fst, .csv, .tsv, .txt, .json5, .json or .wavedrom.",
        name,
      );
    if (!statSync(dirname(to), { throwIfNoEntry: false })?.isDirectory())
      throw new WaveError("Its folder does not exist.", name);
    if (statSync(to, { throwIfNoEntry: false })?.isFile() === false)
      throw new WaveError("This is not a file.", name);
    const read = await readInput(files, from, DUMP.test(to) ? "row" : paceOf(options));
    const input = "scenario" in read ? { ...read, scenario: selectTracks(read, options) } : read;
    const draft = files.temporary("", dirname(to));
    if (/\.fst$/i.test(to)) {
      const vcd = files.temporary(".vcd");
      await writeDump(input, vcd, options, open);
      await packFst(vcd, draft, name, host);
      await verifyFst(vcd, draft, name, host);
    } else if (DUMP.test(to)) await writeDump(input, draft, options, open);
    else
      writeSteps(
        await stepsOf(input, to, options, open),
        draft,
        name,
        !("scenario" in input) && options.clock !== undefined,
      );
    renameSync(draft, to);
  });
}

/** What vcd2fst cannot store becomes x, which as an expectation would check nothing. */
async function verifyFst(vcd: string, fst: string, name: string, host: WaveHost): Promise<void> {
  const comparison = await compareWaveFiles(vcd, fst, { excerpt: false }, host).catch((error: unknown) => {
    if (error instanceof WaveError) return undefined;
    throw error;
  });
  if (comparison?.match) return;
  const lost = comparison?.mismatches[0]?.signal ?? "this waveform";
  throw new WaveError(`An FST cannot hold the values of ${lost}. Convert to a VCD instead.`, name);
}

async function stepsOf(input: Input, to: string, options: ConvertOptions, open: OpenFeed): Promise<Scenario> {
  if ("scenario" in input) return withClockLane(input, options);
  if (input.header.tick === undefined && options.clock === undefined && isTableFile(to))
    throw new WaveError(
      "There is no $timescale to give the table's times a unit. Name a clock.",
      input.source.name,
    );
  return scenarioOfWave(input, options, open);
}

function writeSteps(scenario: Scenario, path: string, name: string, isFull: boolean): void {
  const pieces = isTableFile(name)
    ? writeTable(scenario, /\.tsv$/i.test(name) ? "\t" : ",", isFull)
    : writeWaveDrom(scenario);
  writeText(path, withinLimit(pieces, name));
  const reread = readScenario(name, readFileSync(path), "row");
  if (!reread.ok) throw new WaveError(`It would be no valid scenario. ${reread.problem.message}`, name);
}

function paceOf(options: ConvertOptions): Pace {
  const period = periodOf(options);
  if (period === undefined) return "row";
  if (period % NANOSECOND !== 0n)
    throw new WaveError("A scenario's period is a whole number of nanoseconds.");
  return Number(period / NANOSECOND);
}

function withClockLane(input: ScenarioFile, { clock, clockEdge = "rising" }: ConvertOptions): Scenario {
  const { scenario } = input;
  if (clock === undefined || clockLaneOf(input)) return scenario;
  if (scenario.timeOf)
    throw new WaveError(
      "A table of times cannot be sampled on a clock. Convert it to a VCD first.",
      input.file,
    );
  return {
    ...scenario,
    tracks: [{ ...scenario.start, name: clock, cells: [], clockEdge }, ...scenario.tracks],
  };
}

function* withinLimit(pieces: Iterable<string>, name: string): Generator<string> {
  let length = 0;
  for (const piece of pieces) {
    if ((length += piece.length) > MAX_FILE_BYTES)
      throw new WaveError("It would pass a scenario's limit of 32 MiB. Keep fewer signals.", name);
    yield piece;
  }
}

async function writeDump(input: Input, path: string, options: ConvertOptions, open: OpenFeed): Promise<void> {
  if ("scenario" in input) {
    const lane = clockLaneOf(input);
    const stepped = new SteppedWave(input.scenario, input.file, {
      clock: options.clock ?? lane?.clock ?? "clk",
      clockEdge: options.clockEdge ?? lane?.clockEdge ?? "rising",
      period: periodOf(options) ?? DEFAULT_PERIOD,
    });
    return writeText(path, stepped.write(stepped.variables()));
  }
  if ((options.clock ?? options.period) !== undefined)
    throw new WaveError("A clock or a period makes steps, which only a table or a diagram has.");
  const file = new TextFile(path);
  try {
    await copyWave(input, chosenVariables(input, options), open, file.write);
  } finally {
    file.close();
  }
}
