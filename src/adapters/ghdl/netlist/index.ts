import { bindInstances } from "./bind-instances.js";
import { type Doubt, doubtfulZeros, isGhdl2, refuseMirroredConstants } from "./doubts.js";
import { type Module, type Net, UntranslatableError } from "./graph.js";
import { type Dump, readDump, readPortDefaults } from "./read-dump.js";
import {
  clockIndexedWrites,
  hasClockedEnable,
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
  /** Where GHDL may have lost what the VHDL says. The user should see these as warnings. */
  readonly doubts: readonly Doubt[];
}

/** Keeps dynamic indexing and rotation as gates. GHDL expands both wrongly for some sizes. */
const NO_EXPANSION = "-de";
const NO_MEMORIES = "-dm";
/** Keeps the gates that hold the defaults of output ports. */
const NO_CLEANUP = "-dc";

/** GHDL's own Verilog is wrong in ways that differ by version, so this translates its netlist instead. */
export async function toVerilog(synthesize: Synthesize, lineOf: LineOf): Promise<Translation> {
  const { stdout, stderr } = await synthesize([NO_EXPANSION, "--out=dump"]);
  const dump = await withSoundMemories(readDump(stdout), synthesize);
  const [top] = dump.modules;
  if (!top) throw new UntranslatableError("GHDL's netlist has no top.");
  const vhdl = dump.cells.size > 0 ? (await synthesize([NO_EXPANSION, "--out=raw-vhdl"])).stdout : "";
  bindInstances(dump, vhdl.replaceAll("\r\n", "\n"));
  const gaps = readGaps(stderr);
  const defaults = gaps.some(({ isPort }) => isPort)
    ? readPortDefaults((await synthesize([NO_EXPANSION, NO_MEMORIES, NO_CLEANUP, "--out=dump"])).stdout)
    : [];
  const fromGhdl2 = isGhdl2(stdout) ? dump.modules : [];
  for (const module of fromGhdl2) refuseMirroredConstants(module);
  const doubts = fromGhdl2.flatMap(doubtfulZeros);
  for (const [at, module] of dump.modules.entries()) {
    restoreUnassigned(module, gaps, defaults[at] ?? []);
    keepSignInResize(module, lineOf);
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
  return { verilog: [...texts.values()].join("\n"), top: top.name, doubts };
}

/** A module with a memory that GHDL may have got wrong is built from registers instead. */
async function withSoundMemories(dump: Dump, synthesize: Synthesize): Promise<Dump> {
  for (const module of dump.modules) clockIndexedWrites(module);
  if (!dump.modules.some((module) => hasClockedEnable(module) || unevenDepths(module).length > 0))
    return dump;
  const plain = readDump((await synthesize([NO_EXPANSION, NO_MEMORIES, "--out=dump"])).stdout);
  const modules = dump.modules.map((module, at) => {
    const other = plain.modules[at];
    if (other?.name !== module.name) throw new UntranslatableError("GHDL's netlist differs from run to run.");
    return hasClockedEnable(module) || hasUnevenArray(other, unevenDepths(module)) ? other : module;
  });
  return { ...dump, modules };
}
