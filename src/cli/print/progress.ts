import { formatSeconds, statusLine } from "./results.js";
import { firstOf, out } from "./output.js";

/** Where a run's lines go. A terminal also shows what is running, under them. */
export interface Progress {
  started(id: string): void;
  ended(id: string): void;
  print(text: string): void;
  close(): void;
}

const REDRAW_MS = 100;
const SHOWN_RUNNING = 10;

export async function openProgress(): Promise<Progress> {
  return out.isTerminal ? liveProgress() : plainProgress();
}

/** Cached results come in bursts, and each burst is one write. */
function plainProgress(): Progress {
  const pending: string[] = [];
  const flush = (): void => {
    if (pending.length > 0) out.write(pending.splice(0).join("\n"));
  };
  const print = (text: string): void => {
    if (pending.push(text) === 1) setImmediate(flush);
  };
  return { started() {}, ended() {}, print, close: flush };
}

async function liveProgress(): Promise<Progress> {
  const { createLogUpdate } = await import("log-update");
  const live = createLogUpdate(process.stdout, { showCursor: true });
  const startTimes = new Map<string, number>();
  const redraw = (): void => {
    const lines = [...startTimes].map(([id, since]) =>
      statusLine("running", id, formatSeconds(performance.now() - since), out.style),
    );
    if (lines.length > 0) live(firstOf(lines, SHOWN_RUNNING).join("\n"));
    else live.clear();
  };
  const timer = setInterval(redraw, REDRAW_MS).unref();
  return {
    started: (id) => void startTimes.set(id, performance.now()),
    ended: (id) => void startTimes.delete(id),
    print(text) {
      live.clear();
      out.write(text);
      redraw();
    },
    close() {
      clearInterval(timer);
      live.clear();
    },
  };
}
