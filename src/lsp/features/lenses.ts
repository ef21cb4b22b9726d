import { dirname } from "node:path";
import { gateStandings, type Standing } from "../../api/authoring/gates.js";
import { stdlibFile } from "../../api/installation.js";
import { usesAround, type Drafted } from "../../compiler/check/drafts.js";
import { usedNames } from "../../compiler/compile.js";
import type { Span } from "../../compiler/source.js";
import type { View } from "../model/project.js";

export interface Lens {
  readonly span: Span;
  readonly title: string;
}

const MAX_DETAIL = 200;
const LOOP_KEY = /\[(?:"(?:[^"\\]|\\.)*"|[^\]"])*\]+/g;

/** One for each gate. A gate of the stdlib or of another file has it on its `use`. `dirty` names a file that is not saved. */
export async function lenses(view: View, dirty: string | undefined): Promise<Lens[]> {
  // Opened from a definition, it has no runs of its own.
  if (dirname(view.project.path) === stdlibFile("")) return [];
  const { drafts } = view.site;
  const workflows = [...drafts.program.workflows.values()];
  const used = usedNames(workflows);
  const found: Lens[] = [];
  for (const workflow of workflows) {
    const drafted = drafts.standard(workflow);
    const gates = drafted ? gatesIn(drafted, view) : [];
    if (gates.length === 0) continue;
    const {
      hasRun,
      gates: standings,
      otherwise,
    } = await gateStandings(view.project.entry, workflow.name.text);
    if (!hasRun && used.has(workflow.name.text)) continue;
    // The run's params may give a loop other instances than the defaults do.
    const ran = groupedByShape(standings.keys());
    const written = groupedByShape(gates.map(({ id }) => id));
    for (const [shape, span] of new Map(gates.map((gate) => [shapeOf(gate.id), gate.span])))
      for (const id of ran.get(shape) ?? written.get(shape) ?? [])
        found.push({ span, title: titleOf(id, standings.get(id) ?? otherwise, dirty) });
  }
  return found;
}

function gatesIn({ steps }: Drafted, { file }: View): { id: string; span: Span }[] {
  return [...steps.keys()].flatMap((step) => {
    const holders = step.outline.kind === "gate" ? [step, ...usesAround(step)] : [];
    const span = holders.map(({ outline }) => outline.name.span).find((each) => each.file === file);
    return span ? { id: step.id, span } : [];
  });
}

function shapeOf(id: string): string {
  return id.replace(LOOP_KEY, "[]");
}

function groupedByShape(ids: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const id of ids) groups.set(shapeOf(id), [...(groups.get(shapeOf(id)) ?? []), id]);
  return groups;
}

function titleOf(id: string, { state, detail }: Standing, dirty: string | undefined): string {
  const short = detail.length > MAX_DETAIL ? `${detail.slice(0, MAX_DETAIL)}…` : detail;
  const unsaved =
    state === "open" && dirty !== undefined ? ` for the saved files, but ${dirty} is not saved` : "";
  const title = `${id}: ${state}${unsaved}${short && (state === "open" ? ` (${short})` : ` — ${short}`)}`;
  // VS Code would draw `$(name)` as an icon.
  return title.replace(/\s+/g, " ").replaceAll("$(", "$ (");
}
