import type { Command } from "commander";
import { REPORT_FORMATS } from "../report/formats.js";
import { choosingRun } from "./arguments.js";
import type { Define } from "./wave-program.js";

export function addReportCommand(program: Command, define: Define): void {
  const report = choosingRun(program.command("report"))
    .description("describe a run as HTML, or with --format as junit, sarif, markdown or json")
    .option("-o, --output <file>", "write this file; - is standard output")
    .option("--base <revision>", "list changed files against this git revision, not HEAD");
  define(report, async () => (await import("./commands/report.js")).reportCommand);
  widenFormat(program, report);
}

/** `--format` is read before the command is known, so it is judged only then. */
function widenFormat(program: Command, report: Command): void {
  const option = program.options.find(({ long }) => long === "--format");
  if (!option) return;
  const usual = option.argChoices ?? [];
  option.argParser((format) => format);
  program.hook("preSubcommand", (_program, command) => {
    const allowed: readonly string[] = command === report ? REPORT_FORMATS : usual;
    const format = String(program.getOptionValue("format"));
    option.argChoices = [...allowed];
    if (command === report) option.defaultValueDescription = "html";
    if (allowed.includes(format) || usual.includes(format)) return;
    program.error(
      `error: option '${option.flags}' argument '${format}' is invalid. Allowed choices are ${allowed.join(", ")}.`,
    );
  });
}
