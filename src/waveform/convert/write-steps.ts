import type { Cell, Requirement, Scenario, Track } from "../scenario.js";
import { describeRequirement } from "../title.js";
import { harmless } from "../vcd/text.js";

function titleOf(requirement: Requirement): string {
  return harmless(describeRequirement(requirement));
}

/** The cells of each step that has any, and of the last, in order. */
export function rowsOf(
  tracks: readonly Track[],
  lastStep: number,
): [step: number, cells: Map<number, Cell>][] {
  const rows = new Map<number, Map<number, Cell>>([[lastStep, new Map()]]);
  for (const [index, { cells }] of tracks.entries()) {
    for (const cell of cells)
      rows.set(cell.step, (rows.get(cell.step) ?? new Map<number, Cell>()).set(index, cell));
  }
  return [...rows].sort(([a], [b]) => a - b);
}

/** A backslash, as before an escaped identifier, keeps a spreadsheet from taking it for a formula. */
function asText(text: string): string {
  return /^[=+\-@#"\s]/.test(text) ? `\\${text}` : text;
}

function field(text: string): string {
  return /[",;\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Steps that are cycles get a row each, and a whole one. Times get a row for each change. */
export function* writeTable(scenario: Scenario, delimiter: string, isFull: boolean): Generator<string> {
  const { requirement, lastStep, timeOf } = scenario;
  const tracks = scenario.tracks.filter(({ clockEdge }) => clockEdge === undefined);
  const line = (cells: readonly string[]): string => `${cells.map(field).join(delimiter)}\n`;
  const valueOf = ({ text }: Cell): string =>
    /^[-+]?[\w.,'+-]*$/.test(text) ? text : asText(harmless(text));
  if (requirement) yield `# ${titleOf(requirement).replace(/([,;])(?= *[=+\-@"])/g, "$1 \\")}\n`;
  yield line([timeOf ? "time" : "cycle", ...tracks.map(({ name }) => asText(harmless(name)))]);
  const held = tracks.map(() => "x");
  let written = -1;
  for (const [step, cells] of rowsOf(tracks, lastStep)) {
    if (isFull) while (++written < step) yield line([String(written), ...held]);
    if (!isFull) held.fill("");
    for (const [index, cell] of cells) held[index] = valueOf(cell);
    yield line([timeOf?.(step) ?? String(step), ...held]);
  }
}

function laneOf({ name, cells, clockEdge }: Track, steps: number): object {
  if (clockEdge) return { name, wave: (clockEdge === "rising" ? "p" : "n").padEnd(steps, ".") };
  const isLine = !name.includes(":") && cells.every(({ text }) => /^[01xz-]$/i.test(text));
  const data: string[] = [];
  let wave = cells[0]?.step === 0 ? "" : "x";
  // WaveDrom draws a repeated level as a glitch.
  for (const { step, text } of cells.filter((cell, index) => cell.text !== cells[index - 1]?.text)) {
    const isSymbol = isLine || /^[xz-]$/i.test(text);
    wave += ".".repeat(step - wave.length) + (isSymbol ? text.toLowerCase().replace("-", "x") : "=");
    if (!isSymbol) data.push(text);
  }
  return { name, wave: wave.padEnd(steps, "."), ...(data.length > 0 && { data }) };
}

/** Plain JSON, which WaveDrom and JSON5 both read, with a lane on each line. */
export function* writeWaveDrom({ requirement, tracks, lastStep }: Scenario): Generator<string> {
  yield requirement ? `{\n  "head": ${JSON.stringify({ text: titleOf(requirement) })},\n` : "{\n";
  for (const [index, track] of tracks.entries())
    yield `${index === 0 ? '  "signal": [' : ","}\n    ${JSON.stringify(laneOf(track, lastStep + 1))}`;
  yield "\n  ]\n}\n";
}
