import { eastAsianWidth } from "get-east-asian-width";
import type { DiagnosticData, Location } from "../../compiler/diagnostics/diagnostic.js";
import { counted, oneLine, shownPath, type Style } from "./output.js";

/** Each diagnostic with its source lines and its help, then a count. */
export function formatDiagnostics(
  diagnostics: readonly DiagnosticData[],
  root: string,
  style: Style,
): string {
  const counts = (["error", "warning"] as const).flatMap((severity) => {
    const { length } = diagnostics.filter((each) => each.severity === severity);
    return length > 0 ? counted(length, severity) : [];
  });
  return [...diagnostics.map((each) => formatDiagnostic(each, root, style)), counts.join(", ")].join("\n\n");
}

function formatDiagnostic(diagnostic: DiagnosticData, root: string, style: Style): string {
  const { severity, code, message, help, related } = diagnostic;
  const colour = severity === "error" ? style.red : style.yellow;
  const width = Math.max(...[diagnostic, ...related].map(({ line }) => String(line).length));
  const gutter = (sign: string, number = ""): string => style.dim(`${number.padStart(width)} ${sign}`);
  const place = ({ file, line, column }: Location): string =>
    `${gutter("┌─")} ${shownPath(root, file)}:${line}:${column}`;
  const excerpt = ({ line, excerpt }: Location, mark: (width: number) => string): string[] => {
    const [before = "", marked = "", after = ""] = [excerpt.before, excerpt.marked, excerpt.after].map(
      (part) => oneLine(part).replaceAll("\t", "    "),
    );
    return [
      `${gutter("│", String(line))} ${before}${marked}${after}`.trimEnd(),
      `${gutter("│")} ${" ".repeat(columnsOf(before))}${mark(Math.max(1, columnsOf(marked)))}`,
    ];
  };
  return [
    style.bold(`${colour(`${severity}[${code}]`)}: ${oneLine(message)}`),
    place(diagnostic),
    ...excerpt(diagnostic, (columns) => colour("^".repeat(columns))),
    ...related.flatMap((label) => [
      label.file === diagnostic.file ? gutter("·") : place(label),
      ...excerpt(label, (columns) => style.cyan(`${"-".repeat(columns)} ${oneLine(label.message)}`)),
    ]),
    ...(help === undefined ? [] : [`${gutter("=")} ${oneLine(help)}`]),
  ].join("\n");
}

function columnsOf(text: string): number {
  let columns = 0;
  for (const character of text.replace(/[\p{Mark}\p{Cf}]/gu, ""))
    columns += eastAsianWidth(character.codePointAt(0) ?? 0);
  return columns;
}
