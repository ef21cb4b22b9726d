import path from "node:path";
import type { AdapterHost, AdapterOutcome, Finding } from "../../plan/adapter.js";
import { toText, toWords, type ValueRecord } from "../../plan/value.js";
import { invalidCall, judge, outcomeOf } from "../outcome.js";

/** For an iCE40 it exits with 0 after a failed write, a failed verification or a chip that did not start. */
const FAILURE = /\bfail(?:ed|ure)?\b|\berror\b|\bunable to\b|flash overflow|\btimeout\b/i;
/** Every way of loading ends its progress bar with this line. */
const FINISHED = /^Done\s*$/;
const CHOICES = { board: "--board", cable: "--cable", serial: "--ftdi-serial" } as const;

export function programBoard(args: ValueRecord, host: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async () => {
    const options = Object.entries(CHOICES).flatMap(([name, flag]) =>
      toWords(args[name] ?? null).map((value) => `${flag}=${value}`),
    );
    if (!args["board"] && !args["cable"])
      throw invalidCall(`Set "board" or "cable", or openFPGALoader would guess the cable.`);
    const bitstream = path.resolve(host.root, toText(args["bitstream"] ?? ""));
    // It takes the format from the ending, and with none writes nothing to an iCE40.
    if (path.extname(bitstream) === "")
      throw invalidCall("The bitstream's name needs its ending, such as .bin or .bit.");
    const isFlash = args["memory"] === "flash";

    const findings: Finding[] = [];
    let isFinished = false;
    const { exitCode } = await host.exec(
      "openFPGALoader",
      [...options, ...(isFlash ? ["--write-flash", "--verify"] : ["--write-sram"]), bitstream],
      {
        onLine: (line) => {
          isFinished ||= FINISHED.test(line);
          if (FAILURE.test(line.replaceAll(bitstream, "")))
            findings.push({ severity: "error", message: `openFPGALoader: ${line.trim()}` });
        },
      },
    );
    if (findings.length === 0 && (exitCode !== 0 || !isFinished)) {
      const message =
        exitCode === 0
          ? "openFPGALoader ended without saying that it wrote anything."
          : `openFPGALoader ended with ${exitCode === null ? "a signal" : `code ${exitCode}`}.`;
      findings.push({ severity: "error", message });
    }
    return judge(
      findings,
      1,
      findings.length > 0
        ? "the board may hold the old design, the new one or neither"
        : `written to ${isFlash ? "flash" : "SRAM"}`,
    );
  });
}
