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
  const top = scopes.find(([, parent]) => parent === harness);
  const portLines = top?.[3];
  const precision = /^:vpi_time_precision ([-+]) (\d+);/m.exec(assembly);
  if (portLines === undefined || !precision)
    throw toolBroke("iverilog", 0, "Its output lists no top module.");
  const shapes = shapesIn(assembly.slice((top?.index ?? 0) + (top?.[0].length ?? 0)));
  return {
    ports: [...portLines.matchAll(/\/(\w+) (\d+) "(.*)";/g)].map((match) => ({
      ...toPort(match),
      ...shapes.get(match[3]),
    })),
    // A vendor's model has registers that its parameters may leave unused.
    hasEdges: design.libraries.models.length === 0 && /^\S+ \.event(?:\/or)? (?:pos|neg)edge/m.test(assembly),
    timeUnit: scopes.reduce((coarsest, [, , unit]) => Math.max(coarsest, Number(unit)), NANOSECOND),
    timePrecision: Number(precision.slice(1).join("")),
  };
}

/** Of the nets and variables that are declared before the next scope. */
function shapesIn(assembly: string): Map<string | undefined, Pick<Port, "isSigned" | "indices">> {
  const [own = ""] = assembly.split(/^\S+ \.scope /m, 1);
  return new Map(
    [...own.matchAll(/^\S+ \.(?:net8?|var)(?:\/(\w+))? \*?"(.*)", (-?\d+) (-?\d+)[,;]/gm)].map(
      ([, kind = "", name, left, right]) => [
        name,
        { isSigned: /^2?[si]$/.test(kind), indices: [Number(left), Number(right)] },
      ],
    ),
  );
}

function toPort([, direction, width, escaped = ""]: RegExpExecArray): Port {
  const name = escaped.replace(/\\(.)/g, "$1");
  return {
    name,
    direction: direction === "INPUT" ? "input" : direction === "OUTPUT" ? "output" : "inout",
    width: Number(width),
  };
}
