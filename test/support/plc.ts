import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { simulatePlc, type PlcSimulationOptions } from "../../src/api/index.js";
import { findProgram } from "../../src/runtime/process/tools.js";
import { compile, review } from "../../src/softplc/index.js";
import { scratchFolder } from "./project.js";

export const HAS_OPENPLC = findProgram("iec2c", ".") !== undefined && findProgram("g++", ".") !== undefined;

export function program(declarations: string, body: string, before = ""): string {
  return `${before}PROGRAM main ${declarations}\n${body}\nEND_PROGRAM\n`;
}

/** What the static check says, as "line kind rule". */
export function findings(text: string, top?: string): string[] {
  const { design, diagnostics } = compile([{ name: "main.st", text }], { top });
  return [...diagnostics, ...(design ? review(design) : [])].map(
    ({ span, kind, rule }) => `${span.line} ${kind} ${rule}`,
  );
}

/** The lines that `trellis plc sim` would print. */
export async function traceOfFiles(options: PlcSimulationOptions) {
  const lines: string[] = [];
  const result = await simulatePlc({
    ...options,
    onColumns: (names) => lines.push(["scan", ...names].join()),
    onValues: (values, from, to) => {
      for (let scan = from; scan < to; scan++) lines.push([scan, ...values].join());
    },
  });
  return { ...result, lines };
}

export function traceOf(source: string, stimulus: string, options: Partial<PlcSimulationOptions> = {}) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "main.st"), source);
  writeFileSync(join(cwd, "in.csv"), stimulus);
  return traceOfFiles({ cwd, sources: ["main.st"], stimulus: "in.csv", ...options });
}
