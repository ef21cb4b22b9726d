import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { JOURNAL_FORMAT, type Digest, type JournalRecord, type RunEvent } from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import { digestOf, digestOfText } from "../files/digest.js";
import { PlanIndex } from "../interpreter/plan-index.js";
import { RunState } from "../interpreter/state.js";
import { TrellisError, unlessMissing } from "../problem.js";
import { appendAudit, gistOf, readAudit } from "./audit.js";
import { readChain } from "./chain.js";
import { JournalFile } from "./journal-file.js";
import { parseJson, PATHS, readText, STATE_FOLDER, syncToDisk, writeAtomically } from "./layout.js";

/** Losing one of these to a power cut could repeat an action, forget that one ran, or let one run that a person refused. */
const SYNCED: ReadonlySet<RunEvent["type"]> = new Set([
  "approval.given",
  "approval.rejected",
  "run.cancelled",
  "action.started",
  "action.finished",
]);

type Start = Extract<RunEvent, { type: "run.started" }>;

/** One run: its plan, its append-only journal, and the state that the journal adds up to. */
export class RunRecord {
  readonly state: RunState;
  readonly records: JournalRecord[] = [];
  /** What a crash left to be written. The state already holds it, and the next append records it. */
  private repairs: (() => void)[] = [];

  private constructor(
    private readonly root: string,
    readonly id: string,
    readonly plan: Plan,
    readonly planDigest: Digest,
    private readonly journal = new JournalFile(join(root, PATHS.journal(id))),
  ) {
    this.state = new RunState(new PlanIndex(plan));
  }

  /** Starts a run, which becomes its workflow's latest. */
  static create(
    root: string,
    plan: Plan,
    start: Pick<Start, "trellis" | "origin" | "verifyOnly">,
  ): RunRecord {
    const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
    const id = `${time.replace("T", "-")}-${randomBytes(3).toString("hex")}`;
    const planText = JSON.stringify(plan);
    const run = new RunRecord(root, id, plan, digestOfText(planText));
    const planFile = join(root, PATHS.plan(run.planDigest));
    if (readText(planFile) !== planText) writeAtomically(planFile, planText);
    mkdirSync(dirname(run.journal.path), { recursive: true });
    const { workflow } = plan;
    run.append({
      type: "run.started",
      format: JOURNAL_FORMAT,
      run: id,
      workflow,
      plan: run.planDigest,
      ...start,
    });
    writeAtomically(join(root, PATHS.latestRun(workflow)), `${id}\n`);
    return run;
  }

  /** A run that is only thought through. Nothing may be appended to it. */
  static imagined(root: string, plan: Plan): RunRecord {
    return new RunRecord(root, "imagined", plan, digestOf(plan));
  }

  static latestId(root: string, workflow: string): string | undefined {
    return readText(join(root, PATHS.latestRun(workflow)))?.trim();
  }

  /** With `onlyOpen`, a run that has ended is not read. */
  static latest(root: string, workflow: string, onlyOpen = false): RunRecord | undefined {
    const id = RunRecord.latestId(root, workflow);
    return id === undefined ? undefined : RunRecord.open(root, id, onlyOpen);
  }

  static open(root: string, id: string, onlyOpen = false): RunRecord | undefined {
    const path = PATHS.journal(id);
    const content = unlessMissing(() => readFileSync(join(root, path)));
    if (!content || (onlyOpen && endsClosed(content))) return undefined;
    const { records, head, damage, tornBytes } = readChain(content);
    const start = parseJson<Start>(content.toString("utf8", 0, content.indexOf("\n")));
    if (start && start.format > JOURNAL_FORMAT)
      throw new TrellisError("broken", `${path} was written by a newer Trellis. Upgrade Trellis.`);
    if (!start || damage !== undefined)
      throw damaged(`${path} is damaged at line ${records.length + 1}: ${damage ?? "it is empty"}`);
    const plan = parseJson<Plan>(readText(join(root, PATHS.plan(start.plan))));
    if (!plan || digestOf(plan) !== start.plan)
      throw damaged(`${PATHS.plan(start.plan)} is missing or damaged`);
    const journal = new JournalFile(join(root, path), head, content.length - tornBytes);
    const run = new RunRecord(root, id, plan, start.plan, journal);
    for (const record of records) {
      run.records.push(record);
      run.state.apply(record);
    }
    if (onlyOpen && !run.state.isOpen) return undefined;
    if (run.state.isOpen) run.planRepairs(tornBytes);
    return run;
  }

  static workflowsWithRuns(root: string): string[] {
    return (unlessMissing(() => readdirSync(join(root, PATHS.latestRuns))) ?? []).filter(
      (name) => !name.endsWith(".partial"),
    );
  }

  get start(): Start & { readonly at: string } {
    const [first] = this.records;
    if (first?.type !== "run.started") throw new Error(`${this.id} has not started`);
    return first;
  }

  /** The caller holds the project's lock. */
  append(event: RunEvent): void {
    for (const repair of this.repairs.splice(0)) repair();
    const record = this.write(event);
    this.state.apply(record);
    this.audit(record);
    if (SYNCED.has(event.type)) this.sync();
  }

  /** The time of the last record by the file system's clock, which is the one that dates inputs. */
  lastWrittenAt(): number {
    return statSync(this.journal.path).ctimeMs;
  }

  close(): void {
    this.journal.close();
  }

  private write(event: RunEvent): JournalRecord {
    const record = this.journal.append(event);
    this.records.push(record);
    return record;
  }

  private audit(record: JournalRecord): void {
    const gist = gistOf(record);
    if (!gist) return;
    const { at, type: event, hash } = record;
    const line = this.records.lastIndexOf(record) + 1;
    appendAudit(this.root, { at, workflow: this.plan.workflow, run: this.id, event, ...gist, line, hash });
  }

  /** The journal and the audit log are written one after the other, so each can make up for the other. */
  private planRepairs(tornBytes: number): void {
    const audited = readAudit(this.root, "run", this.id);
    const last = this.records.at(-1);
    if (last?.hash !== undefined && !audited.some(({ hash }) => hash === last.hash))
      this.repairs.push(() => this.audit(last));
    if (tornBytes > 0) this.repairs.push(() => this.write({ type: "journal.mended", bytes: tornBytes }));
    for (const { event, id, line } of audited) {
      if (event !== "action.started" || id === undefined || line <= this.records.length) continue;
      if (this.records.some((record) => record.type === "action.recovered" && record.id === id)) continue;
      const recovered = { type: "action.recovered", id } as const;
      this.state.apply({ ...recovered, at: "" });
      this.repairs.push(() => this.write(recovered));
    }
  }

  /** Syncs all that the next command reads to find this record. */
  private sync(): void {
    const files = [PATHS.journal(this.id), PATHS.plan(this.planDigest), PATHS.latestRun(this.plan.workflow)];
    const folders = [...files.map(dirname), PATHS.runs, STATE_FOLDER];
    for (const path of [...files, PATHS.audit, ...folders].map((each) => join(this.root, each)))
      if (existsSync(path)) syncToDisk(path);
  }
}

/** A quick look at the last line, which saves most commands from reading the run before theirs. */
function endsClosed(content: Buffer): boolean {
  const last = parseJson<JournalRecord>(content.toString("utf8", content.lastIndexOf("\n", -2) + 1));
  return last?.type === "run.stopped" && !last.open;
}

function damaged(what: string): TrellisError {
  return new TrellisError(
    "broken",
    `${what}. Make sure that no action was under way, then start afresh with \`trellis run --new\`.`,
  );
}
