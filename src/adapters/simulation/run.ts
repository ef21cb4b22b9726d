import { rmSync } from "node:fs";
import type { Finding } from "../../plan/adapter.js";
import { CONTAINED } from "../rtl/run-tool.js";
import { statOf } from "../stat.js";
import { DUMP_FILE, type Event, type RunOptions, type Simulation } from "./simulation.js";

export interface Limits {
  readonly timeoutMs?: number;
  readonly dumpBytes?: number;
}

/** Other processes run on after a `$finish`, to the end of its time step. A VHDL failure's report may have several lines. */
export type Moment = "running" | "after the end" | "in a failure" | "in a failed condition";

/** Sees what the bench prints. A run that is started again gets a new one. */
export interface Listener {
  hear(text: string, moment: Moment): void;
}

export interface RunReport<Heard = undefined> {
  readonly exitCode: number | null;
  readonly output: string;
  /** The limit at which Trellis ended it. */
  readonly exceeded: "time" | "dump" | undefined;
  readonly findings: readonly Finding[];
  /** The report of `severity failure` that ended it. */
  readonly failure: Finding | undefined;
  /** How often each mark was printed. */
  readonly marks: ReadonlyMap<string, number>;
  /** Files that it tried to read, and that the project does not have. */
  readonly missing: readonly string[];
  readonly heard: Heard;
}

const MAX_FINDINGS = 1000;
const DUMP_POLL_MS = 50;

/** Runs a simulation, and starts it again whenever it asks for a file that the project has. */
export async function runSimulation<Heard extends Listener | undefined>(
  simulation: Simulation,
  options: RunOptions & Limits,
  listen: () => Heard,
): Promise<RunReport<Heard>> {
  for (;;) {
    const report = await new Attempt(simulation, listen()).run(options);
    if (report) return report;
  }
}

class Attempt<Heard extends Listener | undefined> {
  private readonly stop = new AbortController();
  private readonly findings = new Map<string, Finding>();
  private readonly marks = new Map<string, number>();
  private readonly missing = new Set<string>();
  private readonly written = new Set<string>();
  private failure: Finding | undefined;
  private exceeded: RunReport["exceeded"];
  private moment: Moment = "running";
  private isVoid = false;

  constructor(
    private readonly simulation: Simulation,
    private readonly heard: Heard,
  ) {}

  async run({
    timeoutMs,
    dumpBytes = Infinity,
    ...options
  }: RunOptions & Limits): Promise<RunReport<Heard> | undefined> {
    const { stage } = this.simulation;
    const dump = stage.pathOf(stage.own(DUMP_FILE));
    rmSync(dump, { force: true });
    stage.supplies.reset();
    const checkDump = (): void => {
      if ((statOf(dump)?.size ?? 0) > dumpBytes) this.end("dump");
    };
    const watch = setInterval(checkDump, DUMP_POLL_MS);
    const timer = timeoutMs === undefined ? undefined : setTimeout(() => this.end("time"), timeoutMs);

    const { program, args } = this.simulation.command(options);
    const result = await stage.host
      .exec(program, args, {
        cwd: stage.dir,
        env: CONTAINED,
        stop: this.stop.signal,
        onLine: (line) => this.simulation.read(line).forEach((event) => this.take(event)),
      })
      .finally(() => [watch, timer].forEach(clearTimeout));
    checkDump();
    if (this.isVoid) return undefined;
    const { exceeded, failure, marks, heard } = this;
    return {
      ...result,
      exceeded,
      failure,
      marks,
      heard,
      findings: [...this.findings.values()],
      missing: [...this.missing],
    };
  }

  private end(limit: RunReport["exceeded"]): void {
    this.exceeded ??= limit;
    this.stop.abort();
  }

  private take(event: Event): void {
    if (this.isVoid) return;
    if (event.kind === "text") this.heard?.hear(event.text, this.moment);
    else if (event.kind === "mark") this.mark(event.mark);
    else if (event.kind === "open") this.open(event.name, event.mode);
    else if (event.kind === "finding") this.note(event.finding);
    else if (this.failure) this.note(event.finding);
    else {
      this.failure = event.finding;
      this.moment = event.isConditional ? "in a failed condition" : "in a failure";
      this.heard?.hear(event.text, this.moment);
    }
  }

  private mark(mark: string): void {
    this.marks.set(mark, (this.marks.get(mark) ?? 0) + 1);
    if (mark === "finish" || mark === "stop") this.moment = "after the end";
    if (mark === "final") this.moment = "running";
  }

  /** One for each line of source, so that a flood of one kind cannot hide another. */
  private note(finding: Finding): void {
    const key = [
      finding.severity,
      finding.file,
      finding.line ?? finding.message.replace(/\(at \w+\)$/, ""),
    ].join();
    const hasRoom = this.findings.size < MAX_FINDINGS * (finding.severity === "error" ? 2 : 1);
    if (hasRoom && !this.findings.has(key)) this.findings.set(key, finding);
  }

  private open(name: string, mode: string): void {
    const { supplies } = this.simulation.stage;
    const [reads, writes] = [mode.startsWith("r"), /^[wa]/.test(mode)];
    if (writes) this.written.add(name);
    else if (this.written.has(name)) return;
    if ((!writes && supplies.supplyRunning(name)) || (!reads && supplies.makeRoomFor(name))) {
      this.isVoid = true;
      this.stop.abort();
    } else if (reads && !supplies.has(name) && this.missing.size < MAX_FINDINGS) this.missing.add(name);
  }
}
