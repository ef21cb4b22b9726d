import type { Problems } from "../../compiler/rule-files/datum.js";
import { Names } from "../../compiler/rule-files/names.js";
import type { Norm } from "../../compiler/rule-files/norms.js";
import { valuesOf } from "../../compiler/rule-files/shapes.js";
import { Code, ruleBlock, type Block } from "./layout.js";
import type { ProjectSettings } from "./project-file.js";
import type { Stage } from "./stages.js";

/** Lays steps out in one line, each needing the one before, so that none can be gone round. */
export class StepChain {
  readonly blocks: Block[] = [];
  private readonly stageNames = new Map<Stage, string>();
  private last: string | undefined;

  constructor(
    private readonly names: Names,
    private readonly defaultAttempts: number | undefined,
  ) {}

  addStages(given: readonly Stage[], norms: readonly Norm[]): void {
    const lastTask = given.findLast(({ task }) => task);
    const carrier = lastTask ?? { name: "norms", required: true };
    // The user's names come first, so that none of Trellis's own displaces one.
    for (const stage of new Set([...given, carrier]))
      this.stageNames.set(stage, this.names.take(stage.name, "step"));
    const stages = lastTask || norms.length === 0 ? given : withBeforeGates(given, carrier);
    for (const stage of stages) this.addStage(stage, stage === carrier ? norms : []);
  }

  /** Gives the guides that stand for a checklist that is not enforced. */
  addChecklist({ checklist }: ProjectSettings, problems: Problems): Block[] {
    const items = valuesOf(checklist?.value.items);
    const enforce = checklist?.value.enforce;
    if (checklist && items.length === 0)
      problems.note(checklist.span, "The checklist has no items, so it is left out");
    if (items.length === 0) return [];
    if (enforce?.value === false) {
      problems.note(enforce.span, "The checklist is not enforced, so its items are advice for the agent");
      const blocks = items.map((message, index) => guide(`item_${index + 1}`, message));
      return [{ head: "policy checklist", blocks }];
    }
    const blocks = items.map((confirm, index) => ({
      head: `item item_${index + 1}`,
      attributes: { confirm },
    }));
    this.add("mandatory checklist", this.names.take("done", ""), { blocks });
    return [];
  }

  private addStage(stage: Stage, norms: readonly Norm[]): void {
    const { task, writes, command, required, onSuccess, retry } = stage;
    const name = this.stageNames.get(stage) ?? stage.name;
    const doc = [name === stage.name ? "" : stage.name, onSuccess && `On success: ${onSuccess}`]
      .filter(Boolean)
      .join("\n");
    const checks = checksOf(stage, norms);
    if (task === undefined && checks.length === 0)
      return this.add("gate", name, { doc, attributes: { approval: true } });
    const blocks = (required && command !== undefined) || norms.some(({ blocking }) => blocking);
    const advice =
      task && onSuccess
        ? [{ head: "policy advice", blocks: [guide("on_success", `On success: ${onSuccess}`)] }]
        : [];
    const work = task === undefined ? {} : { task, writes, attempts: stage.attempts ?? this.defaultAttempts };
    const target = retry && this.stageNames.get(retry);
    this.add(blocks ? "mandatory phase" : "phase", name, {
      doc,
      attributes: { ...work, retry_from: target === undefined ? undefined : new Code(target) },
      blocks: [...advice, ...checks],
    });
    if (stage.approval)
      this.add("gate", this.names.take(`${name}_approved`, ""), { attributes: { approval: true } });
  }

  private add(kind: string, name: string, block: Omit<Block, "head">): void {
    const needs = this.last === undefined ? undefined : [new Code(this.last)];
    this.blocks.push({ ...block, head: `${kind} ${name}`, attributes: { needs, ...block.attributes } });
    this.last = name;
  }
}

function withBeforeGates(stages: readonly Stage[], added: Stage): Stage[] {
  const firstGate = stages.findIndex(({ approval }) => approval);
  return stages.toSpliced(firstGate < 0 ? stages.length : firstGate, 0, added);
}

function checksOf({ command, required }: Stage, norms: readonly Norm[]): Block[] {
  const names = new Names();
  const own =
    command === undefined ? [] : [{ id: "command", script: command, expect: undefined, blocking: required }];
  return [...own, ...norms].map(({ id, script, expect, blocking }) => ({
    head: `check ${names.take(id, "rule")}`,
    attributes: { run: script, expect, severity: blocking ? undefined : new Code("warn") },
  }));
}

function guide(name: string, message: string): Block {
  return ruleBlock(name, { effect: "guide", match: {}, message });
}
