import { availableParallelism } from "node:os";
import { ApplicationFailure } from "@temporalio/activity";
import pLimit from "p-limit";
import type { Conductor } from "../../runtime/engine.js";
import type { HomeActivities, Passage, Reader } from "./protocol.js";
import { Story } from "./story.js";

export function homeActivities(conductor: Conductor, token: string): HomeActivities {
  const { workspace, signal } = conductor;
  const story = new Story(workspace.run);
  // `jobs` is meant for many machines, and this is only one.
  const here = pLimit(availableParallelism());
  async function tell(reader: Reader, after: () => Promise<void> | void): Promise<Passage> {
    if (reader.token !== token) throw ApplicationFailure.nonRetryable("That command has ended");
    if (!signal.aborted) await after();
    return story.passage(reader.from, signal.aborted);
  }
  return {
    read: (reader) => tell(reader, () => {}),
    admit: (reader, approval) => tell(reader, () => conductor.admit(approval)),
    perform: (reader, intent) =>
      tell(reader, () =>
        intent.do === "check" && !workspace.workersFor(intent.id)
          ? here(() => conductor.perform(intent))
          : conductor.perform(intent),
      ),
  };
}
