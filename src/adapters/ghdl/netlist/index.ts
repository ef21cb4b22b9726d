import { bindInstances } from "./bind-instances.js";
import { type Module, type Net, UntranslatableError } from "./graph.js";
import { type Dump, readDump } from "./read-dump.js";
import {
  clockIndexedWrites,
  hasUnevenArray,
  keepSignInResize,
  type LineOf,
  unevenDepths,
} from "./repairs.js";
import { releaseAtPorts } from "./tristate.js";
import { readGaps, restoreUnassigned } from "./unassigned.js";
import { ModuleWriter } from "./write-module.js";

export { UntranslatableError };

/** Runs `ghdl --synth --no-formal OPTIONS FILES -e TOP`, with no warning turned off, and rejects if it fails. */
export type Synthesize = (options: readonly string[]) => Promise<{ stdout: string; stderr: string }>;

export interface Translation {
  readonly verilog: string;
  /** The top entity's name as it is declared. */
  readonly top: string;
}

/** Keeps dynamic indexing and rotation as gates. GHDL expands both wrongly for some sizes. */
const NO_EXPANSION = "-de";
const NO_MEMORIES = "-dm";

/** GHDL's own Verilog is wrong in ways that differ by version, so this translates its netlist instead. */
export async function toVerilog(synthesize: Synthesize, lineOf: LineOf): Promise<Translation> {
  const { stdout, stderr } = await synthesize([NO_EXPANSION, "--out=dump"]);
  const dump = await withSoundMemories(readDump(stdout), synthesize);
  const [top] = dump.modules;
  if (!top) throw new UntranslatableError("GHDL's netlist has no top.");
  const vhdl = dump.cells.size > 0 ? (await synthesize([NO_EXPANSION, "--out=raw-vhdl"])).stdout : "";
  bindInstances(dump, vhdl.replaceAll("\r\n", "\n"));
  const gaps = readGaps(stderr);
  for (const module of dump.modules) {
    restoreUnassigned(module, gaps);
    keepSignInResize(module, lineOf);
    clockIndexedWrites(module);
  }

  const released = new Map<Module, Set<Net>>();
  const texts = new Map<string, string>();
  for (const module of dump.modules) {
    releaseAtPorts(module, released);
    const text = new ModuleWriter(module).write();
    if ((texts.get(module.name) ?? text) !== text) {
      const message = `Two different designs are named ${module.name}, and GHDL's netlist does not tell them apart.`;
      throw new UntranslatableError(message, module.ports.place);
    }
    texts.set(module.name, text);
  }
  return { verilog: [...texts.values()].join("\n"), top: top.name };
}

/** A module with a memory that GHDL may address wrongly is built from registers instead. */
async function withSoundMemories(dump: Dump, synthesize: Synthesize): Promise<Dump> {
  if (dump.modules.flatMap(unevenDepths).length === 0) return dump;
  const plain = readDump((await synthesize([NO_EXPANSION, NO_MEMORIES, "--out=dump"])).stdout);
  const modules = dump.modules.map((module, at) => {
    const other = plain.modules[at];
    if (other?.name !== module.name) throw new UntranslatableError("GHDL's netlist differs from run to run.");
    return hasUnevenArray(other, unevenDepths(module)) ? other : module;
  });
  return { ...dump, modules };
}
