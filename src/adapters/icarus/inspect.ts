import { readFileSync, rmSync } from "node:fs";
import type { Port } from "../../waveform/index.js";
import { toolBroke } from "../outcome.js";
import { HARNESS, type StagedDesign, writeHarness } from "../rtl/staged-design.js";
import { type Interface, NANOSECOND } from "../simulation/simulation.js";
import { compile } from "./compile.js";

/** Asks Icarus itself, so that the widths are the ones that it will simulate. */
export async function inspect(design: StagedDesign): Promise<Interface> {
  const { program } = await compile(design, { modules: [HARNESS], file: writeHarness(design) });
  const assembly = readFileSync(design.stage.pathOf(program), "utf8");
  rmSync(design.stage.pathOf(program));

  const harness = new RegExp(`^(\\S+) \\.scope module, "${HARNESS}" `, "m").exec(assembly)?.[1];
  const scopes = [
    ...assembly.matchAll(
      /^\S+ \.scope module, .*, (\S+);\n \.timescale (-?\d+) .*\n((?: +\.port_info .*\n)*)/gm,
    ),
  ];
  const portLines = scopes.find(([, parent]) => parent === harness)?.[3];
  const precision = /^:vpi_time_precision ([-+]) (\d+);/m.exec(assembly);
  if (portLines === undefined || !precision)
    throw toolBroke("iverilog", 0, "Its output lists no top module.");
  return {
    ports: [...portLines.matchAll(/\/(\w+) (\d+) "(.*)";/g)].map(toPort),
    // A vendor's model has registers that its parameters may leave unused.
    hasEdges: design.libraries.models.length === 0 && /^\S+ \.event(?:\/or)? (?:pos|neg)edge/m.test(assembly),
    timeUnit: scopes.reduce((coarsest, [, , unit]) => Math.max(coarsest, Number(unit)), NANOSECOND),
    timePrecision: Number(precision.slice(1).join("")),
  };
}

function toPort([, direction, width, escaped = ""]: RegExpExecArray): Port {
  const name = escaped.replace(/\\(.)/g, "$1");
  return {
    name,
    direction: direction === "INPUT" ? "input" : direction === "OUTPUT" ? "output" : "inout",
    width: Number(width),
  };
}
