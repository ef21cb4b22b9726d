import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  JOURNAL_FORMAT,
  type Digest,
  type JournalRecord,
  type Request,
  type RunEvent,
} from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import { digestOf, digestOfText } from "../files/digest.js";
import { PlanIndex } from "../interpreter/plan-index.js";
import { RunState } from "../interpreter/state.js";
import { TrellisError, unlessMissing } from "../problem.js";
import { appendAudit, auditEntryOf, readAudit, type AuditEntry } from "./audit.js";
import { readChain } from "./chain.js";
import { JournalFile } from "./journal-file.js";
import { namesIn, parseJson, PATHS, readText, STATE_FOLDER, syncToDisk, writeAtomically } from "./layout.js";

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
  /** What a crash left to be recorded. The state already holds it, and the next append writes it. */
  private readonly repairs: RunEvent[] = [];
  /** How many of the records the audit log has seen; looked up when first needed. */
  private audited: number | undefined;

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
    start: Pick<Start, "trellis" | "origin" | "verifyOnly" | "commit" | "cluster">,
  ): RunRecord {
    const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
    const id = `${time.replace("T", "-")}-${randomBytes(3).toString("hex")}`;
    const planText = JSON.stringify(plan);
    const run = new RunRecord(root, id, plan, digestOfText(planText));
    const planFile = join(root, PATHS.plan(run.planDigest));
    if (readText(planFile) !== planText) writeAtomically(planFile, planText);
    mkdirSync(dirname(run.journal.path), { recursive: true });
    const { workflow } = plan;
    run.audited = 0;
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
    if (damage !== undefined) throw damaged(`${path} is damaged at line ${records.length + 1}: ${damage}`);
    // It was cut off in its first record, so it never began.
    if (!start) return undefined;
    const plan = parseJson<Plan>(readText(join(root, PATHS.plan(start.plan))));
    if (!plan || digestOf(plan) !== start.plan)
      throw damaged(`${PATHS.plan(start.plan)} is missing or damaged`);
    const journal = new JournalFile(join(root, path), head, content.length - tornBytes);
    const run = new RunRecord(root, id, plan, start.plan, journal);
    for (const record of records) {
      run.records.push(record);
      run.state.apply(record);
    }
    if (tornBytes > 0) run.repairs.push({ type: "journal.mended", bytes: tornBytes });
    if (run.state.isOpen) run.recoverLostEnd();
    return onlyOpen && !run.state.isOpen ? undefined : run;
  }

  /** The runs that can go on: at most one for each workflow. */
  static openRuns(root: string, workflow?: string): RunRecord[] {
    const workflows = workflow === undefined ? RunRecord.workflowsWithRuns(root) : [workflow];
    return workflows.flatMap((name) => RunRecord.latest(root, name, true) ?? []);
  }

  static workflowsWithRuns(root: string): string[] {
    return namesIn(join(root, PATHS.latestRuns)).filter((name) => !name.endsWith(".partial"));
  }

  get start(): Start & { readonly at: string } {
    const [first] = this.records;
    if (first?.type !== "run.started") throw new Error(`${this.id} has not started`);
    return first;
  }

  get startCommit(): string | undefined {
    return this.records.length > 0 ? this.start.commit : undefined;
  }

  /** Whether the last command that drove it was `verify`. */
  get verifyOnly(): boolean {
    return this.commands.at(-1)?.verifyOnly === true;
  }

  /** The record that began each command that drove it. */
  get commands(): Extract<JournalRecord, { type: "run.started" | "run.resumed" }>[] {
    return this.records.filter((record) => record.type === "run.started" || record.type === "run.resumed");
  }

  /** What a person was last asked about a step or an item. */
  lastRequest(id: string): Request | undefined {
    return this.records
      .filter((record) => record.type === "approval.requested")
      .findLast(({ request }) => request.id === id)?.request;
  }

  /** The caller holds the project's lock. */
  append(event: RunEvent): void {
    for (let repair; (repair = this.repairs[0]); this.repairs.shift())
      this.records.push(this.journal.append(repair));
    const record = this.journal.append(event);
    this.records.push(record);
    this.state.apply(record);
    this.audit();
    if (SYNCED.has(event.type)) this.sync();
  }

  /** The time of the last record by the file system's clock, which is the one that dates inputs. */
  lastWrittenAt(): number {
    return statSync(this.journal.path).ctimeMs;
  }

  /** Lets `work` append, and closes the journal afterwards. */
  async writing<T>(work: (run: RunRecord) => Promise<T> | T): Promise<T> {
    try {
      return await work(this);
    } finally {
      this.journal.close();
    }
  }

  /** It also makes up for lines that a kill kept from the audit log. */
  private audit(): void {
    this.audited ??= this.compareWithAudit().audited;
    for (let record; (record = this.records[this.audited]); this.audited++) {
      const entry = auditEntryOf(record, this.audited + 1, this.start);
      if (entry) appendAudit(this.root, entry);
    }
  }

  /** How many records the audit log has seen, and the later entries, which the journal has lost. */
  private compareWithAudit(): { audited: number; lost: AuditEntry[] } {
    const entries = readAudit(this.root, "run", this.id);
    const last = entries.findLastIndex(
      ({ line, at, hash }) => this.records[line - 1]?.at === at && this.records[line - 1]?.hash === hash,
    );
    return { audited: entries[last]?.line ?? 0, lost: entries.slice(last + 1) };
  }

  /** A journal that has lost its end must not give back an approval that was spent or taken away there. */
  private recoverLostEnd(): void {
    const { audited, lost } = this.compareWithAudit();
    this.audited = audited;
    for (const { event, id = "", by = "", detail: reason } of lost) {
      const subject = this.state.approvals.get(id)?.[0]?.subject;
      let repair: RunEvent | undefined;
      if (event === "action.started" || event === "action.recovered")
        repair = { type: "action.recovered", id };
      if (event === "approval.rejected" && subject !== undefined)
        repair = { type: event, id, subject, by, reason };
      if (event === "run.cancelled") repair = { type: event, by, reason };
      if (!repair) continue;
      this.state.apply(repair);
      this.repairs.push(repair);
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
