import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { type Content, type Markup, markup } from "../markup.js";
import type { StepReport } from "../model.js";
import { rounded } from "../waves/lane.js";
import { stepLabel } from "../words.js";
import { anchorOf, note } from "./parts.js";

const MAX_STEPS = 150;
const MAX_EDGES = 600;
const MAX_NAME_LENGTH = 36;
const PAGE_WIDTH = 1100;
const NODE_HEIGHT = 62;

type Layout = Graph<GraphLabel, NodeLabel, EdgeLabel>;

export function drawGraph(steps: readonly StepReport[]): Content {
  const edges = steps.reduce((sum, { needs, onFailure }) => sum + needs.length + onFailure.length, 0);
  if (steps.length === 0) return note("The workflow has no steps.");
  if (steps.length > MAX_STEPS || edges > MAX_EDGES)
    return note("The graph is too large to draw. Each step below names those that it needs.");
  const widthOf = (graph: Layout): number => graph.graph().width ?? 0;
  const across = layOut(steps, "LR");
  const down = widthOf(across) > PAGE_WIDTH * 1.25 ? layOut(steps, "TB") : across;
  const graph = widthOf(down) < widthOf(across) ? down : across;
  const { width = 0, height = 0 } = graph.graph();
  const arrows = graph.edges().map((edge) => {
    const points = (graph.edge(edge).points ?? []).map(({ x, y }) => `${rounded(x)} ${rounded(y)}`);
    return markup`<path class="edge${steps[Number(edge.w)]?.handler && " handles"}" d="M${points.join("L")}"/>`;
  });
  const nodes = steps.map((step, index) => drawNode(step, graph.node(String(index))));
  return markup`<div class="scroll"><svg class="graph" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="group" aria-label="The workflow's steps">${arrows}${nodes}</svg></div>`;
}

function layOut(steps: readonly StepReport[], rankdir: "LR" | "TB"): Layout {
  const graph: Layout = new Graph();
  graph.setGraph({ rankdir, nodesep: 14, ranksep: 36, marginx: 3, marginy: 3 });
  // Ids are the user's, and the library keeps nodes in plain objects.
  const keys = new Map(steps.map(({ id }, index) => [id, String(index)]));
  for (const [index, step] of steps.entries()) {
    const width =
      Math.max(nameOf(step).length * 8.2, stepLabel(step).word.length * 7 + 16, kindOf(step).length * 6.2) +
      24;
    graph.setNode(String(index), { width: Math.ceil(Math.max(width, 120)), height: NODE_HEIGHT });
  }
  for (const [index, { needs, onFailure }] of steps.entries()) {
    for (const need of needs.flatMap((id) => keys.get(id) ?? [])) graph.setEdge(need, String(index), {});
    for (const handler of onFailure.flatMap((id) => keys.get(id) ?? []))
      graph.setEdge(String(index), handler, {});
  }
  layout(graph);
  return graph;
}

function drawNode(step: StepReport, { x = 0, y = 0, width, height }: NodeLabel): Markup {
  const { tone, sign, word } = stepLabel(step);
  const [left, top] = [rounded(x - width / 2), rounded(y - height / 2)];
  return markup`<a href="#${anchorOf(step.id)}" class="node ${tone}"><title>${step.id}</title>
    <rect x="${left}" y="${top}" width="${width}" height="${height}" rx="${step.kind === "gate" ? 18 : 4}"/>
    <text class="kind" x="${rounded(x)}" y="${top + 16}">${kindOf(step)}</text>
    <text class="id" x="${rounded(x)}" y="${top + 34}">${nameOf(step)}</text>
    <text class="state" x="${rounded(x)}" y="${top + 52}">${sign} ${word}</text></a>`;
}

function nameOf({ id }: StepReport): string {
  return id.length > MAX_NAME_LENGTH ? `…${id.slice(1 - MAX_NAME_LENGTH)}` : id;
}

export function kindOf({ kind, mandatory, handler, risk }: StepReport): string {
  return [mandatory && "mandatory", risk, kind, handler && "on failure"].filter(Boolean).join(" ");
}
