/** Asks ABC, which comes with Yosys, whether a fault can ever change an output. */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { toolBroke } from "../outcome.js";
import { CONTAINED } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { tools } from "../rtl/tools.js";
import { spellingOf } from "../scenarios/clocking.js";
import { runYosys } from "../yosys/run-yosys.js";
import { type Graph, GraphBuilder, readGraph } from "./aiger.js";
import type { Model } from "./model.js";

/** Proved to change nothing; or else each cycle's inputs by name, which show a change in the model. A fault with neither is undecided. */
export type Answer = "same" | readonly ReadonlyMap<string, bigint>[];

/** The input that is active in the first cycle, in which no output is compared. */
export interface FirstReset {
  readonly name: string;
  readonly level: bigint;
}

const BATCH = 32;
const MOST_GATES = 500_000;
/** Frames and conflicts bound a proof alike on every machine. The seconds are for what they let through. */
const PROVE = "scorr; pdr -F 100 -C 5000 -T 10";
const TIME_FOR_ALL_MS = 5 * 60_000;

/** `selector` is the port that turns a fault on, by its number. */
export async function compareWithSound(
  model: Model,
  selector: string,
  faults: readonly number[],
  reset: FirstReset | undefined,
  stage: Stage,
): Promise<Map<number, Answer>> {
  const found = new Map<number, Answer>();
  if (faults.length === 0) return found;
  const { graph, pins } = await lower(model, stage);
  if (graph.gates.length > MOST_GATES) return found;
  const resetPort =
    model.hasOneClock &&
    reset &&
    spellingOf(
      reset.name,
      model.ports.map(({ name }) => name),
    );
  const started = performance.now();
  for (
    let first = 0;
    first < faults.length && performance.now() - started < TIME_FOR_ALL_MS;
    first += BATCH
  ) {
    const batch = faults.slice(first, first + BATCH);
    const fileOf = (fault: number, ending: string): string => stage.own(`fault-${fault}.${ending}`);
    for (const fault of batch) {
      const miter = miterOf(graph, (input) => {
        const { port, bit = 0 } = pins.get(input) ?? {};
        return port === selector
          ? { sound: 0, faulty: (fault >> bit) & 1 }
          : port === resetPort && reset
            ? { first: Number(reset.level) }
            : {};
      });
      writeFileSync(stage.pathOf(fileOf(fault, "aig")), miter);
    }
    const script = batch.map(
      (fault) => `read ${fileOf(fault, "aig")}; ${PROVE}; write_status ${fileOf(fault, "txt")}`,
    );
    const run = await stage.host.exec(
      tools.abc.program,
      ["-s", "-f", stage.write("prove.abc", script.join("\n"))],
      { cwd: stage.dir, env: CONTAINED },
    );
    for (const fault of batch) {
      const file = stage.pathOf(fileOf(fault, "txt"));
      if (!existsSync(file)) throw toolBroke(tools.abc.program, run.exitCode, run.output);
      const answer = readStatus(readFileSync(file, "latin1"), graph, pins);
      if (answer) found.set(fault, answer);
      for (const ending of ["aig", "txt"]) rmSync(stage.pathOf(fileOf(fault, ending)));
    }
  }
  return found;
}

/** By the position of an input of the graph. */
type Pins = ReadonlyMap<number, { readonly port: string; readonly bit: number }>;

async function lower(model: Model, stage: Stage): Promise<{ graph: Graph; pins: Pins }> {
  const [file, map] = [stage.own("model.aag"), stage.own("model.map")];
  await runYosys(stage, [
    `read_json ${stage.write("model.json", model.json)}`,
    ...model.lowering,
    "techmap",
    "setundef -zero -undriven",
    "aigmap",
    "opt_clean",
    `write_aiger -ascii -map ${map} ${file}`,
  ]);
  const [graph = "", names = ""] = [file, map].map((name) => readFileSync(stage.pathOf(name), "latin1"));
  const pins = [...names.matchAll(/^input (\d+) (\d+) p(\d+)$/gm)].flatMap(([, input, bit, index]) => {
    const port = model.ports[Number(index)];
    return port?.isInput ? [[Number(input), { port: port.name, bit: Number(bit) }] as const] : [];
  });
  return { graph: readGraph(graph), pins: new Map(pins) };
}

/** What an input is tied to: in each of the two copies, or in the first cycle of both. */
type Tie = { readonly sound?: number; readonly faulty?: number; readonly first?: number };

/** Two copies on the same inputs, whose one output is high where any of theirs differ. */
function miterOf({ inputs, latches, outputs, gates }: Graph, tieOf: (input: number) => Tie): Buffer {
  const builder = new GraphBuilder(inputs.length, 2 * latches.length + 1);
  const hasStarted = builder.latch(2 * latches.length);
  const ties = inputs.map((_, index) => tieOf(index));
  const copy = (side: "sound" | "faulty", firstLatch: number): { next: number[]; outputs: number[] } => {
    const literals: number[] = [0];
    const of = (literal: number): number => (literals[literal >> 1] ?? 0) ^ (literal & 1);
    for (const [index, literal] of inputs.entries()) {
      const [tie = {}, free] = [ties[index], builder.input(index)];
      const held = tie.first === undefined ? free : builder.and(free ^ tie.first, hasStarted) ^ tie.first;
      literals[literal >> 1] = tie[side] ?? held;
    }
    for (const [index, { now, startsHigh }] of latches.entries())
      literals[now >> 1] = builder.latch(firstLatch + index) ^ Number(startsHigh);
    for (const [result, left, right] of gates) literals[result >> 1] = builder.and(of(left), of(right));
    return {
      next: latches.map(({ next, startsHigh }) => of(next) ^ Number(startsHigh)),
      outputs: outputs.map(of),
    };
  };
  const [sound, faulty] = [copy("sound", 0), copy("faulty", latches.length)];
  const differs = sound.outputs.reduce(
    (any, output, index) => builder.or(any, builder.differ(output, faulty.outputs[index] ?? 0)),
    0,
  );
  const counts = ties.some(({ first }) => first !== undefined) ? hasStarted : 1;
  return builder.write([...sound.next, ...faulty.next, 1], builder.and(differs, counts));
}

/** ABC's status file has the verdict, then for a difference the latches' first values and all cycles' inputs. */
function readStatus(text: string, { inputs }: Graph, pins: Pins): Answer | undefined {
  const [verdict = "", , bits = ""] = text.split("\n");
  if (verdict.startsWith("snl_UNSAT")) return "same";
  if (!verdict.startsWith("snl_SAT")) return undefined;
  return Array.from({ length: Math.floor(bits.length / inputs.length) }, (_, cycle) => {
    const values = new Map<string, bigint>();
    for (const [input, { port, bit }] of pins)
      values.set(
        port,
        (values.get(port) ?? 0n) | (BigInt(bits[cycle * inputs.length + input] === "1") << BigInt(bit)),
      );
    return values;
  });
}
