/** Holds nextpnr's report to the workflow's frequency and budget. */
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toRecord, type Value } from "../../plan/value.js";
import type { Cell } from "../yosys/netlist.js";

export interface Report {
  readonly fmax: Readonly<Record<string, { readonly achieved: number; readonly constraint: number }>>;
  readonly utilization: Readonly<Record<string, { readonly used: number; readonly available: number }>>;
}

const RESOURCES = {
  cells: { noun: "logic cell", bel: "ICESTORM_LC" },
  luts: { noun: "LUT", cell: /^SB_LUT4$/ },
  flip_flops: { noun: "flip-flop", cell: /^SB_DFF/ },
  rams: { noun: "block RAM", bel: "ICESTORM_RAM" },
  dsps: { noun: "DSP block", bel: "ICESTORM_DSP" },
} as const;
/** nextpnr keeps a period in whole picoseconds. */
const ROUNDING = 1.001;

export function usageOf({ utilization }: Report, cells: readonly Cell[]): Record<string, number> {
  return Object.fromEntries(
    Object.entries(RESOURCES).map(([name, resource]) => [
      name,
      "bel" in resource
        ? (utilization[resource.bel]?.used ?? 0)
        : cells.filter(({ type }) => resource.cell.test(type)).length,
    ]),
  );
}

export function checkBudget(usage: Readonly<Record<string, number>>, budget: Value | undefined): Finding[] {
  return Object.entries(RESOURCES).flatMap(([name, { noun }]): Finding | [] => {
    const [used = 0, allowed] = [usage[name], toRecord(budget)[name]];
    if (typeof allowed !== "number" || used <= allowed) return [];
    return {
      severity: "error",
      rule: "area",
      message: `The design takes ${counted(used, noun)}, and its budget is ${allowed}.`,
    };
  });
}

/** `hasOwnFrequencies` if the pin file sets any. */
export function checkTiming(
  { fmax }: Report,
  megahertz: number | undefined,
  hasRegisters: boolean,
  hasOwnFrequencies: boolean,
): Finding[] {
  const fault = (message: string, severity: Finding["severity"] = "error"): Finding[] => [
    { severity, rule: "timing", message },
  ];
  const clocks = Object.entries(fmax);
  if (clocks.length === 0) {
    if (megahertz === undefined) return [];
    return hasRegisters
      ? fault(`No path leads from one register to another, so ${megahertz} MHz was not tested.`, "warning")
      : fault(
          `The design has no clock, so ${megahertz} MHz was not tested. If it is meant to have none, leave "frequency" out.`,
        );
  }
  if (
    megahertz === undefined &&
    (!hasOwnFrequencies || clocks.some(([, { constraint }]) => constraint < UNCONSTRAINED * ROUNDING))
  ) {
    return fault(`Nothing says how fast the design's clock is. Set "frequency", in megahertz.`);
  }
  // A pin file or a PLL may give a clock a frequency of its own, but cannot lower them all.
  const isHeld =
    megahertz === undefined || clocks.some(([, { constraint }]) => constraint * ROUNDING >= megahertz);
  return clocks.flatMap(([net, { achieved, constraint }]) => {
    const needed = isHeld ? constraint : megahertz;
    if (achieved >= needed) return [];
    return fault(
      `The clock ${net.replace(/\$.*/, "") || net} reaches ${achieved.toFixed(1)} MHz, and needs ${Number(needed.toPrecision(4))} MHz.`,
    );
  });
}

/** What nextpnr is told where the workflow names no frequency, so that a clock without one can be seen. */
export const UNCONSTRAINED = 0.001;
