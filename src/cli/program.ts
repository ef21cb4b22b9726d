import { Command, Option } from "commander";
import { version } from "../api/installation.js";
import { addParam, choosingRun, count, secretOption } from "./arguments.js";
import { addAuthoringCommands } from "./authoring-program.js";
import { addCiCommands } from "./ci-program.js";
import { addWorkerCommand, choosingEngine } from "./cluster-program.js";
import { addHistoryCommands } from "./history-program.js";
import { addTaskCommands } from "./task-program.js";
import { addHookCommands } from "./hook-program.js";
import { addImportCommand } from "./import-program.js";
import { addWaveCommands } from "./wave-program.js";
import { addWorktreeCommands, inWorktree } from "./worktree-program.js";
import { addReportCommand } from "./report-program.js";

/** The command line. Each command loads its code only when it is chosen, and gives its exit code to `finish`. */
export function createProgram(finish: (exitCode: number) => void): Command {
  const program = new Command("trellis")
    .description("Phases, checklists and gates that release only the bytes that passed.")
    .version(version)
    .option("-f, --file <file>", "use this file, not the nearest main.trellis")
    .option("-C, --directory <dir>", "start in this folder")
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json"]).default("text"))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  /** An optional argument counts as the flag of its name. */
  function define<Flags>(command: Command, load: () => Promise<(flags: Flags) => Promise<number>>): void {
    command.action(async () => {
      const given = command.registeredArguments.flatMap((argument, position) => {
        const value = argument.variadic ? command.args.slice(position) : command.args[position];
        return value === undefined ? [] : [[argument.name(), value] as const];
      });
      const flags = { ...command.optsWithGlobals(), ...Object.fromEntries(given) } as Flags;
      finish(await (await load())(flags));
    });
  }

  define(
    program
      .command("check")
      .alias("lint")
      .description("compile every workflow and report mistakes")
      .option(
        "--designs",
        "also read the Structured Text, scenarios and tops that they name, as the editor does",
      ),
    async () => (await import("./commands/check.js")).checkCommand,
  );
  define(
    selecting(program.command("compile").description("print a workflow's plan, its CI pipeline or its graph"))
      .addOption(
        new Option(
          "--target <target>",
          "the default is plan. With no --profile, a pipeline runs fast on pushes, standard on pull requests and strict on tags",
        ).choices(["plan", "github", "gitlab", "mermaid"]),
      )
      .option("--check <file>", "print nothing of it, and exit 1 if this file differs"),
    async () => (await import("./commands/compile.js")).compileCommand,
  );
  define(
    inWorktree(
      choosingEngine(
        running(program.command("run").description("run a workflow, or go on with its run that is waiting")),
      ),
    ),
    async () => (await import("./commands/run.js")).runCommand,
  );
  define(
    inWorktree(
      choosingEngine(
        running(program.command("verify").description("run a workflow without its L2 and L3 actions")),
      ),
    ),
    async () => (await import("./commands/run.js")).verifyCommand,
  );
  define(
    choosingRun(
      program
        .command("resume")
        .description("go on with a run from its last good steps, with the flags that it had"),
    )
      .addOption(secretOption())
      .addOption(jobsOption()),
    async () => (await import("./commands/run.js")).resumeCommand,
  );
  define(
    program
      .command("status")
      .description("say where the latest runs stand for today's files, and what waits")
      .argument("[workflow]", "all that have run, if left out"),
    async () => (await import("./commands/status.js")).statusCommand,
  );
  define(
    choosingEngine(
      running(
        program
          .command("gate")
          .description("exit 0 only if a gate is open for today's files")
          .argument("<id>", "the gate"),
        { hidden: true },
      ),
      { hidden: true },
    ),
    async () => (await import("./commands/gate.js")).gateCommand,
  );
  define(
    deciding(program.command("approve").description("show what is waiting, and record who agreed"))
      .option("-y, --yes", "agree without being asked")
      .option("--key <file>", "your SSH key, where approvals are signed; git's user.signingKey if left out"),
    async () => (await import("./commands/approve.js")).approveCommand,
  );
  define(
    deciding(program.command("reject").description("refuse what is waiting, which then fails")).addOption(
      reasonOption(),
    ),
    async () => (await import("./commands/reject.js")).rejectCommand,
  );
  define(
    choosingRun(
      program.command("cancel").description("end a run that waits or is under way, with its approvals"),
    ).addOption(reasonOption()),
    async () => (await import("./commands/cancel.js")).cancelCommand,
  );
  define(
    deciding(
      program.command("resolve").description("record what became of an action that was cut off"),
    ).addOption(
      new Option("--outcome <outcome>", "what you found").choices(["done", "failed"]).makeOptionMandatory(),
    ),
    async () => (await import("./commands/resolve.js")).resolveCommand,
  );
  define(
    selecting(
      program.command("doctor").description("list what a workflow needs, and what is missing"),
    ).addOption(planOption()),
    async () => (await import("./commands/doctor.js")).doctorCommand,
  );
  define(
    program
      .command("plc")
      .description("work with Structured Text, with no workflow")
      .command("sim")
      .description("run a program and print every scan's outputs")
      .argument("<sources...>", "the .st files")
      .requiredOption("--stimulus <file>", "a table that drives the inputs")
      .addOption(
        new Option("--engine <engine>", "what runs it").choices(["embedded", "openplc"]).default("embedded"),
      )
      .option("--top <name>", "the program or function block, where there is a choice")
      .option("--cycle <duration>", "the time of a scan where there is no task; 10ms if left out"),
    async () => (await import("./commands/plc-sim.js")).plcSimCommand,
  );
  addAuthoringCommands(program, define);
  addWorkerCommand(program, define);
  addTaskCommands(program, define);
  addHookCommands(program, define);
  addImportCommand(program, define);
  addWorktreeCommands(program, define);
  addHistoryCommands(program, define);
  addCiCommands(program, define, selecting);
  addWaveCommands(program, define);
  addReportCommand(program, define);
  define(
    program
      .command("scenario")
      .description("work with scenarios")
      .command("new")
      .description("write an empty table with a design's ports, RTL or PLC")
      .argument("[table]", "the file to make; the table is printed if left out")
      .option("--workflow <name>", "may be left out where the file has one")
      .option("--param <name=value>", "set a param; may be repeated", addParam)
      .option("--top <name>", "the design, where there is a choice")
      .option("--sources <files...>", "read these, and no workflow")
      .option("--clock <name>", "with --sources, the clock, which gets no column"),
    async () => (await import("./commands/scenario-new.js")).scenarioNewCommand,
  );
  return program;
}

