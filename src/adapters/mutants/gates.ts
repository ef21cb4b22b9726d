/** The model as gates, with an input for each fault that turns it on. */
import { readFileSync } from "node:fs";
import { type Graph, readGraph } from "../formal/aiger.js";
import type { FirstResets } from "../formal/miter.js";
import { MODEL, type Model } from "../formal/model.js";
import type { Stage } from "../rtl/stage.js";
import { spellingOf } from "../scenarios/clocking.js";
import type { RtlRig } from "../scenarios/rig.js";
import { runYosys } from "../yosys/run-yosys.js";
import { type Faults, plantCommand } from "./list.js";

/** A bit of one of the design's ports, and its position among the graph's inputs or outputs. */
export interface Pin {
  readonly port: string;
  readonly bit: number;
  readonly position: number;
}

export interface Gates {
  readonly graph: Graph;
  readonly inputs: readonly Pin[];
  readonly outputs: readonly Pin[];
  /** The position of each fault's input. A fault in a cell that the model cuts out has none. */
  readonly switches: ReadonlyMap<number, number>;
  readonly resets: FirstResets;
}

export async function lowerToGates(
  model: Model,
  faults: Faults,
  rig: RtlRig | undefined,
  stage: Stage,
): Promise<Gates> {
  const [file, map] = [stage.own("model.aag"), stage.own("model.map")];
  await runYosys(stage, [
    `read_json ${stage.write("model.json", model.json)}`,
    ...[...faults]
      .filter(([, { cellName }]) => model.cellNames.has(cellName))
      .map(([fault, mutation]) => plantCommand(mutation, MODEL, { name: `fault${fault}`, width: 1 }, 1)),
    ...model.lowering,
    "techmap",
    "setundef -zero -undriven",
    "aigmap",
    "opt_clean",
    `write_aiger -ascii -map ${map} ${file}`,
  ]);
  const [graph = "", names = ""] = [file, map].map((name) => readFileSync(stage.pathOf(name), "latin1"));
  const pinsOf = (kind: "input" | "output"): Pin[] =>
    [...names.matchAll(new RegExp(String.raw`^${kind} (\d+) (\d+) p(\d+)$`, "gm"))].flatMap(
      ([, position, bit, index]) => {
        const port = model.ports[Number(index)];
        return port?.isInput === (kind === "input")
          ? { port: port.name, bit: Number(bit), position: Number(position) }
          : [];
      },
    );
  const switches = [...names.matchAll(/^input (\d+) 0 fault(\d+)$/gm)].map(
    ([, position, fault]) => [Number(fault), Number(position)] as const,
  );
  const inputs = pinsOf("input");
  const resets = [...(model.hasOneClock ? (rig?.reset?.levels ?? []) : [])].flatMap(([input, level]) => {
    const name = spellingOf(
      rig?.inputs[input]?.probe.name ?? "",
      model.ports.map((port) => port.name),
    );
    return inputs
      .filter(({ port }) => port === name)
      .map(({ position }) => [position, Number(level)] as const);
  });
  return {
    graph: readGraph(graph),
    inputs,
    outputs: pinsOf("output"),
    switches: new Map(switches),
    resets: new Map(resets),
  };
}
