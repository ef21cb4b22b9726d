/** Findings as GitHub Actions' workflow commands, and a job's summary within its size. */
import { shortened } from "../../plan/wording.js";
import { visible } from "../markup.js";
import type { Report } from "../model.js";
import { isPosition, repositoryPath, type Result, resultsIn } from "../results.js";
import { placeOf } from "../words.js";

export type Annotation = Pick<Result, "level" | "message" | "file" | "line" | "column"> & {
  readonly title: string;
};

/** The runner keeps no more than this of each level from one step, nor longer messages or summaries. */
const MAX_OF_LEVEL = 10;
const MAX_MESSAGE_LENGTH = 4000;
const MAX_SUMMARY_BYTES = 1_000_000;

const COMMANDS = { error: "error", warning: "warning", note: "notice" } as const;

export function annotationsOf(report: Report): Annotation[] {
  return resultsIn(report).map((result) => ({
    ...result,
    title: result.check === undefined ? result.rule : `${result.check} (${result.rule})`,
  }));
}

/** One line each. `folder` is the project's root from the top of the repository. */
export function renderAnnotations(annotations: readonly Annotation[], folder: string): string[] {
  return Object.entries(COMMANDS).flatMap(([level, command]) =>
    annotations
      .filter((each) => each.level === level)
      .slice(0, MAX_OF_LEVEL)
      .map((each) => `::${command} ${describe(each, folder)}`),
  );
}

function describe(annotation: Annotation, folder: string): string {
  const { title, message, line, column } = annotation;
  const file = annotation.file === undefined ? undefined : repositoryPath(folder, annotation.file);
  const hasLine = file !== undefined && isPosition(line);
  const properties = Object.entries({
    file,
    line: hasLine ? line : undefined,
    col: hasLine && isPosition(column) ? column : undefined,
    title,
  }).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${escaped(String(value), /[%\n:,]/g)}`));
  const text = [file === undefined && placeOf(annotation), message].filter(Boolean).join(": ");
  return `${properties.join(",")}::${escaped(shortened(text, MAX_MESSAGE_LENGTH), /[%\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return visible(text).replace(special, encodeURIComponent);
}

/** GitHub drops a summary that is too long, so it is cut at a heading, which no code block holds open. */
export function fitSummary(markdown: string): string {
  const bytes = new TextEncoder().encode(markdown);
  if (bytes.length <= MAX_SUMMARY_BYTES) return markdown;
  const start = new TextDecoder().decode(bytes.subarray(0, MAX_SUMMARY_BYTES));
  const end = Math.max(start.lastIndexOf("\n\n#"), 0) || start.length;
  return `${start.slice(0, end)}\n\n**This is cut short.** The job's artifact has all of it.\n`;
}
