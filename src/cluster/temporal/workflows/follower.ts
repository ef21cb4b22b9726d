import type { RunEvent } from "../../../plan/journal.js";
import type { Plan } from "../../../plan/plan.js";
import { PlanIndex } from "../../../runtime/interpreter/plan-index.js";
import { RunState } from "../../../runtime/interpreter/state.js";
import type { Passage } from "../protocol.js";

/** The state of a run, from the passages of its story. They may overlap, and come in any order. */
export class Follower {
  state: RunState | undefined;
  position = 0;
  isStopped = false;
  private length = Infinity;
  private unfinishedLine = "";

  get isBehind(): boolean {
    return this.position < this.length;
  }

  take({ from, text, length, isStopped }: Passage): void {
    this.isStopped ||= isStopped;
    this.length = this.position === 0 ? length : Math.max(this.length, length);
    const news = text.slice(this.position - from);
    const lines = (this.unfinishedLine + news).split("\n");
    this.position += news.length;
    this.unfinishedLine = lines.pop() ?? "";
    for (const line of lines) {
      if (this.state) this.state.apply(JSON.parse(line) as RunEvent);
      else this.state = new RunState(new PlanIndex(JSON.parse(line) as Plan));
    }
  }
}
