import { createInterface } from "node:readline";
import { findEntry } from "../../api/project.js";
import { guardingOf } from "../../api/rails/kept-guarding.js";
import { readToolCall } from "../../api/rails/read-call.js";
import { judge } from "../../guard/judge.js";
import { Repeats } from "../../guard/repeats.js";
import { parseJson } from "../../runtime/store/layout.js";
import { realDisk } from "../../runtime/tasks/disk.js";
import { EXIT } from "../exit.js";
import { projectOf, type GlobalFlags } from "../flags.js";
import { out } from "../print/output.js";

/** Each line gets one answer, so a line that is no call is denied. Nothing is recorded. */
export async function guardCommand(flags: GlobalFlags): Promise<number> {
  const entry = findEntry(projectOf(flags));
  const repeats = new Repeats();
  let [number, exitCode]: [number, number] = [0, EXIT.passed];
  await guardingOf(entry);
  for await (const line of createInterface({ input: process.stdin })) {
    number++;
    if (line.trim() === "") continue;
    const call = readToolCall(parseJson(line.trim()));
    if (typeof call === "string") {
      out.write(
        JSON.stringify({ decision: "deny", rule: "trellis.input", message: `Line ${number}: ${call}.` }),
      );
      exitCode = EXIT.invalid;
      continue;
    }
    const { decision, rule, message, marks } = judge(
      call,
      (await guardingOf(entry)).rails,
      realDisk,
      repeats,
    );
    if (decision !== "deny") repeats.add(marks);
    out.write(JSON.stringify({ decision, rule, message }));
  }
  return exitCode;
}
