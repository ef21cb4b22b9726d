import { toWords, type ValueRecord } from "../../plan/value.js";
import {
  checkSyntax,
  compile,
  InvalidProject,
  isGenerated,
  MAX_SOURCE_BYTES,
  review,
  Signals,
  type Diagnostic,
  type Source,
} from "../../softplc/index.js";
import { bindScenario } from "../plc/bind.js";
import { plcVocabulary } from "../plc/probes.js";
import { cycleOf, refusalOf } from "../plc/program.js";
import { badArgument, readText, type Desk, type Remark } from "./desk.js";
import { checkProperties } from "./properties.js";
import { checkScenarios } from "./scenarios.js";

/** The errors that a file in some other folder could mend. */
const DECLARED_ELSEWHERE = /^(?:There is no (?:type|function|program)|No VAR_GLOBAL)\b/;

/** What `plc.check` reports, and each scenario that would be refused. */
export async function checkPlc(args: ValueRecord, desk: Desk): Promise<Remark[]> {
  const files = toWords(args["sources"] ?? null);
  const refusal = files.map(refusalOf).find((advice) => advice !== undefined);
  if (refusal !== undefined) return [badArgument("sources", refusal)];
  const sources = readSources(files, desk);
  if (!sources) return [];
  try {
    const { design, diagnostics } = compile(sources, {
      top: toWords(args["top"] ?? null)[0],
      cycle: cycleOf(args),
    });
    if (!design)
      return toRemarks(
        diagnostics.filter(({ kind }) => kind === "error"),
        sources,
      );
    const signals = new Signals(design);
    const scenarios = await checkScenarios(args, desk, {
      pace: Number(design.controller.period),
      bind: (scenario) => bindScenario(scenario, signals, 0),
    });
    return [
      ...toRemarks([...diagnostics, ...review(design)], sources),
      ...scenarios,
      ...checkProperties(args, plcVocabulary(design, signals)),
    ];
  } catch (error) {
    if (error instanceof InvalidProject) return [badArgument("top", error.message)];
    throw error;
  }
}

/** A file that no workflow names. Where it may be one of several, only its syntax counts. */
export function checkLoosePlc(file: string, desk: Desk, hasSiblings: boolean): Remark[] {
  const sources = readSources([file], desk) ?? [];
  try {
    const alone = hasSiblings ? undefined : compile(sources).diagnostics;
    const isWhole = alone && !alone.some(({ message }) => DECLARED_ELSEWHERE.test(message));
    const diagnostics = isWhole ? alone : checkSyntax(sources);
    return toRemarks(
      diagnostics.filter(({ kind }) => kind === "error"),
      sources,
    ).filter((remark) => "file" in remark);
  } catch (error) {
    if (error instanceof InvalidProject) return [];
    throw error;
  }
}

/** With one of them missing, the others would be blamed for its names. */
function readSources(files: readonly string[], desk: Desk): Source[] | undefined {
  const sources: Source[] = [];
  let room = MAX_SOURCE_BYTES;
  for (const name of files) {
    const text = readText(desk, name, room);
    if (text === undefined) return undefined;
    room -= text.length;
    sources.push({ name, text });
  }
  return sources.length > 0 ? sources : undefined;
}

function toRemarks(diagnostics: readonly Diagnostic[], sources: readonly Source[]): Remark[] {
  return diagnostics.map(({ kind, rule, message, span }) => {
    const found = { severity: kind === "error" ? "error" : "warning", rule, message } as const;
    const source = isGenerated(span) ? undefined : sources.find(({ name }) => name === span.file);
    return source
      ? { ...found, file: source.name, text: source.text, start: span.start, end: span.end }
      : { ...found, argument: "top" };
  });
}
