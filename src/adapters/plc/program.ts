/** From a check's arguments to a compiled design. */
import path from "node:path";
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { parseDuration, toNanoseconds } from "../../plan/duration.js";
import { toWords, type Value, type ValueRecord } from "../../plan/value.js";
import {
  compile,
  InvalidProject,
  isGenerated,
  MAX_SOURCE_BYTES,
  type Design,
  type Diagnostic,
  type Source,
  type Span,
} from "../../softplc/index.js";
import { Halt, invalidCall, judge } from "../outcome.js";
import { readUpTo } from "../scenario-files.js";

export interface Program {
  readonly design: Design;
  readonly files: number;
  readonly warnings: readonly Diagnostic[];
  /** What OpenPLC v3 cannot build. */
  readonly rejections: readonly Diagnostic[];
}

const EXPORT = "Export its Structured Text, and name that file in its place";
const NOT_TEXT_SOURCES: readonly (readonly [RegExp, string])[] = [
  [/\.xml$/i, `This is an OpenPLC Editor project. ${EXPORT}: a build leaves it in build/generated_plc.st.`],
  [
    /\.json$/i,
    `This is an OpenPLC Editor project. ${EXPORT}: a build leaves it in the build folder as program.st.`,
  ],
  [
    /\.(?:ld|fbd|il|sfc)$/i,
    `This part of an editor project is not Structured Text. Build the project. ${EXPORT}.`,
  ],
];

/** Halts if the sources have an error. */
export async function loadProgram(args: ValueRecord, root: string): Promise<Program> {
  const files = [...new Set(toWords(args["sources"] ?? []))];
  if (files.length === 0) throw invalidCall("There are no sources.");
  const cycle = cycleOf(args);
  const sources = await readSources(files, root);
  try {
    const { design, diagnostics } = compile(sources, { top: toWords(args["top"] ?? null)[0], cycle });
    const ofKind = (wanted: Diagnostic["kind"]): Diagnostic[] =>
      diagnostics.filter(({ kind }) => kind === wanted);
    if (design)
      return { design, files: files.length, warnings: ofKind("warning"), rejections: ofKind("rejected") };
    throw failure(ofKind("error"), files.length);
  } catch (error) {
    throw error instanceof InvalidProject ? invalidCall(error.message) : error;
  }
}

export function cycleOf(args: ValueRecord): bigint | undefined {
  const cycle = nanosecondsOf(args["cycle"]);
  if (cycle !== undefined && (cycle < 1000n || cycle > 86_400_000_000_000n))
    throw invalidCall("The cycle must be from 1us to 1d.");
  return cycle;
}

/** What to do about a file that is no Structured Text. */
export function refusalOf(file: string): string | undefined {
  return NOT_TEXT_SOURCES.find(([pattern]) => pattern.test(path.basename(file)))?.[1];
}

export function nanosecondsOf(duration: Value | undefined): bigint | undefined {
  const [text] = toWords(duration ?? null);
  if (text === undefined) return undefined;
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw invalidCall(`\`${text}\` is not a duration. Write it like 20ms.`);
  return BigInt(toNanoseconds(milliseconds));
}

async function readSources(files: readonly string[], root: string): Promise<Source[]> {
  const sources: Source[] = [];
  let room = MAX_SOURCE_BYTES;
  for (const file of files) {
    const refusal = (rule: string, message: string): Halt =>
      new Halt("invalid", "a source cannot be read", [{ severity: "error", rule, message, file }]);
    const advice = refusalOf(file);
    if (advice) throw refusal("editor-project", advice);
    const bytes = await readUpTo(room, root, file);
    room -= bytes.length;
    if (room < 0)
      throw refusal("limit", `The sources may be at most ${MAX_SOURCE_BYTES / 2 ** 20} MiB in all.`);
    sources.push({ name: file, text: new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n") });
  }
  return sources;
}

export function placeOf(span: Span | undefined): Pick<Finding, "file" | "line" | "column"> {
  return span && !isGenerated(span) ? { file: span.file, line: span.line, column: span.column } : {};
}

export function toFinding({ kind, rule, message, span }: Diagnostic): Finding {
  return { severity: kind === "error" ? "error" : "warning", rule, message, ...placeOf(span) };
}

/** Ends a check on these, whatever their kind. */
export function failure(diagnostics: readonly Diagnostic[], files: number): Halt {
  const findings = diagnostics.map((diagnostic) => toFinding({ ...diagnostic, kind: "error" }));
  return new Halt("fail", judge(findings, 0, counted(files, "file")).summary, findings);
}
