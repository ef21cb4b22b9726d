/** The way in. Temporal's packages are loaded only by a call of one of these. */
import type { Cluster, RunEvent } from "../plan/journal.js";
import type { Engine } from "../runtime/engine.js";
import { optional, TEMPORAL_PACKAGES } from "./optional.js";
import type { Server } from "./temporal/connect.js";
import type { ServeOptions } from "./temporal/worker.js";

export { locateStore } from "./store/shelf.js";

export interface WaitingEngine extends Engine {
  /** `isStillAsked` is called once no signal can be missed. */
  awaitDecision(run: string, lines: number, signal: AbortSignal, isStillAsked: () => boolean): Promise<void>;
}

const temporal = <Module>(load: () => Promise<Module>): Promise<Module> => optional(TEMPORAL_PACKAGES, load);

export async function locateServer(given: Partial<Server>): Promise<Server> {
  return (await temporal(() => import("./temporal/connect.js"))).locateServer(given);
}

export async function openEngine(cluster: Cluster, root: string, build: string): Promise<WaitingEngine> {
  return (await temporal(() => import("./temporal/engine.js"))).TemporalEngine.open(cluster, root, build);
}

export async function signalDecision(
  server: Server,
  run: string,
  event: RunEvent,
  line: number,
): Promise<void> {
  return (await temporal(() => import("./temporal/signals.js"))).signalDecision(server, run, event, line);
}

export async function serve(options: ServeOptions): Promise<void> {
  return (await temporal(() => import("./temporal/worker.js"))).serve(options);
}
