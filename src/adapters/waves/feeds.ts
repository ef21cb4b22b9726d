import { on } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import {
  batchCapacity,
  type Feed,
  type OpenFeed,
  type Plan,
  Scanner,
  type Source,
  WaveError,
} from "../../waveform/vcd/index.js";
import { FileSource } from "./file-source.js";
import type { ScanJob, ScanReply } from "./scan-thread.js";

/** A smaller file is scanned before a thread has started. */
const THREAD_FROM_BYTES = 8 << 20;
const BATCHES_AHEAD = 8;

export function feedsFor(signal: AbortSignal, threadFromBytes = THREAD_FROM_BYTES): OpenFeed {
  return ({ source }, plan) =>
    source instanceof FileSource && source.size >= threadFromBytes
      ? threadFeed(source, plan, signal)
      : localFeed(source, plan, signal);
}

function localFeed(source: Source, plan: Plan, signal: AbortSignal): Feed {
  const scanner = new Scanner(source, plan);
  return {
    async next() {
      await setImmediate();
      signal.throwIfAborted();
      return scanner.next();
    },
    close: async () => {},
  };
}

function threadFeed({ name, descriptor, size }: FileSource, plan: Plan, signal: AbortSignal): Feed {
  // package.json maps this name, so it is found from the sources and from each bundle alike.
  const entry = createRequire(join(import.meta.dirname, "index.js")).resolve("#scan-thread");
  const bytes = batchCapacity(plan) * Int32Array.BYTES_PER_ELEMENT;
  const buffers = Array.from({ length: BATCHES_AHEAD }, () => new Int32Array(new SharedArrayBuffer(bytes)));
  const workerData: ScanJob = { file: { name, descriptor, size }, plan, buffers };
  const worker = new Worker(entry, {
    workerData,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 4 },
  });
  const replies = on(worker, "message") as AsyncIterator<[ScanReply], undefined>;
  // `replies` passes an error on. One that comes after the last of them is of no interest.
  worker.on("error", () => {});
  for (const free of buffers.keys()) worker.postMessage(free);
  let taken = 0;
  return {
    async next() {
      if (taken > 0) worker.postMessage((taken - 1) % BATCHES_AHEAD);
      const words = buffers[taken++ % BATCHES_AHEAD];
      const [reply] = (await replies.next()).value ?? [];
      signal.throwIfAborted();
      if (!reply || !words) throw new Error(`The thread that reads ${name} has ended`);
      if ("reason" in reply) throw new WaveError(reply.reason, reply.file, reply.line);
      return { words, length: reply.length, texts: reply.texts, ending: reply.ending };
    },
    async close() {
      await worker.terminate();
    },
  };
}
