/** Asks ABC, which comes with Yosys, whether a fault can ever change an output. */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { chunks } from "../chunks.js";
import { readOutputs } from "../formal/aiger.js";
import { miterOf } from "../formal/miter.js";
import { toolBroke } from "../outcome.js";
import { CONTAINED } from "../rtl/run-tool.js";
import type { Stage } from "../rtl/stage.js";
import { tools } from "../rtl/tools.js";
import type { Gates } from "./gates.js";

/** Each step's inputs, by the name of their port. */
export type Rows = readonly ReadonlyMap<string, bigint>[];

/** A design with more gets no proofs. */
const MOST_GATES = 200_000;
const GATES_AT_ONCE = 50_000;
const FILES_AT_ONCE = 4;
/** Where so many run into the bounds, as with a long counter, the others would too. */
const MOST_UNDECIDED = 8;
/** Frames and conflicts bound a proof alike on every machine. The seconds are for what they let through. */
export const MOST_FRAMES = 64;
const DECIDE = `scorr -F 2; pdr -F ${MOST_FRAMES} -C 5000 -T 3; write_status`;
const TIME_FOR_ALL_MS = 60_000;

export class Prover {
  /** The faults for which a proof found inputs that show them. */
  readonly shown = new Map<number, Rows>();
  private readonly deadline = performance.now() + TIME_FOR_ALL_MS;

  constructor(
    private readonly gates: Gates,
    private readonly stage: Stage,
  ) {}

  /** Those that are proved to change no output. */
  async harmless(faults: readonly number[]): Promise<Set<number>> {
    const { graph, switches } = this.gates;
    const proved = new Set<number>();
    const candidates = faults.filter((fault) => switches.has(fault) && graph.gates.length <= MOST_GATES);
    // Induction settles most at once, where the copies' registers stay alike.
    for (const batch of chunks(candidates, Math.ceil(GATES_AT_ONCE / (graph.gates.length + 1)))) {
      const outputs = (await this.run([batch], "scorr; write_aiger")).flatMap(readOutputs);
      if (outputs.length === batch.length)
        for (const fault of batch.filter((_, index) => outputs[index] === 0)) proved.add(fault);
    }
    let undecided = 0;
    for (const batch of chunks(
      candidates.filter((fault) => !proved.has(fault)),
      FILES_AT_ONCE,
    )) {
      if (undecided >= MOST_UNDECIDED) break;
      for (const fault of await this.decide(batch)) proved.add(fault);
      undecided += batch.filter((fault) => !proved.has(fault) && !this.shown.has(fault)).length;
    }
    return proved;
  }

  async inputsThatShow(fault: number): Promise<Rows | undefined> {
    if (!this.shown.has(fault)) await this.decide([fault]);
    return this.shown.get(fault);
  }

  /** A status has the verdict, then for a difference the latches' first values and all steps' inputs. */
  private async decide(faults: readonly number[]): Promise<number[]> {
    const { graph, inputs } = this.gates;
    const statuses = await this.run(
      faults.map((fault) => [fault]),
      DECIDE,
    );
    return faults.filter((fault, index) => {
      const [verdict = "", , bits = ""] = statuses[index]?.split("\n") ?? [];
      const rowOf = (levels: readonly string[]): Map<string, bigint> => {
        const row = new Map<string, bigint>();
        for (const { port, bit, position } of inputs)
          row.set(port, (row.get(port) ?? 0n) | (BigInt(levels[position] === "1") << BigInt(bit)));
        return row;
      };
      if (verdict.startsWith("snl_SAT"))
        this.shown.set(fault, chunks(bits.split(""), graph.inputs.length).map(rowOf));
      return verdict.startsWith("snl_UNSAT");
    });
  }

  /** Gives what the last of `commands` writes for the miter of each group of faults. Nothing, once the time is up. */
  private async run(groups: readonly (readonly number[])[], commands: string): Promise<string[]> {
    const { stage } = this;
    const { graph, switches, resets } = this.gates;
    if (performance.now() > this.deadline) return [];
    const all = new Set(switches.values());
    const jobs = groups.map((group, index) => {
      const [given, result] = [stage.own(`given${index}.aig`), stage.own(`result${index}.aig`)];
      writeFileSync(
        stage.pathOf(given),
        miterOf(
          graph,
          all,
          group.flatMap((fault) => switches.get(fault) ?? []),
          resets,
        ),
      );
      rmSync(stage.pathOf(result), { force: true });
      return { line: `read ${given}; ${commands} ${result}\n`, result: stage.pathOf(result) };
    });
    const script = stage.write("prove.abc", jobs.map(({ line }) => line).join(""));
    const run = await stage.host.exec(tools.abc.program, ["-s", "-f", script], {
      cwd: stage.dir,
      env: CONTAINED,
    });
    if (!jobs.every(({ result }) => existsSync(result)))
      throw toolBroke(tools.abc.program, run.exitCode, run.output);
    return jobs.map(({ result }) => readFileSync(result, "latin1"));
  }
}
