import { showWave } from "../../api/wave.js";
import { drawView, type ViewOptions } from "../../waveform/view/index.js";
import { abortOnSignals, EXIT } from "../exit.js";
import type { GlobalFlags } from "../flags.js";
import { counted, oneLine, out, printJson } from "../print/output.js";

type Flags = GlobalFlags & ViewOptions & { readonly waveform: string; readonly width?: number };

const DEFAULT_WIDTH = 100;
const MIN_WIDTH = 30;

export async function waveShowCommand(flags: Flags): Promise<number> {
  const view = await showWave(flags.waveform, { ...flags, cwd: flags.directory, signal: abortOnSignals() });
  if (flags.format === "json") {
    printJson(view);
    return EXIT.passed;
  }
  const width = flags.width ?? (process.stdout.columns || Number(process.env["COLUMNS"]) || DEFAULT_WIDTH);
  // With no end, one screen's width is enough.
  const charts = drawView(view, Math.max(width, MIN_WIDTH)).slice(0, flags.end === undefined ? 1 : undefined);
  const next = view.columns[charts.reduce((sum, { columns }) => sum + columns, 0)]?.start ?? view.moreFrom;
  const remarks = [
    view.scope !== "" && `In ${view.scope}.`,
    next !== undefined && `More with --start ${next.replace("#", "")}.`,
    view.moreSignals > 0 && `${counted(view.moreSignals, "more signal")}: choose with --signals.`,
    view.cutOff !== undefined && `The file is cut off: ${view.cutOff}.`,
  ];
  out.write(charts.map(({ chart }) => chart).join("\n\n"));
  for (const remark of remarks) if (remark) out.write(out.style.dim(oneLine(remark)));
  return EXIT.passed;
}
