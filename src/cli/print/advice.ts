/** What a person is told to do next. */
import type { Request } from "../../plan/journal.js";
import type { CommandWording } from "../flags.js";
import { oneLine } from "./output.js";

/** An agent is held to a task's `writes`. A person may also simply say that it is done. */
export function commandsFor(
  { id, kind }: Pick<Request, "id" | "kind">,
  commandFor: CommandWording,
): string[] {
  const approve = commandFor("approve", id);
  return kind === "task"
    ? [`${commandFor("next")}, and when that is done ${commandFor("done")}; or ${approve}`]
    : [approve];
}

export function describeUnsignalled(why: string): string {
  return oneLine(`It is on record, but a command that waits for it was not told. ${why}`);
}

export function describeUnknown(survivors: readonly number[]): string {
  const alive =
    survivors.length > 0
      ? `. It is still running, as process ${survivors.join(", ")}: let that end first`
      : "";
  return `it was started and never ended. Find out whether it took effect${alive}`;
}

export function questionAfterFailure(id: string, commandFor: CommandWording): string {
  return [
    `\n${oneLine(id)} failed, and may have done a part of its work. Trellis does not try it again by itself.`,
    "Look at what it acted on, then decide. Should it run again?",
    "  yes: run the workflow again. The new run waits for a new approval, and shows this error with it.",
    `  no:  do nothing. \`${commandFor("trace", "view")}\` keeps what happened.`,
  ].join("\n");
}
