import { diffWaves } from "../../api/wave.js";
import { describeWaveMismatch, drawWaveMismatch, type WaveOptions } from "../../waveform/diff/index.js";
import { abortOnSignals, EXIT } from "../exit.js";
import type { GlobalFlags } from "../flags.js";
import { counted, firstOf, oneLine, out, printJson, quoted } from "../print/output.js";

type Flags = GlobalFlags & WaveOptions & { readonly expected: string; readonly actual: string };

const MAX_LISTED = 9;

export async function waveDiffCommand(flags: Flags): Promise<number> {
  const isJson = flags.format === "json";
  const options = { ...flags, excerpt: !isJson, cwd: flags.directory, signal: abortOnSignals() };
  const comparison = await diffWaves(flags.expected, flags.actual, options);
  const { match, compared, signals, problems, notes } = comparison;
  if (isJson) printJson(comparison);
  else {
    const { style } = out;
    const verdict = match ? style.green("match") : style.red("no match");
    const [first, ...later] = comparison.mismatches.map((each) => `  ${describeWaveMismatch(each)}`);
    const lines = [
      `${style.bold(verdict)}: ${counted(signals, "signal")}, ${counted(compared, "value")} compared`,
      ...problems.map((problem) => `  ${oneLine(problem)}`),
      ...(first === undefined ? [] : [first, quoted(drawWaveMismatch(comparison), "  ", style)]),
      ...firstOf(later, MAX_LISTED, "; --format json lists them"),
      ...notes.map((note) => style.dim(`note: ${oneLine(note)}`)),
    ];
    out.write(lines.join("\n"));
  }
  return match ? EXIT.passed : EXIT.failed;
}
