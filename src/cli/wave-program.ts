import { type Command, InvalidArgumentError, Option } from "commander";

/** Ties a command to the code that is loaded when it is chosen. */
export type Define = <Flags>(
  command: Command,
  load: () => Promise<(flags: Flags) => Promise<number>>,
) => void;

export function addWaveCommands(program: Command, define: Define): void {
  const wave = program.command("wave").description("compare, show and convert waveforms, with no workflow");
  define(
    windowed(choosing(wave.command("diff")))
      .description("exit 0 only if two waveforms mean the same")
      .argument(
        "<expected>",
        "a VCD, FST, table or diagram; its signals are compared, and its x is not checked",
      )
      .argument("<actual>", "the run to check")
      .option("--edges <time>", "how early or late each edge may come")
      .option("--analog <amount>", "how far a real may be off", amount)
      .option("--expected-scope <path>", "compare only this scope of the expected file")
      .option("--actual-scope <path>", "the scope of the actual file that holds the expected signals")
      .option("--no-parameters", "leave out what the expected file declares as a parameter"),
    async () => (await import("./commands/wave-diff.js")).waveDiffCommand,
  );
  define(
    wave
      .command("info")
      .description("describe a waveform")
      .argument("<waveform>", "a VCD or FST")
      .option("--probe <signal@time>", "print a value; may be repeated", addProbe)
      .option("--list", "list the signals"),
    async () => (await import("./commands/wave-info.js")).waveInfoCommand,
  );
  define(
    windowed(choosing(wave.command("show")))
      .description("draw a waveform in the terminal")
      .argument("<waveform>", "a VCD, FST, table or diagram")
      .option("--width <columns>", "the terminal's if left out", width),
    async () => (await import("./commands/wave-show.js")).waveShowCommand,
  );
  define(
    choosing(wave.command("convert"))
      .description("write a waveform as a VCD, FST, table or diagram")
      .argument("<input>", "a VCD, FST, table or diagram")
      .argument("<output>", "a .vcd, .fst, .csv, .tsv, .json5 or .json file")
      .option("--scope <path>", "keep only the signals that are declared in this very scope")
      .option("--period <time>", "the length of a step, where times become steps or cycles become times"),
    async () => (await import("./commands/wave-convert.js")).waveConvertCommand,
  );
  define(
    wave
      .command("accept")
      .description("show how a bench's last waveform differs, and make it the golden one")
      .argument("[golden]", "only this file")
      .option("--workflow <name>", "only this workflow's last run")
      .option("-y, --yes", "agree without being asked"),
    async () => (await import("./commands/wave-accept.js")).waveAcceptCommand,
  );
}

function choosing(command: Command): Command {
  return command
    .option("--signals <patterns>", "keep only these, as in tb.dut.*,ready; may be repeated", addPatterns)
    .option("--ignore <patterns>", "leave these out; may be repeated", addPatterns)
    .option("--clock <signal>", "take only what a flip-flop on this clock saw, cycle by cycle")
    .addOption(new Option("--clock-edge <edge>", "rising if left out").choices(["rising", "falling"]));
}

function windowed(command: Command): Command {
  return command
    .option("--start <time>", "begin here, as in 100ns; a bare number counts the file's ticks")
    .option("--end <time>", "stop here");
}

function addPatterns(text: string, patterns: string[] = []): string[] {
  return [...patterns, ...text.split(",").map((pattern) => pattern.trim())];
}

function addProbe(probe: string, probes: string[] = []): string[] {
  return [...probes, probe];
}

function amount(text: string): number {
  if (!/^(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i.test(text))
    throw new InvalidArgumentError("Write a number from 0, such as 0.01.");
  return Number(text);
}

function width(text: string): number {
  if (!/^\d{2,4}$/.test(text) || Number(text) < 30)
    throw new InvalidArgumentError("Write a whole number from 30.");
  return Number(text);
}
