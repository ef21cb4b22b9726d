/** A plan as a Mermaid flowchart. */
import type { Plan, Step, Work } from "../plan/plan.js";
import { blockedSteps, isRisky, whyItWaits } from "../plan/jobs.js";
import { visible } from "./markup.js";

const MAX_CHECKS = 8;
const SHAPES = { phase: ["[", "]"], gate: ["{{", "}}"], action: ["([", "])"] } as const;
/** Only outlines, which suit a light and a dark page. Each label says the same in words. */
const STYLES = {
  mandatory: "stroke-width:3px",
  risky: "stroke:#d1242f,stroke-width:3px",
  blocked: "stroke-dasharray:4 4,opacity:0.6",
} as const;

export function renderMermaid({ workflow, profile, steps }: Plan): string {
  // A step's id may be a word of Mermaid's, such as `end`.
  const nodes = new Map(steps.map(({ id }, position) => [id, `s${position + 1}`]));
  const blocked = blockedSteps(steps);
  const styleOf = (step: Step): keyof typeof STYLES | undefined => {
    if (blocked.has(step.id)) return "blocked";
    if (isRisky(step)) return "risky";
    return step.kind === "phase" && step.mandatory ? "mandatory" : undefined;
  };
  const lines = [
    `%% Workflow ${workflow}, profile ${profile.name}`,
    ...steps.map((step) => {
      const [open, close] = SHAPES[step.kind];
      const label = linesOf(step, blocked.has(step.id)).map(literal).join("<br>");
      return `${nodes.get(step.id)}${open}"${label}"${close}`;
    }),
    ...steps.flatMap(({ id, needs, onFailure }) => [
      ...needs.map((need) => `${nodes.get(need)} --> ${nodes.get(id)}`),
      ...onFailure.map((handler) => `${nodes.get(id)} -. on failure .-> ${nodes.get(handler)}`),
    ]),
    ...steps.flatMap((step) =>
      step.kind === "phase" && step.retryFrom !== undefined
        ? `${nodes.get(step.id)} -. retry .-> ${nodes.get(step.retryFrom)}`
        : [],
    ),
    ...Object.entries(STYLES).flatMap(([name, style]) => {
      const members = steps.filter((step) => styleOf(step) === name).map(({ id }) => nodes.get(id));
      return members.length > 0 ? [`classDef ${name} ${style}`, `class ${members.join(",")} ${name}`] : [];
    }),
  ];
  return `${["flowchart TD", ...lines].join("\n  ")}\n`;
}

function linesOf(step: Step, isBlocked: boolean): string[] {
  const kind = [
    step.kind === "phase" && step.mandatory && "mandatory",
    step.kind === "action" && step.risk,
    step.kind,
    step.kind === "phase" ? step.task && "with a task" : whyItWaits(step) && "with an approval",
  ];
  const state = step.leftOut === undefined ? "blocked" : "left out";
  return [step.id, kind.filter(Boolean).join(" "), ...(isBlocked ? [state] : contentsOf(step))];
}

function contentsOf(step: Step): string[] {
  if (step.kind === "action") return step.work.kind === "adapter" ? [step.work.adapter] : [];
  if (step.kind === "gate") {
    const names = Object.keys(step.publish);
    return names.length > 0 ? [`publishes ${names.join(", ")}`] : [];
  }
  const more = step.checks.length - MAX_CHECKS;
  return [
    ...step.checks
      .slice(0, MAX_CHECKS)
      .map(({ id, work, blocking }) => `• ${id.slice(step.id.length + 1)}${noteOn(work, blocking)}`),
    ...(more > 0 ? [`and ${more} more`] : []),
  ];
}

function noteOn(work: Work, blocking: boolean): string {
  if (work.kind === "confirm") return ", ticked by a person";
  return blocking ? "" : ", not blocking";
}

/** A label is read as Markdown and as HTML, and `direction LR` is a statement wherever it stands. */
function literal(text: string): string {
  return visible(text).replace(
    /[^\p{L}\p{M}\p{N}_ .,•-]|(?<![\p{L}\d])_|_(?![\p{L}\d])|(?<=direction) /gu,
    (character) => `#${character.codePointAt(0)};`,
  );
}
