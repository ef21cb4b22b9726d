import { readFileSync, rmSync } from "node:fs";
import type { Port } from "../../waveform/index.js";
import { invalidCall, toolBroke } from "../outcome.js";
import { HARNESS, type StagedDesign, writeHarness } from "../rtl/staged-design.js";
import { compile } from "./compile.js";

/** What a bench must know of the elaborated design. Times are powers of ten of a second. */
export interface Interface {
  readonly ports: readonly Port[];
  readonly hasEdges: boolean;
  /** The coarsest unit of any module, and at least a nanosecond. */
  readonly timeUnit: number;
  readonly timePrecision: number;
}

const NANOSECOND = -9;

/** Asks Icarus itself, so that the widths are the ones that it will simulate. */
export async function inspect(design: StagedDesign): Promise<Interface> {
  const { program } = await compile(design, { module: HARNESS, file: writeHarness(design) });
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
    hasEdges: /^\S+ \.event(?:\/or)? (?:pos|neg)edge/m.test(assembly),
    timeUnit: scopes.reduce((coarsest, [, , unit]) => Math.max(coarsest, Number(unit)), NANOSECOND),
    timePrecision: Number(precision.slice(1).join("")),
  };
}

function toPort([, direction, width, escaped = ""]: RegExpExecArray): Port {
  const name = escaped.replace(/\\(.)/g, "$1");
  if (direction !== "INPUT" && direction !== "OUTPUT") {
    throw invalidCall(
      `${name} is an inout port, which a scenario cannot drive or check. ` +
        "Make the top a module with a separate input, output and enable.",
    );
  }
  return { name, direction: direction === "INPUT" ? "input" : "output", width: Number(width) };
}

/** Refuses a clock that the design does not have, and the lack of one that it needs. */
export function checkClock({ ports, hasEdges }: Interface, top: string, clock: string | undefined): void {
  const candidates = ports.filter(({ direction, width }) => direction === "input" && width === 1);
  if (clock === undefined ? !hasEdges : candidates.some(({ name }) => name === clock)) return;
  const likely = candidates.find(({ name }) => /cl(?:oc)?k/i.test(name))?.name;
  const advice = likely === undefined ? `Set "clock" to its clock input.` : `Set clock = "${likely}".`;
  throw invalidCall(
    clock === undefined
      ? `${top} has clocked logic, but no clock is given. ${advice}`
      : `The clock ${JSON.stringify(clock)} is not a one-bit input of ${top}. ${advice}`,
  );
}
