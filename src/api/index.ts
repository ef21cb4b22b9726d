export { approve, propose, resolve, type DecisionOptions } from "./decide.js";
export { doctor } from "./doctor.js";
export { version } from "./installation.js";
export { loadPlan, type LoadPlanOptions } from "./load-plan.js";
export { check, load, type CheckReport, type LoadOptions } from "./load.js";
export { simulatePlc, type PlcSimulationOptions } from "./plc.js";
export type { ProjectOptions } from "./project.js";
export { gate, run, verify, type RunOptions } from "./run.js";
export { convertWave, diffWaves, showWave, type WaveCallOptions, waveInfo } from "./wave.js";
export { renderReport, report, type ReportOptions } from "./report.js";
export { type LooseDesign, scenarioColumns, type ScenarioColumns } from "./scenario.js";
export { acceptWave, proposeWaves, type WaveProposal, type WaveProposalOptions } from "./wave-accept.js";
export { CompileError, type Workflow } from "./workflow.js";

export type { TraceResult as PlcSimulationResult } from "../adapters/plc/trace-table.js";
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
export type { Request, RunEvent, Status } from "../plan/journal.js";
export type { Plan, Step } from "../plan/plan.js";
export { types, type Type } from "../plan/type.js";
export type { Value } from "../plan/value.js";
export type { Proposal } from "../runtime/decisions.js";
export type { GateStatus } from "../runtime/gate-status.js";
export type { Need } from "../runtime/needs.js";
export { TrellisError } from "../runtime/problem.js";
export type { CheckSummary, RunSummary, StepSummary } from "../runtime/summary.js";
export type { ReportFormat } from "../report/formats.js";
export type { Report } from "../report/model.js";
export type { ConvertOptions as WaveConvertOptions } from "../waveform/convert/index.js";
export type { WaveComparison, WaveMismatch, WaveOptions } from "../waveform/diff/index.js";
export type { ViewOptions as WaveViewOptions, WaveInfo, WaveView } from "../waveform/view/index.js";