function selecting(command: Command): Command {
  return command
    .argument("[workflow]", "may be left out where the file has one")
    .addOption(new Option("--workflow <name>").hideHelp())
    .option("--profile <profile>", "fast, standard (the default), strict, or one that the file declares")
    .option("--param <name=value>", "set a param; may be repeated", addParam);
}

/** `gate` takes the flags of the run that it asks about, though only some of them matter to it. */
function running(command: Command, { hidden = false } = {}): Command {
  return selecting(command)
    .addOption(planOption())
    .addOption(jobsOption().hideHelp(hidden))
    .addOption(new Option("--dry-run", "say what would run, and run nothing").hideHelp(hidden))
    .addOption(new Option("--force", "run every check again, whatever is cached").hideHelp(hidden))
    .addOption(new Option("--new", "leave a waiting run and its approvals behind").hideHelp(hidden));
}

function deciding(command: Command): Command {
  return command
    .argument("<id>", "as `trellis run` printed it")
    .option("--workflow <name>", "needed only where two workflows wait on the same id");
}

function planOption(): Option {
  return new Option("--plan <file>", "use a compiled plan, in the current folder, with no source");
}

function jobsOption(): Option {
  return new Option("-j, --jobs <count>", "how many steps may run at once").argParser(count);
}

function reasonOption(): Option {
  return new Option("--reason <text>", "why, for the record");
}
