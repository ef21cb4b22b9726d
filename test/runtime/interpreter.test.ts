import fc from "fast-check";
import { expect, test } from "vitest";
import { Story } from "../../src/cluster/temporal/story.js";
import { Follower } from "../../src/cluster/temporal/workflows/follower.js";
import type { JournalRecord, RunEvent } from "../../src/plan/journal.js";
import { isIrreversible } from "../../src/plan/plan.js";
import { assess, type Intent } from "../../src/runtime/interpreter/assess.js";
import { PlanIndex } from "../../src/runtime/interpreter/plan-index.js";
import { RunState } from "../../src/runtime/interpreter/state.js";
import { compileText, L2, PASSES, workflow } from "../support/compile.js";
import { rounds } from "../support/slow.js";

const KINDS = {
  phase: (name: string, links: string) => `phase ${name} { ${links}, ${PASSES}, check d { run = "true" } }`,
  mandatory: (name: string, links: string) => `mandatory phase ${name} { ${links}, ${PASSES} }`,
  gate: (name: string, links: string) => `gate ${name} { ${links}, approval = true, publish = { a = "a" } }`,
  safe: (name: string, links: string) => `action ${name} { ${links}, risk = L1, run = "true" }`,
  risky: (name: string, links: string) => `action ${name} { ${links}, ${L2}, run = "true" }`,
};

const graphs = fc
  .array(
    fc.record({
      kind: fc.constantFrom(...(Object.keys(KINDS) as (keyof typeof KINDS)[])),
      needs: fc.array(fc.nat(2), { minLength: 1, maxLength: 3 }),
      from: fc.constantFrom("fast", "fast", "fast", "standard", "strict"),
    }),
    { minLength: 1, maxLength: 7 },
  )
  .map((steps) =>
    steps.map((step, index) => ({
      ...step,
      needs: step.needs.map((back) => index - 1 - back).filter((need) => need >= 0),
    })),
  );
type Graph = typeof graphs extends fc.Arbitrary<infer Steps> ? Steps : never;

const sourceOf = (graph: Graph) =>
  workflow(
    ...graph.map(({ kind, needs, from }, index) =>
      KINDS[kind](`s${index}`, `needs = [${needs.map((n) => `s${n}`).join(", ")}], from = ${from}`),
    ),
  );

const reaches = (graph: Graph, from: number, to: number): boolean =>
  graph[to]!.needs.some((need) => need === from || reaches(graph, from, need));

const stagesOf = (graph: Graph, index: number): number[] => {
  const kinds = { gate: ["mandatory"], risky: ["mandatory", "gate"] }[graph[index]!.kind as string] ?? [];
  return [...graph.keys()].filter((other) => kinds.includes(graph[other]!.kind));
};

test("a graph compiles exactly when a plain search finds no way round", () => {
  const property = fc.property(graphs, (graph) => {
    const isSound = graph.every((_step, index) =>
      stagesOf(graph, index).every((stage) => reaches(graph, stage, index)),
    );
    expect(compileText(sourceOf(graph)).plan !== undefined).toBe(isSound);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("in any order and with any verdicts, nothing starts before all that it needs has passed", () => {
  const profiles = fc.constantFrom("fast", "standard", "strict");
  const property = fc.property(graphs, profiles, fc.infiniteStream(fc.nat(11)), (graph, profile, dice) => {
    const { plan } = compileText(sourceOf(graph), { profile });
    fc.pre(plan !== undefined);
    const roll = () => dice.next().value as number;
    const state = new RunState(new PlanIndex(plan));
    const journal: RunEvent[] = [];
    const record = (event: RunEvent) => (journal.push(event), state.apply(event));
    const running = new Map<string, Intent>();
    const passed = new Set<string>();
    const hasPassed = (id: string): boolean => {
      const step = state.index.step(id);
      return step?.kind === "phase" ? step.checks.every((check) => passed.has(check.id)) : passed.has(id);
    };
    const view = (of = state) => assess(of, { running: new Set(running.keys()), verifyOnly: false });

    // A workflow on Temporal is told less, in passages that overlap, and must ask for the same.
    const story = new Story({ plan, records: journal as JournalRecord[] });
    const follower = new Follower();
    const asked = (of: RunState) => view(of).next.map((intent) => `${intent.do} ${intent.id}`);

    for (let turn = 0; view().next.length + running.size > 0; turn++) {
      expect(turn).toBeLessThan(200);
      follower.take(story.passage(Math.max(follower.position - turn * 7, 0), false));
      expect(asked(follower.state!)).toEqual(asked(state));
      const { next } = view();
      if (next.length > 0 && (running.size === 0 || roll() % 2 === 0)) {
        const intent = next[roll() % next.length]!;
        expect(running.has(intent.id)).toBe(false);
        expect([...running.values()].some((other) => other.do === "action")).toBe(false);
        if (intent.do !== "revalidate") {
          const id = intent.do === "check" ? intent.phase.id : intent.id;
          const stages = stagesOf(graph, Number(id.slice(1))).map((stage) => `s${stage}`);
          expect(
            [...stages, ...state.index.ancestry.ancestors(id).map((step) => step.id)].filter(
              (each) => !hasPassed(each),
            ),
          ).toEqual([]);
          expect(journal.some((event) => "id" in event && event.id === intent.id)).toBe(false);
        }
        if (intent.do === "action")
          record({
            type: "action.started",
            id: intent.id,
            subject: "",
            command: "",
            consumed: { key: "", inputs: "" },
          });
        running.set(intent.id, intent);
        continue;
      }
      const intent = [...running.values()][roll() % running.size]!;
      const verdict = (["fail", "error"] as const)[roll()] ?? "pass";
      running.delete(intent.id);
      if (verdict === "pass") passed.add(intent.id);
      record(ending(intent, verdict));
    }

    const { steps } = view();
    for (const [id, { status }] of steps) {
      expect(status).not.toBe("pending");
      expect(status === "passed", id).toBe(hasPassed(id));
    }
    const replayed = new RunState(new PlanIndex(plan));
    for (const event of journal) replayed.apply(JSON.parse(JSON.stringify(event)));
    expect(view(replayed).steps).toEqual(steps);

    // Whatever is then voided, an L2 action that ran is not forgotten.
    record({ type: "run.resumed" });
    record({
      type: "run.revalidated",
      stale: Object.fromEntries([...state.index.checks.keys()].map((id) => [id, ""])),
      byAction: false,
    });
    for (const step of plan.steps) {
      if (step.kind === "action" && isIrreversible(step.risk) && passed.has(step.id))
        expect(state.actions.has(step.id)).toBe(true);
    }
  });
  fc.assert(property, { seed: 2, numRuns: rounds(150) });
});

function ending({ do: kind, id }: Intent, verdict: "pass" | "fail" | "error"): RunEvent {
  const result = { verdict, summary: "", findings: [], outputs: {}, durationMs: 0 };
  if (kind === "check") return { type: "check.finished", id, result: { ...result, cached: false } };
  if (kind === "gate")
    return { type: "gate.finished", id, result: { ...result, open: verdict === "pass", published: {} } };
  return kind === "action"
    ? { type: "action.finished", id, result }
    : { type: "run.revalidated", stale: {}, byAction: true };
}
