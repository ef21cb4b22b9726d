/** A design as OpenPLC v3 builds it, inside a scan loop. */
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { AdapterHost } from "../../plan/adapter.js";
import type { Signal, Trace } from "../../softplc/index.js";
import { Halt, invalidCall, toolBroke } from "../outcome.js";
import type { Trial } from "../plc/embedded.js";
import { writeRelease } from "../plc/link.js";
import type { Program } from "../plc/program.js";
import { distinct } from "../plc/suite.js";
import type { Installation } from "./installation.js";
import { readTrace, stimulusText } from "./native-files.js";
import { scanLoop } from "./scan-loop.js";

/** As OpenPLC v3's `compile_program.sh` passes them. */
const IEC2C_FLAGS = ["-f", "-l", "-p", "-r", "-R", "-a"];
const COMPILER_FLAGS = ["-std=gnu++11", "-w"];

/** Gives the means to run any of these trials. A trace must be read before the next is made. */
export async function buildNative(
  program: Program,
  trials: readonly Trial[],
  { library, headers }: Installation,
  host: AdapterHost,
): Promise<(trial: Trial) => Promise<Trace>> {
  const { workDir: cwd } = host;
  const pathOf = (name: string): string => path.join(cwd, name);
  const bit = trials.flatMap(({ driven }) => driven).find(({ place }) => place.kind === "bit");
  if (bit)
    throw invalidCall(`The OpenPLC engine cannot drive one bit, as ${bit.name} is. Give the whole value.`);
  const ports: Signal[] = distinct(trials.flatMap(({ driven, watched }) => [...driven, ...watched]));
  const { file } = await writeRelease(program, cwd);
  const build = async (tool: string, args: readonly string[]): Promise<void> => {
    const { exitCode, output } = await host.exec(tool, args, { cwd, env: { LC_ALL: "C" } });
    if (exitCode === 0) return;
    // Later errors follow from the first.
    const first = output.split("\n").find((line) => /\berror\b/.test(line));
    if (first === undefined) throw toolBroke(tool, exitCode, output);
    const attachments = [path.relative(host.root, file)];
    throw new Halt("fail", `${tool} refused the program`, [
      { severity: "error", rule: "openplc-rejects", message: `${tool}: ${first}`, attachments },
    ]);
  };
  await build("iec2c", [...IEC2C_FLAGS, "-I", library, path.basename(file)]);
  writeFileSync(
    pathOf("scan-loop.cpp"),
    scanLoop(program.design, ports, readFileSync(pathOf("LOCATED_VARIABLES.h"), "latin1")),
  );
  await build("g++", [...COMPILER_FLAGS, "-I", headers, "scan-loop.cpp", "-o", "scan-loop"]);
  return async (trial) => {
    writeFileSync(pathOf("stimulus.txt"), stimulusText(trial, ports));
    const { exitCode, output } = await host.exec(pathOf("scan-loop"), ["stimulus.txt", "trace.txt"], { cwd });
    if (exitCode !== 0) throw toolBroke("the scan loop", exitCode, output);
    return { [Symbol.iterator]: () => readTrace(pathOf("trace.txt"), trial) };
  };
}
