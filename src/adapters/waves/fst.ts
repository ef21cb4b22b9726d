import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { AdapterHost, Tool } from "../../plan/adapter.js";
import { type Source, WaveError } from "../../waveform/vcd/index.js";

export type WaveHost = Pick<AdapterHost, "workDir" | "signal" | "exec">;

/** It has no version to print, only its usage. */
export const fst2vcd: Tool = {
  program: "fst2vcd",
  versionArgs: ["--help"],
  packages: { apt: "gtkwave", dnf: "gtkwave", brew: "gtkwave" },
};

/** A header block of 329 bytes, or the block that wraps a whole compressed file. */
const FST_START = /^(?:0,0,0,0,0,0,0,1,73|254,0,0,0,.*)$/;

/** By its bytes, since Icarus writes FST under any name. */
export function isFst(source: Source): boolean {
  const start = new Uint8Array(9);
  return source.read(start, 0) === start.length && FST_START.test(start.join());
}

/** Gives the path of a new VCD in the host's folder. */
export async function unpackFst(path: string, name: string, host: WaveHost): Promise<string> {
  const vcd = join(host.workDir, `${randomUUID()}.vcd`);
  const { exitCode, output } = await host.exec(fst2vcd.program, ["-f", path, "-o", vcd]);
  if (exitCode === 0) return vcd;
  const said = output.trim().split("\n")[0];
  throw new WaveError(
    `fst2vcd cannot read it, so it is damaged or cut off.${said ? ` It said: ${said}` : ""}`,
    name,
  );
}
