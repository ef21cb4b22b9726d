import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { scenarioColumns, type ScenarioColumns } from "../../api/scenario.js";
import { TrellisError } from "../../runtime/problem.js";
import { isSpreadsheetFile, isTableFile, NO_SPREADSHEET_WRITTEN } from "../../waveform/file-kinds.js";
import { abortOnSignals, EXIT } from "../exit.js";
import { workflowOf, type WorkflowFlags } from "../flags.js";
import { counted, err, oneLine, out, printJson } from "../print/output.js";
import { findingLines } from "../print/results.js";

interface Flags extends WorkflowFlags {
  readonly table?: string;
  readonly sources?: readonly string[];
  readonly top?: string;
  readonly clock?: string;
}

const EXIT_OF_VERDICT = { fail: EXIT.failed, invalid: EXIT.invalid, error: EXIT.broken } as const;

export async function scenarioNewCommand(flags: Flags): Promise<number> {
  const { table, sources, top, clock } = flags;
  const file = table === undefined ? undefined : path.resolve(flags.directory ?? ".", table);
  if (file !== undefined && isSpreadsheetFile(file))
    throw new TrellisError("invalid", NO_SPREADSHEET_WRITTEN);
  if (file !== undefined && !isTableFile(file))
    throw new TrellisError("invalid", "A table's name ends in .csv, .tsv or .txt.");
  if (file !== undefined && existsSync(file))
    throw new TrellisError("invalid", `${table} exists already. Choose another name.`);
  if (clock !== undefined && !sources)
    throw new TrellisError("invalid", `--clock goes with --sources. A workflow states its own "clock".`);

  const design = sources ? { sources, top, clock, cwd: flags.directory } : await workflowOf(flags);
  const columns = await scenarioColumns(design, { top, signal: abortOnSignals() });
  const { verdict, findings, inputs, outputs } = columns;
  const isRead = verdict === "pass" || verdict === "warn";
  const text = tableOf(columns, /\.tsv$/i.test(file ?? "") ? "\t" : ",");
  if (isRead && file !== undefined) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `${text}\n`, { flag: "wx" });
  }
  if (flags.format === "json") printJson({ ...columns, file: isRead ? table : undefined });
  else if (!isRead) {
    const root = "root" in design ? design.root : path.resolve(flags.directory ?? ".");
    err.write(findings.flatMap((finding) => findingLines(finding, root, err.style, "")).join("\n"));
  } else if (table === undefined) out.write(text);
  else
    out.write(
      oneLine(
        `Wrote ${table}, with ${counted(inputs.length, "input")} and ${counted(outputs.length, "output")}. It is invalid until it expects a value.`,
      ),
    );
  return isRead ? EXIT.passed : EXIT_OF_VERDICT[verdict];
}

/** Nothing is expected yet, so the table cannot pass as it is. */
function tableOf({ axis, inputs, outputs }: ScenarioColumns, separator: string): string {
  // A space keeps a spreadsheet from taking a name for a formula, and is no part of the name.
  const cell = (name: string): string =>
    /^[=+@-]|[",;\t]/.test(name) ? `" ${name.replaceAll('"', '""')}"` : name;
  const rows = [
    [axis, ...inputs.map(cell), ...outputs.map(cell), "#"],
    ["0", ...inputs.map(() => ""), ...outputs.map(() => "x"), ""],
  ];
  return ["# REQ-1: what this scenario shows", ...rows.map((row) => row.join(separator))].join("\n");
}
