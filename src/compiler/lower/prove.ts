import { Ancestry } from "../../plan/graph.js";
import type { Step } from "../../plan/plan.js";
import { findBypasses } from "../../plan/proof.js";
import { siteOf, usesAround, type StepDraft } from "../check/drafts.js";
import type { Label } from "../diagnostics/diagnostic.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { listed } from "../diagnostics/suggest.js";
import type { Span } from "../source.js";

const MAX_BYPASSES = 10;
const MAX_LABELS = 4;

/** Reports each way round a stage. It sees the steps of every profile, so no profile can hide one. */
export function proveNoWayRound(lowered: ReadonlyMap<StepDraft, Step>, reporter: Reporter): void {
  const drafts = new Map([...lowered.keys()].map((draft) => [draft.id, draft]));
  const ancestry = new Ancestry([...lowered.values()]);
  for (const { step, missing, path } of findBypasses(ancestry, MAX_BYPASSES)) {
    const draft = drafts.get(step.id);
    if (!draft) continue;
    const needed = new Set(missing.flatMap(({ needs }) => needs));
    const last = missing.filter(({ id }) => !needed.has(id)).map(({ id }) => id);
    const owner = usesAround(draft).at(-1) ?? draft;
    const comesAfter = missing.some(({ id }) => ancestry.isAncestor(step.id, id));
    const help = comesAfter
      ? `${listed(last)} must come before \`${step.id}\`, not after it. Reorder them, or make them two workflows.`
      : `Add ${listed(last)} to the \`needs\` of \`${owner.outline.name.text}\`. Independent products are two workflows.`;
    const labels = new Map(
      missing.flatMap(({ id, kind }) => {
        const stage = drafts.get(id);
        const text = `\`${id}\` ${kind === "gate" ? "publishes, so it" : "is mandatory, so it"} must come first`;
        return stage ? [[siteOf(stage), { span: siteOf(stage), text }] as const] : [];
      }),
    );
    const facts = {
      step: step.id,
      missing: missing.map(({ id }) => id),
      path: path.map(({ id }) => id),
      help,
      toNeed: comesAfter ? [] : last,
    };
    const detour = labelsOfPath(path.flatMap(({ id }) => drafts.get(id) ?? []));
    reporter.report("way-round", siteOf(draft), facts, [
      ...[...labels.values()].slice(0, MAX_LABELS),
      ...detour,
    ]);
  }
}

/** The last steps on the way to the one at fault. Those that one `use` brings share a label. */
function labelsOfPath(path: readonly StepDraft[]): Label[] {
  const sites = new Map<Span, string[]>();
  for (const step of path) sites.set(siteOf(step), [...(sites.get(siteOf(step)) ?? []), step.id]);
  return [...sites]
    .slice(-MAX_LABELS - 1, -1)
    .map(([span, ids]) => ({ span, text: `the way round leads through ${listed(ids)}` }));
}
