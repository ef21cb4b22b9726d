// The entry of a worker thread. Each message names a free buffer, which it fills with the next batch.
import { parentPort, workerData } from "node:worker_threads";
import { type Batch, type Plan, Scanner, WaveError } from "../../waveform/vcd/index.js";
import { FileSource } from "./file-source.js";

export interface ScanJob {
  readonly file: Pick<FileSource, "name" | "descriptor" | "size">;
  readonly plan: Plan;
  /** Shared, not handed over: once a buffer has been, V8 slows down every typed array. */
  readonly buffers: readonly Int32Array[];
}

export type ScanReply = Omit<Batch, "words"> | Pick<WaveError, "reason" | "file" | "line">;

const { file, plan, buffers } = workerData as ScanJob;
const scanner = new Scanner(new FileSource(file.name, file.descriptor, file.size), plan);
const reply = (message: ScanReply): void => parentPort?.postMessage(message);
let isOver = false;

parentPort?.on("message", (free: number) => {
  if (isOver) return;
  try {
    const { words, ...rest } = scanner.next();
    buffers[free]?.set(words.subarray(0, rest.length));
    isOver = rest.ending !== undefined;
    reply(rest);
  } catch (error) {
    if (!(error instanceof WaveError)) throw error;
    isOver = true;
    reply({ reason: error.reason, file: error.file, line: error.line });
  }
});
