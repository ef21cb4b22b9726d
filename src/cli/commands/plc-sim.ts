import path from "node:path";
import { simulatePlc, type PlcSimulationOptions } from "../../api/plc.js";
import { abortOnSignals, EXIT } from "../exit.js";
import type { GlobalFlags } from "../flags.js";
import { err, printJson } from "../print/output.js";
import { findingLines } from "../print/results.js";

type Flags = GlobalFlags & Pick<PlcSimulationOptions, "sources" | "stimulus" | "engine" | "top" | "cycle">;

const EXIT_OF_STATUS = {
  done: EXIT.passed,
  failed: EXIT.failed,
  invalid: EXIT.invalid,
  error: EXIT.broken,
} as const;
const CHUNK_LENGTH = 1 << 16;

export async function plcSimCommand(flags: Flags): Promise<number> {
  const options = { ...flags, cwd: flags.directory, signal: abortOnSignals() };
  if (flags.format === "json") {
    const trace = {
      columns: [] as readonly string[],
      stretches: [] as { from: number; to: number; values: readonly string[] }[],
    };
    const result = await simulatePlc({
      ...options,
      onColumns: (names) => (trace.columns = names),
      onValues: (values, from, to) => {
        const last = trace.stretches.at(-1);
        if (last?.values.every((value, index) => value === values[index])) last.to = to;
        else trace.stretches.push({ from, to, values });
      },
    });
    printJson({ ...result, ...trace });
    return EXIT_OF_STATUS[result.status];
  }
  let chunk = "";
  const flush = (): void => void process.stdout.write(chunk, "latin1");
  const { status, findings } = await simulatePlc({
    ...options,
    onColumns: (names) =>
      (chunk = `scan${names.map((name) => (name.includes(",") ? `,"${name}"` : `,${name}`)).join("")}\n`),
    onValues: (values, from, to) => {
      const row = `${["", ...values].join(",")}\n`;
      for (let scan = from; scan < to; scan++) {
        chunk += String(scan) + row;
        if (chunk.length < CHUNK_LENGTH) continue;
        flush();
        chunk = "";
      }
    },
  });
  flush();
  const root = path.resolve(flags.directory ?? ".");
  for (const finding of findings) err.write(findingLines(finding, root, err.style, "").join("\n"));
  return EXIT_OF_STATUS[status];
}
