import { randomBytes } from "node:crypto";
import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { JOURNAL_FORMAT, type Digest, type JournalRecord, type RunEvent } from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import { digestOf, digestOfText } from "../files/digest.js";
import { PlanIndex } from "../interpreter/plan-index.js";
import { RunState } from "../interpreter/state.js";
import { TrellisError, unlessMissing } from "../problem.js";
import { parseJson, PATHS, readText, STATE_FOLDER, syncToDisk, writeAtomically } from "./layout.js";

/** Losing one of these to a power cut could repeat an action, or forget that one ran. */
const SYNCED: ReadonlySet<RunEvent["type"]> = new Set([
  "approval.given",
  "action.started",
  "action.finished",
]);

/** One run: its plan, its append-only journal, and the state that the journal adds up to. */
export class RunRecord {
  readonly state: RunState;
  /** How many records the journal holds. */
  length = 0;
  private descriptor: number | undefined;
  /** The size of the journal without a last line that a kill cut short. */
  private wholeBytes: number | undefined;

  private constructor(
    private readonly root: string,
    readonly id: string,
    readonly plan: Plan,
    readonly planDigest: Digest,
  ) {
    this.state = new RunState(new PlanIndex(plan));
  }

  /** Starts a run, which becomes its workflow's latest. */
  static create(root: string, plan: Plan, trellis: string): RunRecord {
    const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
    const id = `${time.replace("T", "-")}-${randomBytes(3).toString("hex")}`;
    const planText = JSON.stringify(plan);
    const run = new RunRecord(root, id, plan, digestOfText(planText));
    const planFile = join(root, PATHS.plan(run.planDigest));
    if (readText(planFile) !== planText) writeAtomically(planFile, planText);
    mkdirSync(dirname(run.file), { recursive: true });
    run.append({
      type: "run.started",
      format: JOURNAL_FORMAT,
      run: id,
      workflow: plan.workflow,
      plan: run.planDigest,
      trellis,
    });
    writeAtomically(join(root, PATHS.latestRun(plan.workflow)), `${id}\n`);
    return run;
  }

  /** With `onlyOpen`, a run that has ended is not read. */
  static latest(root: string, workflow: string, onlyOpen = false): RunRecord | undefined {
    const id = readText(join(root, PATHS.latestRun(workflow)))?.trim();
    const text = id === undefined ? undefined : readText(join(root, PATHS.journal(id)));
    if (id === undefined || text === undefined) return undefined;
    const damaged = (what: string): TrellisError =>
      new TrellisError(
        "broken",
        `${what}. Make sure that no action was under way, then start afresh with \`trellis run --new\`.`,
      );
    const lines = text.split("\n");
    const torn = lines.pop() ?? "";
    const recordAt = (index: number): JournalRecord => {
      const record = parseJson<JournalRecord>(lines[index]);
      if (typeof record?.type !== "string")
        throw damaged(`${PATHS.journal(id)} is damaged at line ${index + 1}`);
      return record;
    };
    const first = recordAt(0);
    if (first.type !== "run.started") throw damaged(`${PATHS.journal(id)} has lost its first line`);
    if (first.format > JOURNAL_FORMAT)
      throw new TrellisError(
        "broken",
        `${PATHS.journal(id)} was written by a newer Trellis. Upgrade Trellis.`,
      );
    const last = recordAt(lines.length - 1);
    if (onlyOpen && last.type === "run.stopped" && !last.open) return undefined;
    const plan = parseJson<Plan>(readText(join(root, PATHS.plan(first.plan))));
    if (!plan || digestOf(plan) !== first.plan)
      throw damaged(`${PATHS.plan(first.plan)} is missing or damaged`);
    const run = new RunRecord(root, id, plan, first.plan);
    for (; run.length < lines.length; run.length++) run.state.apply(recordAt(run.length));
    if (torn !== "") run.wholeBytes = Buffer.byteLength(text.slice(0, -torn.length));
    return run;
  }

  static workflowsWithRuns(root: string): string[] {
    return (unlessMissing(() => readdirSync(join(root, PATHS.latestRuns))) ?? []).filter(
      (name) => !name.endsWith(".partial"),
    );
  }

  /** The caller holds the project's lock. */
  append(event: RunEvent): void {
    if (this.descriptor === undefined) {
      if (this.wholeBytes !== undefined) truncateSync(this.file, this.wholeBytes);
      this.wholeBytes = undefined;
      this.descriptor = openSync(this.file, "a");
    }
    appendFileSync(this.descriptor, `${JSON.stringify({ at: new Date().toISOString(), ...event })}\n`);
    if (SYNCED.has(event.type)) this.sync();
    this.length++;
    this.state.apply(event);
  }

  /** The time of the last record by the file system's clock, which is the one that dates inputs. */
  lastWrittenAt(): number {
    return statSync(this.file).ctimeMs;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private get file(): string {
    return join(this.root, PATHS.journal(this.id));
  }

  /** Syncs all that the next command reads to find this record. */
  private sync(): void {
    const files = [PATHS.journal(this.id), PATHS.plan(this.planDigest), PATHS.latestRun(this.plan.workflow)];
    const folders = [...files.map(dirname), `${STATE_FOLDER}/runs`, STATE_FOLDER];
    for (const path of [...files, ...folders]) syncToDisk(join(this.root, path));
  }
}
