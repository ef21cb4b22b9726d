import path from "node:path";
import { plcColumns, rtlColumns } from "../adapters/ports.js";
import { simulationTools } from "../adapters/rtl/tools.js";
import type { Finding, Verdict } from "../plan/adapter.js";
import { worksOf } from "../plan/uses.js";
import { toText, toWords, type ValueRecord } from "../plan/value.js";
import { expandGlobs } from "../runtime/files/globs.js";
import { TrellisError, WorkProblem } from "../runtime/problem.js";
import { argumentsBeforeRun } from "../runtime/work/call.js";
import { withScratchHost } from "./scratch-host.js";
import type { Workflow } from "./workflow.js";

/** A design that no workflow declares. Files that end in `.st` make it a PLC program. */
export interface LooseDesign {
  readonly sources: readonly string[];
  readonly top?: string;
  readonly clock?: string;
  readonly cwd?: string;
}

export interface ScenarioColumns {
  readonly verdict: Verdict;
  /** Why the ports could not be read. */
  readonly findings: readonly Finding[];
  readonly axis: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
}

interface Subject {
  readonly root: string;
  readonly isPlc: boolean;
  readonly args: ValueRecord;
}

/** The best source of a design's arguments comes first. Only a check of scenarios knows the clocks. */
const DESIGN_CHECKS = [
  "rtl.scenarios",
  "icarus.scenarios",
  "plc.scenarios",
  "plc.check",
  "yosys.check",
  "rtl.lint",
];

/** The columns that a scenario of a design can have. `top` picks one of a workflow's designs. */
export async function scenarioColumns(
  design: Workflow | LooseDesign,
  {
    top,
    signal = new AbortController().signal,
  }: { readonly top?: string; readonly signal?: AbortSignal } = {},
): Promise<ScenarioColumns> {
  const { root, isPlc, args } = "plan" in design ? subjectIn(design, top) : looseSubject(design);
  const tools = isPlc ? [] : await simulationTools(args, root);
  const { verdict, findings, outputs } = await withScratchHost(root, tools, signal, (host) =>
    (isPlc ? plcColumns : rtlColumns)(args, host),
  );
  const list = (name: string): string[] => toWords(outputs[name] ?? []);
  return {
    verdict,
    findings,
    axis: toText(outputs["axis"] ?? ""),
    inputs: list("inputs"),
    outputs: list("outputs"),
  };
}

function subjectIn({ plan, root, adapters }: Workflow, top: string | undefined): Subject {
  const works = plan.steps.flatMap(worksOf).flatMap(({ work }) => (work.kind === "adapter" ? work : []));
  const subjects = DESIGN_CHECKS.flatMap((name) => {
    const signature = adapters.find((adapter) => adapter.signature.name === name)?.signature;
    return works.flatMap((work) =>
      signature && work.adapter === name
        ? { root, isPlc: name.startsWith("plc."), args: argumentsBeforeRun(work, signature, root) }
        : [],
    );
  });
  const topOf = ({ args }: Subject): string => toText(args["top"] ?? "");
  const tops = [...new Set(subjects.map(topOf))];
  const subject = subjects.find((each) => topOf(each) === top || (top === undefined && tops.length === 1));
  if (subject) return subject;
  throw new TrellisError(
    "invalid",
    tops.length === 0
      ? `The workflow ${plan.workflow} has no RTL or PLC design. Name the files with --sources.`
      : `Choose a design with --top: ${tops.join(", ")}.`,
  );
}

function looseSubject({ sources, top = "", clock, cwd = "." }: LooseDesign): Subject {
  const root = path.resolve(cwd);
  try {
    const files = expandGlobs(root, sources);
    const isPlc = files.some((file) => /\.st$/i.test(file));
    if (!isPlc && top === "") throw new TrellisError("invalid", "Name the top module or entity with --top.");
    return { root, isPlc, args: { sources: files, top: top || null, clock: clock ?? null } };
  } catch (error) {
    throw error instanceof WorkProblem ? new TrellisError("invalid", error.message) : error;
  }
}
