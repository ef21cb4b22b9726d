import { existsSync } from "node:fs";
import type { AdapterHost } from "../../plan/adapter.js";
import { type Source, WaveError } from "../../waveform/vcd/index.js";

export type WaveHost = Pick<AdapterHost, "workDir" | "signal" | "exec">;

/** A header block of 329 bytes, or the block that wraps a whole compressed file. */
const FST_START = /^(?:0,0,0,0,0,0,0,1,73|254,0,0,0,.*)$/;

/** By its bytes, since Icarus writes FST under any name. */
export function isFst(source: Source): boolean {
  const start = new Uint8Array(9);
  return source.read(start, 0) === start.length && FST_START.test(start.join());
}

export async function unpackFst(fst: string, vcd: string, name: string, host: WaveHost): Promise<void> {
  const { exitCode } = await host.exec("fst2vcd", ["-f", fst, "-o", vcd]);
  if (exitCode !== 0 || !existsSync(vcd))
    throw new WaveError("fst2vcd cannot read it, so it is damaged or cut off.", name);
}

export async function packFst(vcd: string, fst: string, name: string, host: WaveHost): Promise<void> {
  const { exitCode } = await host.exec("vcd2fst", ["-v", vcd, "-f", fst]);
  if (exitCode !== 0 || !existsSync(fst))
    throw new WaveError("vcd2fst cannot write it. Convert to a VCD instead.", name);
}
