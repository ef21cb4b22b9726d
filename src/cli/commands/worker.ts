import { work, type TemporalOptions } from "../../api/cluster.js";
import type { WorkerEvent } from "../../cluster/worker/workshop.js";
import { abortOnSignals, EXIT } from "../exit.js";
import type { GlobalFlags } from "../flags.js";
import { err, oneLine, out } from "../print/output.js";
import { LABELS, statusLine } from "../print/results.js";

interface WorkerFlags extends GlobalFlags, TemporalOptions {
  readonly label?: readonly string[];
  readonly jobs?: number;
}

export async function workerCommand(flags: WorkerFlags): Promise<number> {
  const { directory: cwd, label: labels, jobs, store, address, namespace, format } = flags;
  const signal = abortOnSignals();
  signal.addEventListener("abort", () =>
    err.write("Stopping. Checks go to other workers, and an action is left to end."),
  );
  const onEvent = (event: WorkerEvent): void =>
    out.write(format === "json" ? JSON.stringify(event) : lineOf(event));
  await work({ cwd, labels, jobs, store, address, namespace, signal, onEvent });
  return EXIT.passed;
}

function lineOf(event: WorkerEvent): string {
  switch (event.type) {
    case "worker.ready":
      return oneLine(
        `${event.name} is ready for work with the label ${event.labels.join(" or ")}, from Trellis ${event.build}.`,
      );
    case "job.started":
      return statusLine("started", event.id, undefined, out.style);
    case "job.finished":
      return statusLine(event.cached ? "cached" : LABELS[event.verdict], event.id, event.summary, out.style);
  }
}
