import { bindInstances } from "./bind-instances.js";
import { type Module, type Net, UntranslatableError } from "./graph.js";
import { readDump } from "./read-dump.js";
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

/** GHDL's own Verilog is wrong in ways that differ by version, so this translates its netlist instead. */
export async function toVerilog(synthesize: Synthesize): Promise<Translation> {
  const { stdout, stderr } = await synthesize([NO_EXPANSION, "--out=dump"]);
  const dump = readDump(stdout);
  const [top] = dump.modules;
  if (!top) throw new UntranslatableError("GHDL's netlist has no top.");
  const vhdl = dump.cells.size > 0 ? (await synthesize([NO_EXPANSION, "--out=raw-vhdl"])).stdout : "";
  bindInstances(dump, vhdl.replaceAll("\r\n", "\n"));
  const gaps = readGaps(stderr);
  for (const module of dump.modules) restoreUnassigned(module, gaps);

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
