/** Runs the user's own benches on the netlist that holds every fault, in place of the top. */
import path from "node:path";
import type { Finding } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { type Bench, readBenches } from "../benches/bench.js";
import { Builds } from "../benches/build.js";
import { BenchRunner } from "../benches/runner.js";
import { POWER_UP_MODEL } from "../icarus/power-up.js";
import { Halt, isError } from "../outcome.js";
import type { Stage, StagedFile } from "../rtl/stage.js";
import { literally, withoutComments } from "../rtl/verilog-text.js";
import type { Module } from "../yosys/netlist.js";
import type { Faults, Logic } from "./list.js";
import { plant, PLANTED, SELECTOR } from "./plant.js";

/** A fault can keep a bench waiting for ever. It is taken to do so after this many times the sound run. */
const PATIENCE = { times: 10, leastMs: 1000 };

export interface BenchTrials {
  readonly caught: ReadonlySet<number>;
  /** How many benches could be run. */
  readonly used: number;
  readonly warnings: readonly Finding[];
}

export async function runBenchesOn(
  { design, netlist }: Logic,
  faults: Faults,
  args: ValueRecord,
  own: Stage,
): Promise<BenchTrials> {
  const { host, files } = own;
  const standIn =
    standInFor(design.top, netlist.module) + POWER_UP_MODEL + (await plant(netlist, faults, [], own));
  const builds = new Builds(args, host, files, (stage, copies) =>
    replaceTop(design.top, standIn, stage, copies),
  );
  const [caught, warnings] = [new Set<number>(), [] as Finding[]];
  const benches = readBenches(args["benches"]);
  const tryBench = async (bench: Bench): Promise<string | undefined> => {
    if (design.isVhdl) return "a VHDL bench cannot run a Verilog netlist.";
    const build = await builds.of(bench);
    if (!build.reachesTop) return `it does not run ${design.top} itself.`;
    const failureWith = (fault: number, timeoutMs: number): Promise<string | undefined> =>
      new BenchRunner(
        { ...bench, timeoutMs, args: [...bench.args, `+${SELECTOR.name}=${fault}`] },
        build,
        path.join(host.workDir, "bench.vcd"),
      ).failureOnNetlist();
    const started = performance.now();
    const failure = await failureWith(0, bench.timeoutMs);
    if (failure) return `on the netlist with no fault, ${failure}`;
    const patienceMs = PATIENCE.leastMs + PATIENCE.times * (performance.now() - started);
    for (const fault of [...faults.keys()].filter((each) => !caught.has(each)))
      if (await failureWith(fault, patienceMs)) caught.add(fault);
    return undefined;
  };
  for (const bench of benches) {
    const why = await tryBench(bench).catch((error: unknown) => {
      if (!(error instanceof Halt) || error.judgement.verdict === "error") throw error;
      return `it cannot be built with the netlist, which has only the top's ports. ${error.judgement.findings.find(isError)?.message ?? ""}`;
    });
    if (why !== undefined)
      warnings.push({
        severity: "warning",
        rule: "bench-unused",
        message: `The bench ${bench.name} was not run against the faults: ${why}`,
      });
  }
  return { caught, used: benches.length - warnings.length, warnings };
}

/** It takes the top's parameters, but was built with the workflow's. A plusarg selects the fault. */
function standInFor(top: string, { ports, parameter_default_values: parameters = {} }: Module): string {
  const names = Object.keys(ports).map((name) => `\\${name} `);
  const declared = Object.values(ports).map(
    ({ direction, bits }, index) => `${direction} wire [${bits.length - 1}:0] ${names[index]}`,
  );
  return `
module \\${top} (${declared.join(", ")});
  ${Object.entries(parameters)
    .map(
      ([name, value]) => `parameter \\${name} = ${/^[01]+$/.test(value) ? `${value.length}'b${value}` : 0};`,
    )
    .join("\n  ")}
  reg [${SELECTOR.width - 1}:0] ${SELECTOR.name};
  initial if (!$value$plusargs("${SELECTOR.name}=%d", ${SELECTOR.name})) ${SELECTOR.name} = 0;
  ${PLANTED} planted (${[...names, SELECTOR.name].map((name) => `.${name}(${name})`).join(", ")});
endmodule
`;
}

/** The other modules stay, since a bench may use them or their packages. */
function replaceTop(top: string, standIn: string, stage: Stage, copies: readonly StagedFile[]): void {
  const names = new RegExp(String.raw`(?<=\b(?:module\s+|endmodule\s*:\s*))${literally(top)}(?![\w$])`, "g");
  for (const { name } of copies.filter(({ code }) => code.search(names) >= 0))
    stage.rewrite(name, (text) => withoutComments(text).replace(names, "trellis_original") + standIn);
}
