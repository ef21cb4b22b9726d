import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { AdapterHost, Finding } from "../../plan/adapter.js";
import { MISSING_SIGNALS } from "../../waveform/diff/pairing.js";
import type { Recording } from "../../waveform/recording.js";
import { Halt } from "../outcome.js";
import type { FileSearch } from "../rtl/file-search.js";
import { readUpTo } from "../scenario-files.js";
import type { PowerUp } from "../simulation/simulation.js";
import {
  compareWaveFiles,
  describeWaveMismatch,
  drawWaveMismatch,
  type WaveComparison,
  WaveError,
  type WaveOptions,
} from "../waves/index.js";
import { statOf } from "../stat.js";
import type { Bench } from "./bench.js";

const LEAST_DUMP_BYTES = 256e6;
/** A dump holds every signal, and a golden waveform may hold few, or be packed. */
const DUMP_TO_GOLDEN = 4;
/** The other notes hold of most sound comparisons. */
const WORRYING_NOTE = /run goes on|no \$timescale/;
const HEADER_BYTES = 4096;

export function dumpLimit({ dumpBytes, golden }: Bench, files: FileSearch): number {
  const file = golden && files.find(golden);
  return dumpBytes ?? Math.max(LEAST_DUMP_BYTES, DUMP_TO_GOLDEN * ((file && statOf(file)?.size) || 0));
}

/** Icarus records in seconds where no file has a `timescale. The bench must then count in seconds here too. */
export async function isInSeconds({ golden }: Bench, files: FileSearch): Promise<boolean> {
  const file = golden && files.find(golden);
  return file
    ? /\$timescale\s+1\s*s\b/.test((await readUpTo(HEADER_BYTES, files.root, file)).toString("latin1"))
    : false;
}

/** Compares the dump of a run in which nothing else went wrong. Only such a dump is offered to `wave accept`. */
export async function matchGolden(
  { golden = "", compare }: Bench,
  dump: string,
  powerUp: PowerUp,
  host: AdapterHost,
  files: FileSearch,
  onRecording: (recording: Recording) => void,
): Promise<{ findings: Finding[]; compared: number }> {
  const file = files.relative(golden);
  const expected = files.find(golden);
  const fault = (rule: string, message: string): Finding => ({ severity: "error", rule, message, file });
  if (!statOf(dump))
    return { findings: [fault("golden", "it ended before any waveform was written.")], compared: 0 };
  const offer = async (first: Finding): Promise<Finding> => {
    const kept = { ...first, attachments: [files.relative(dump)] };
    if (powerUp === "ones") return kept;
    const candidate = { expected: file, actual: files.relative(dump), digest: await digestOf(dump) };
    return { ...kept, candidate };
  };
  if (expected === undefined)
    return {
      findings: [await offer(fault("golden", "its golden waveform does not exist yet."))],
      compared: 0,
    };

  const diff = (options: WaveOptions, keep?: typeof onRecording): Promise<WaveComparison> =>
    compareWaveFiles(expected, dump, options, host, keep).catch((error: unknown) =>
      refuse(error, expected, file),
    );
  const comparison = await diff(compare, onRecording);
  const { match, compared, mismatches, problems, notes } = comparison;
  if (match)
    return {
      findings: notes
        .filter((note) => WORRYING_NOTE.test(note))
        .map((message) => ({ severity: "warning", rule: "golden", message, file })),
      compared,
    };
  if (powerUp === "ones" && compare.start === undefined) {
    const [first] = (await diff({ ...compare, clock: undefined, excerpt: false })).mismatches;
    if (first?.time === "0") {
      const message = `the golden waveform holds the power-up value of ${first.signal}, so a missing reset would not show. Set compare = { start = ... } to a time after the reset.`;
      return { findings: [{ severity: "warning", rule: "power-up", message, file }], compared };
    }
  }
  const differences = mismatches.slice(0, 1).map(({ when, ...mismatch }): Finding => {
    const others = [...new Set(mismatches.map(({ signal }) => signal))].slice(1);
    const more =
      others.length > 0 &&
      `Also different: ${others.slice(0, 8).join(", ")}${others.length > 8 ? ", ..." : ""}`;
    const detail = [drawWaveMismatch(comparison), more].filter(Boolean).join("\n");
    return { ...fault("mismatch", describeWaveMismatch({ ...mismatch, when })), mismatch, detail };
  });
  const [first = fault("golden", "its waveform does not match."), ...rest] = [
    ...differences,
    ...problems.map((problem) => fault("golden", problem)),
  ];
  return { findings: [await offer(first), ...rest], compared };
}

/** The first difference in the signals that both have. A netlist has none of a design's inner ones. */
export async function differenceInShared(
  { golden = "", compare }: Bench,
  dump: string,
  host: AdapterHost,
  files: FileSearch,
): Promise<string | undefined> {
  const expected = files.find(golden);
  if (expected === undefined || !statOf(dump)) return "there is no waveform to compare.";
  const { compared, mismatches, problems } = await compareWaveFiles(
    expected,
    dump,
    { ...compare, excerpt: false },
    host,
  ).catch((error: unknown) => refuse(error, expected, files.relative(golden)));
  if (mismatches[0]) return describeWaveMismatch(mismatches[0]);
  return problems.find((problem) => compared === 0 || !problem.startsWith(MISSING_SIGNALS));
}

/** For a bench that has failed already. Its dump may be cut anywhere, and no verdict rests on it. */
export async function recordAgainstGolden(
  { golden, compare }: Bench,
  dump: string,
  host: AdapterHost,
  files: FileSearch,
): Promise<Recording | undefined> {
  const expected = golden && files.find(golden);
  if (!expected || !statOf(dump)) return undefined;
  let recording: Recording | undefined;
  try {
    await compareWaveFiles(
      expected,
      dump,
      { ...compare, excerpt: false },
      host,
      (made) => (recording = made),
    );
  } catch (error) {
    if (!(error instanceof WaveError)) throw error;
  }
  return recording;
}

function refuse(error: unknown, expected: string, file: string): never {
  if (!(error instanceof WaveError)) throw error;
  const isGoldens = error.file === undefined || path.resolve(error.file) === expected;
  const finding: Finding = isGoldens
    ? { severity: "error", message: error.reason, file, line: error.line }
    : { severity: "error", message: error.message };
  throw new Halt(isGoldens ? "invalid" : "error", "a waveform cannot be compared", [finding]);
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash);
  return hash.digest("hex");
}
