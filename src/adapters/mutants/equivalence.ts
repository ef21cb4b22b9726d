/** Asks ABC, which comes with Yosys, whether a fault can ever change an output. */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type Graph, readGraph, readOutputs } from "../formal/aiger.js";
import { type FirstReset, miterOf } from "../formal/miter.js";
import { MODEL, type Model } from "../formal/model.js";
import { toolBroke } from "../outcome.js";
import { CONTAINED } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { tools } from "../rtl/tools.js";
import { spellingOf } from "../scenarios/clocking.js";
import { runYosys } from "../yosys/run-yosys.js";
import { type Faults, type Mutation, plantCommand } from "./list.js";

/** Proved to change nothing; or else each cycle's inputs by name, which show a change in the model. */
export type Answer = "same" | readonly ReadonlyMap<string, bigint>[];

interface Lowered {
  readonly graph: Graph;
  /** By the position of an input of the graph: a bit of a port, or the fault that it turns on. */
  readonly pins: ReadonlyMap<number, { readonly port: string; readonly bit: number }>;
  readonly switches: ReadonlyMap<number, number>;
}

/** Of all copies in one graph. A design with more gets no proofs. */
const MOST_GATES = 200_000;
const GATES_AT_ONCE = 50_000;
const FILES_AT_ONCE = 16;
/** Frames and conflicts bound a proof alike on every machine. The seconds are for what they let through. */
const REACH = "pdr -F 100 -C 5000 -T 5";
const TIME_FOR_ALL_MS = 3 * 60_000;

/** A fault with no answer is undecided. `reset` is active in the first cycle. */
export async function compareWithSound(
  model: Model,
  faults: Faults,
  reset: { readonly name: string; readonly level: bigint } | undefined,
  stage: Stage,
): Promise<Map<number, Answer>> {
  const answers = new Map<number, Answer>();
  const inModel = [...faults].filter(([, { cellName }]) => model.cellNames.has(cellName));
  if (inModel.length === 0) return answers;
  const { graph, pins, switches } = await lower(model, inModel, stage);
  if (graph.gates.length > MOST_GATES) return answers;
  const resetPort =
    reset &&
    model.hasOneClock &&
    spellingOf(
      reset.name,
      model.ports.map(({ name }) => name),
    );
  const [input] = [...pins].find(([, { port }]) => port === resetPort) ?? [];
  const first: FirstReset | undefined =
    input === undefined ? undefined : { input, level: Number(reset?.level) };
  const all = new Set(switches.keys());
  const deadline = performance.now() + TIME_FOR_ALL_MS;
  const record = (position: number, answer: Answer | undefined): void => {
    const fault = switches.get(position);
    if (fault !== undefined && answer) answers.set(fault, answer);
  };

  // Induction settles most at once, where the copies' registers stay alike.
  const left: number[] = [];
  for (const tried of chunks([...all], Math.ceil(GATES_AT_ONCE / (graph.gates.length + 1)))) {
    if (performance.now() > deadline) return answers;
    const [swept = ""] = await runAbc([miterOf(graph, all, tried, first)], "scorr; write_aiger", stage);
    const outputs = readOutputs(swept);
    for (const [index, position] of tried.entries())
      if (outputs.length === tried.length && outputs[index] === 0) record(position, "same");
      else left.push(position);
  }
  for (const batch of chunks(left, FILES_AT_ONCE)) {
    if (performance.now() > deadline) return answers;
    const miters = batch.map((position) => miterOf(graph, all, [position], first));
    const statuses = await runAbc(miters, `scorr; ${REACH}; write_status`, stage);
    for (const [index, position] of batch.entries())
      record(position, readStatus(statuses[index] ?? "", graph, pins));
  }
  return answers;
}

function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Gives what the last of `commands` writes for each graph. */
async function runAbc(graphs: readonly Buffer[], commands: string, stage: Stage): Promise<string[]> {
  const jobs = graphs.map((graph, index) => ({
    graph,
    given: stage.own(`given${index}.aig`),
    result: stage.own(`result${index}.aig`),
  }));
  for (const { graph, given, result } of jobs) {
    writeFileSync(stage.pathOf(given), graph);
    rmSync(stage.pathOf(result), { force: true });
  }
  const script = stage.write(
    "prove.abc",
    jobs.map(({ given, result }) => `read ${given}; ${commands} ${result}\n`).join(""),
  );
  const run = await stage.host.exec(tools.abc.program, ["-s", "-f", script], {
    cwd: stage.dir,
    env: CONTAINED,
  });
  return jobs.map(({ result }) => {
    if (!existsSync(stage.pathOf(result))) throw toolBroke(tools.abc.program, run.exitCode, run.output);
    return readFileSync(stage.pathOf(result), "latin1");
  });
}

async function lower(
  model: Model,
  faults: readonly (readonly [number, Mutation])[],
  stage: Stage,
): Promise<Lowered> {
  const [file, map] = [stage.own("model.aag"), stage.own("model.map")];
  await runYosys(stage, [
    `read_json ${stage.write("model.json", model.json)}`,
    ...faults.map(([fault, mutation]) =>
      plantCommand(mutation, MODEL, { name: `fault${fault}`, width: 1 }, 1),
    ),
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
  const switches = [...names.matchAll(/^input (\d+) 0 fault(\d+)$/gm)].map(
    ([, input, fault]) => [Number(input), Number(fault)] as const,
  );
  return { graph: readGraph(graph), pins: new Map(pins), switches: new Map(switches) };
}

/** ABC's status file has the verdict, then for a difference the latches' first values and all cycles' inputs. */
function readStatus(text: string, { inputs }: Graph, pins: Lowered["pins"]): Answer | undefined {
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
