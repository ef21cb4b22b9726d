export { approve, cancel, propose, reject, resolve, type DecisionOptions } from "./decide.js";
export { collectReport, proposeRelease, readyInCi, releaseInCi } from "./ci.js";
export { work, type TemporalOptions, type WorkerOptions } from "./cluster.js";
export { doctor } from "./doctor.js";
export { verifyEvidence, type EvidenceOptions } from "./evidence.js";
export { formatBytes, formatFiles, type FormatOptions, type FormatReport } from "./format.js";
export { listRuns, prune, replay, rollback, trace, verifyTraces, type RunLookup } from "./history.js";
export { importSettings, init } from "./getting-started.js";
export { version } from "./installation.js";
export { loadPlan, type LoadPlanOptions } from "./load-plan.js";
export { loadRun, type LoadRunOptions, type RunWorkflow } from "./load-run.js";
export { check, load, type CheckOptions, type CheckReport, type LoadOptions } from "./load.js";
export { simulatePlc, type PlcSimulationOptions } from "./plc.js";
export type { ProjectOptions } from "./project.js";
export { dryRun, gate, resume, run, verify, type RunOptions } from "./run.js";
export { checkTool, type CheckToolOptions } from "./rails/check-tool.js";
export { note, objectToStop, recordUsage } from "./session.js";
export { brief, done, next, revert, type Done, type DoneOptions, type TaskOptions } from "./tasks.js";
export { status, type StatusOptions, type WorkflowStatus } from "./status.js";
export {
  compareWithFile,
  compileTo,
  type CompiledText,
  type Target,
  type TextComparison,
} from "./targets.js";
export { convertWave, diffWaves, showWave, type WaveCallOptions, waveInfo } from "./wave.js";
export { renderReport, report, type ReportOptions } from "./report.js";
export { type LooseDesign, scenarioColumns, type ScenarioColumns } from "./scenario.js";
export { acceptWave, proposeWaves, type WaveProposal, type WaveProposalOptions } from "./wave-accept.js";
export { CompileError, type Workflow } from "./workflow.js";
export {
  listWorktrees,
  openWorktree,
  removeWorktree,
  type OpenedWorktree,
  type Worktree,
  type WorktreeOptions,
  type WorktreeRemoval,
  type WorktreeStatus,
} from "./worktree.js";

export type { Collected } from "./ci/collect.js";
export type { CiOptions, CiReleaseOptions } from "./ci/release.js";
export type { Offer } from "../report/ci/offer.js";
export type { Imported, ImportNote, ImportOptions } from "./import/import.js";
export type { Initialised, InitWorkflow } from "./init/init.js";

export type { TraceResult as PlcSimulationResult } from "../adapters/plc/trace-table.js";
export type { WorkerEvent } from "../cluster/worker/workshop.js";
export type { DiagnosticData as Diagnostic } from "../compiler/diagnostics/diagnostic.js";
export type {
  Adapter,
  AdapterHost,
  AdapterOutcome,
  AdapterSignature,
  Finding,
  Tool,
  Verdict,
} from "../plan/adapter.js";
export type { JournalRecord, Request, RunEvent, Status } from "../plan/journal.js";
export type { Ruling, ToolCall } from "../guard/rails.js";
export type { Brief } from "../runtime/tasks/brief.js";
export type { Usage } from "../runtime/tasks/call-log.js";
export type { Note } from "../runtime/tasks/notes.js";
export type { Plan, Step } from "../plan/plan.js";
export { types, type Type } from "../plan/type.js";
export type { Value } from "../plan/value.js";
export type { Proposal } from "../runtime/approvals/proposal.js";
export type { DryRun } from "../runtime/dry-run.js";
export type { Forecast } from "../runtime/forecaster.js";
export type { Statement } from "../runtime/evidence/statement.js";
export type { EvidenceVerdict } from "../runtime/evidence/verify.js";
export type { GateStatus } from "../runtime/gate-status.js";
export type { JournalVerdict } from "../runtime/history/integrity.js";
export type { Pruning } from "../runtime/history/prune.js";
export type { Replay } from "../runtime/history/replay.js";
export type { Rollback, RollbackTarget } from "../runtime/history/rollback.js";
export type { RunEntry, Trace } from "../runtime/history/trace.js";
export type { Need } from "../runtime/needs.js";
export { TrellisError } from "../runtime/problem.js";
export type { CheckSummary, RunSummary, StepSummary } from "../runtime/summary.js";
export type { ReportFormat } from "../report/formats.js";
export type { Report } from "../report/model.js";
export type { ConvertOptions as WaveConvertOptions } from "../waveform/convert/index.js";
export type { WaveComparison, WaveMismatch, WaveOptions } from "../waveform/diff/index.js";
export type { ViewOptions as WaveViewOptions, WaveInfo, WaveView } from "../waveform/view/index.js";
