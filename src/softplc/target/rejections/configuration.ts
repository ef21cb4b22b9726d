import type { Design } from "../../compile.js";
import type { Reporter } from "../../diagnostic.js";
import type { Controller, Variable } from "../../model/program.js";
import { blockOf } from "../../model/types.js";
import { inMilliseconds, readTime } from "../../syntax/literals.js";
import { isDecimal } from "./literal-forms.js";

export function rejectConfiguration({ configuration, controller }: Design, reporter: Reporter): void {
  const [, second] = configuration.resources;
  if (second?.heading)
    reporter.reject(
      second.heading.name.span,
      "a second resource",
      "Move its tasks and programs into the first.",
    );
  rejectEarlyInstances(controller, reporter);
  const tasks = configuration.resources.flatMap((resource) => resource.tasks);
  for (const { name, value } of tasks.flatMap(({ settings }) => settings)) {
    if (name?.key === "PRIORITY" && !isDecimal(value))
      reporter.reject(value.span, "a PRIORITY that is not a decimal number", "Write the number out.");
    if (name?.key === "INTERVAL" && value.kind !== "literal")
      reporter.reject(value.span, "an INTERVAL that is not a literal", "Write it like T#20ms.");
    const interval =
      name?.key === "INTERVAL" && value.kind === "literal" ? readTime(value.text)?.nanoseconds : undefined;
    if (interval !== undefined && !isExactOnTarget(interval))
      reporter.reject(
        value.span,
        `a scan of exactly ${inMilliseconds(interval)} ms`,
        "Use whole milliseconds, or halves, quarters or eighths of one.",
      );
    if (name?.key === "SINGLE" && value.kind !== "name")
      reporter.reject(
        value.span,
        "a SINGLE that is not a global's name",
        "Declare a BOOL in VAR_GLOBAL, and name it here.",
      );
  }
  for (const { name, connections } of configuration.resources.flatMap(({ instances }) => instances)) {
    if (connections.length > 0)
      reporter.reject(name.span, "a program with connections", "Use globals or located variables.");
    if (controller.globals.has(name.key) || tasks.some((task) => task.name.key === name.key))
      reporter.reject(
        name.span,
        `the name \`${name.text}\`, which is also a task or a global`,
        "Choose another.",
      );
  }
}

/** An instance takes the address of each global as it is set up, and a located one has none before its own turn. */
function rejectEarlyInstances({ globals }: Controller, reporter: Reporter): void {
  const ready = new Set<Variable>();
  for (const variable of globals.values()) {
    ready.add(variable);
    const blocks = new Set([blockOf(variable.type)]);
    for (const block of blocks) {
      for (const { global, type } of block?.variables.values() ?? []) {
        if (!global) blocks.add(blockOf(type));
        else if (global.address && !ready.has(global))
          reporter.reject(
            variable.span,
            `a global instance above \`${global.name}\`, which it uses`,
            "It would crash. Declare the located global first.",
          );
      }
    }
  }
}

/** It reads a fraction of a millisecond in 32 bits. */
function isExactOnTarget(nanoseconds: bigint): boolean {
  const milliseconds = Number(nanoseconds) / 1e6;
  return (
    Number.isInteger(milliseconds) ||
    [milliseconds, Number(nanoseconds)].every((amount) => Math.fround(amount) === amount)
  );
}
