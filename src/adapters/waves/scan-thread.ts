// The entry of a worker thread. It answers each message, which may bring memory to use again, with a batch.
import { parentPort, workerData } from "node:worker_threads";
import { type Batch, type Plan, Scanner, WaveError } from "../../waveform/vcd/index.js";
import { FileSource } from "./file-source.js";

export interface ScanJob {
  readonly file: Pick<FileSource, "name" | "descriptor" | "size">;
  readonly plan: Plan;
}

export type ScanReply = Batch | Pick<WaveError, "reason" | "file" | "line">;

const { file, plan } = workerData as ScanJob;
const scanner = new Scanner(new FileSource(file.name, file.descriptor, file.size), plan);
let isOver = false;

parentPort?.on("message", (spare: Batch["words"] | undefined) => {
  if (isOver) return;
  try {
    const batch = scanner.next(spare);
    isOver = batch.ending !== undefined;
    parentPort?.postMessage(batch satisfies ScanReply, [batch.words.buffer]);
  } catch (error) {
    if (!(error instanceof WaveError)) throw error;
    isOver = true;
    parentPort?.postMessage({ reason: error.reason, file: error.file, line: error.line } satisfies ScanReply);
  }
});
