import { posix } from "node:path";
import { escapeGlob } from "../../compiler/rule-files/patterns.js";
import { isScenarioFile, isSpreadsheetFile, isTableFile } from "../../waveform/file-kinds.js";
import type { Tree } from "./tree.js";

const HEADER = /^[\s",;]*(?:cycle|scan|time)\b[^,;\t\n]{0,12}[,;\t].*/im;
const DIAGRAM = /\bsignal["']?\s*:\s*\[/;

/** The tables and diagrams that name more of a design's signals than of others. A faulty one counts too. */
export function scenariosOf(signals: readonly string[], tree: Tree): string[] {
  const known = new Set(signals.map((name) => name.toLowerCase()));
  return tree.files.filter(isScenarioFile).filter((file) => {
    if (isSpreadsheetFile(file)) return /(?:^|\/)(?:specs?|scenarios?)\/(?!~|req)[^/]*\.xlsx$/i.test(file);
    const names = signalsIn(file, tree.text(file)).map((name) => name.toLowerCase().replace(/[^\w%].*/s, ""));
    const shared = names.filter((name) => known.has(name) || name.startsWith("%")).length;
    return shared > 0 && shared * 2 >= names.length;
  });
}

function signalsIn(file: string, text: string): string[] {
  if (!isTableFile(file))
    return DIAGRAM.test(text)
      ? Array.from(text.matchAll(/\bname["']?\s*:\s*["']([^"']+)/g), ([, name = ""]) => name)
      : [];
  const cells = HEADER.exec(text.slice(0, 10_000))?.[0].split(/[,;\t]/) ?? [];
  return cells
    .map((cell) => cell.replaceAll('"', "").trim())
    .filter((cell) => /^[\w%]/.test(cell))
    .slice(1);
}

export function requirementsTable(tree: Tree): string | undefined {
  return tree.named(/^(?:spec\/)?requirements\.(?:csv|xlsx)$/i)[0];
}

/** Where a design's scenarios are to go. The glob fails its check until one is there. */
export function placeForScenarios(
  top: string,
  tree: Tree,
  isAlone: boolean,
): { glob: string; first: string } {
  const folder = isAlone && tree.named(/^spec\/[^/]*\.csv$/).length === 0 ? "spec" : posix.join("spec", top);
  return { glob: `${escapeGlob(folder)}/*.csv`, first: `${folder}/first.csv` };
}
