/** The RTL and PLC designs that a project's checks name, as far as they are known with nothing run. */
import { NOT_KNOWN } from "../../compiler/check/attributes.js";
import {
  usesAround,
  type CheckDraft,
  type Drafted,
  type Threshold,
  type WorkflowDraft,
} from "../../compiler/check/drafts.js";
import type { Program } from "../../compiler/check/program.js";
import { usedNames, type Inspection } from "../../compiler/compile.js";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.js";
import { holds, type Span } from "../../compiler/source.js";
import type { Expression } from "../../compiler/syntax/ast.js";
import { Ancestry } from "../../plan/graph.js";
import { LEVELS, type AdapterWork, type Check, type Step } from "../../plan/plan.js";
import type { ValueRecord } from "../../plan/value.js";
import { profilesOf } from "./quiet.js";

export interface Subject {
  readonly language: "plc" | "rtl";
  /** With globs as they are written. */
  readonly args: ValueRecord;
  /** Globs of what the checks before it write, which may be part of the design. */
  readonly awaited: readonly string[];
  /** Where the author gave the value of an argument, or else named the design. */
  originOf(argument: string): Span;
}

const DESIGN_ARGUMENTS = ["sources", "top", "cycle", "libraries", "includes"];
const SCENARIO_ARGUMENTS = ["scenarios", "clock", "clocks", "period", "parameters", "properties"];

export function subjectsOf({ program, drafted, diagnostics }: Inspection): Subject[] {
  if (!program) return [];
  const used = usedNames(drafted.map(({ root }) => root.outline));
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  // The defaults of a workflow that others use may never apply.
  const own = drafted.filter(({ root }) => !used.has(root.outline.name.text));
  return own.flatMap((each) => {
    const { steps } = each;
    const level = levelOf(each, program);
    let ancestry: Ancestry<Step> | undefined;
    return [...steps].flatMap(([draft, step]) =>
      checksOf(step).flatMap(({ work }, position, checks) => {
        const check = draft.checks[position];
        if (work.kind !== "adapter" || !check || each.runsFrom(check) > level) return [];
        const subject = subjectOf(check, work, errors);
        if (!subject) return [];
        ancestry ??= new Ancestry([...steps.values()]);
        const before = [...ancestry.ancestors(step.id).flatMap(checksOf), ...checks.slice(0, position)];
        return { ...subject, awaited: before.flatMap(outputsOf) };
      }),
    );
  });
}

/** The highest level that runs with these params. Where no profile sets any, `standard` is drafted for all. */
function levelOf({ root, profile }: Drafted, program: Program): Threshold {
  const profiles = profilesOf(root.outline, program);
  const isPlain = (name: string): boolean => profiles.get(name)?.settings.size === 0;
  const standsForStrict = profile === "standard" && isPlain("standard") && isPlain("strict");
  return LEVELS.indexOf(standsForStrict ? "strict" : (profiles.get(profile)?.level ?? "fast"));
}

function checksOf(step: Step): readonly Check[] {
  return step.kind === "phase" ? step.checks : [];
}

function outputsOf({ work }: Check): string[] {
  return work.kind === "command" ? Object.values(work.outputs).flat() : [];
}

function subjectOf(
  check: CheckDraft,
  work: AdapterWork,
  errors: readonly Diagnostic[],
): Omit<Subject, "awaited"> | undefined {
  if (work.declared || !work.args["sources"] || !work.args["top"]) return undefined;
  const holders = [check, ...usesAround(check.step)].map(({ outline }) => outline);
  const isMistaken = ({ span }: Diagnostic): boolean =>
    holders.some(({ extent }) => extent.file.path === span.file.path && holds(extent, span.start));
  const design = constants(work, DESIGN_ARGUMENTS);
  // A mistake such as `clok = "clk"` is not to be told again in every scenario.
  const scenarios = errors.some(isMistaken) ? undefined : constants(work, SCENARIO_ARGUMENTS);
  const site = holders.find(({ extent }) => !extent.file.isStdlib)?.name.span ?? check.outline.name.span;
  return (
    design && {
      language: /^(?:open)?plc\./.test(work.adapter) ? "plc" : "rtl",
      args: { ...design, ...scenarios },
      originOf: (argument) =>
        originOf(check.outline.arguments.get(argument)?.value, check.step.within) ?? site,
    }
  );
}

function constants({ args }: AdapterWork, names: readonly string[]): ValueRecord | undefined {
  const given = Object.entries(args).filter(([name]) => names.includes(name));
  const values = given.flatMap(([name, expr]) =>
    expr.op === "const" && expr !== NOT_KNOWN ? [[name, expr.value] as const] : [],
  );
  return values.length === given.length ? Object.fromEntries(values) : undefined;
}

/** Follows a param back through the `use`s that pass it on. */
function originOf(value: Expression | undefined, { outline, usedBy }: WorkflowDraft): Span | undefined {
  if (!value) return undefined;
  const name = value.kind === "reference" && value.path.length === 0 ? value.head.text : undefined;
  const param = outline.params.find((each) => each.name.text === name);
  const passed = param && usedBy?.outline.arguments.get(param.name.text);
  if (passed && usedBy) return originOf(passed.value, usedBy.within);
  const { span } = param?.default ?? value;
  return span.file.isStdlib ? undefined : span;
}
