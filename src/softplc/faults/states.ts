/** Tries every input in every state that two programs can reach together. */
import type { Controller } from "../model/program.js";
import { CLOCK } from "../model/program.js";
import type { Scalar } from "../model/types.js";
import type { Machine } from "../run/simulation.js";
import { Stop } from "../support/stop.js";

type Data = Scalar | Data[] | { [key: string]: Data };
type State = Record<string, Data>;

export type StateComparison = { readonly work: number } & (
  | { readonly verdict: "same" | "unknown" }
  /** One row of inputs for each scan. */
  | { readonly verdict: "different"; readonly inputs: readonly (readonly Scalar[])[] }
);

interface Visited {
  readonly states: readonly State[];
  readonly before?: Visited;
  readonly inputs: readonly Scalar[];
}

/** They say when a scan runs and what it has cost, and nothing of what it does. */
const BOOKKEEPING = new Set(["scan", "work", "caller", CLOCK.key]);

/** `rows` are all values that the driven variables can have together. Work counts the characters of states' keys. */
export function compareStates(
  { tasks, period }: Controller,
  machines: readonly [Machine, Machine],
  rows: readonly (readonly Scalar[])[],
  mostWork: number,
): StateComparison {
  const stateOf = ({ state }: Machine): State => state as unknown as State;
  const keyOf = (machine: Machine): string => {
    const { scan } = machine.state;
    const phases = tasks.map(({ interval }) => (interval ? scan % Number(interval / period) : 0));
    return phases.join() + spell(stateOf(machine), scan * Number(period), true);
  };
  const queue: Visited[] = [{ states: machines.map((machine) => copy(stateOf(machine))), inputs: [] }];
  const seen = new Set<string>();
  let work = 0;
  for (const visited of queue) {
    for (const inputs of rows) {
      const [ours, theirs] = machines.map((machine, index) => {
        Object.assign(machine.state, copy(visited.states[index] ?? {}));
        return scan(machine, inputs, rows[0] ?? []);
      });
      // Where the sound program stops, no scenario can say what is right.
      if (!ours) return { verdict: "unknown", work };
      if (!theirs || ours.some((value, index) => !Object.is(value, theirs[index])))
        return { verdict: "different", inputs: pathTo({ states: [], before: visited, inputs }), work };
      const key = machines.map(keyOf).join("|");
      if ((work += key.length + Number(stateOf(machines[0])["work"])) > mostWork)
        return { verdict: "unknown", work };
      if (seen.has(key)) continue;
      seen.add(key);
      queue.push({ states: machines.map((machine) => copy(stateOf(machine))), before: visited, inputs });
    }
  }
  return { verdict: "same", work };
}

/** The inputs are then set back to `idle`, since the next scan replaces them anyway. */
function scan(machine: Machine, inputs: readonly Scalar[], idle: readonly Scalar[]): Scalar[] | undefined {
  Object.assign(machine.inputs, inputs);
  try {
    machine.advance(machine.state.scan + 1, []);
  } catch (error) {
    if (error instanceof Stop) return undefined;
    throw error;
  }
  const outputs = machine.read();
  Object.assign(machine.inputs, idle);
  machine.drive();
  return outputs;
}

function pathTo(last: Visited): (readonly Scalar[])[] {
  const rows = [];
  for (let visited = last; visited.before; visited = visited.before) rows.push(visited.inputs);
  return rows.reverse();
}

function copy<Held extends Data>(data: Held): Held {
  if (typeof data !== "object") return data;
  if (Array.isArray(data)) return data.map(copy) as Held;
  const twin: State = { ...data };
  for (const [key, value] of Object.entries(twin)) if (typeof value === "object") twin[key] = copy(value);
  return twin as Held;
}

/** Moments count back from `now`, so that a state is the same whenever it is reached. */
function spell(data: Data | undefined, now: number, isOutermost = false): string {
  if (typeof data === "boolean") return data ? "t" : "f";
  if (typeof data === "string") return JSON.stringify(data);
  if (typeof data !== "object") return Object.is(data, -0) ? "-0," : `${data},`;
  if (Array.isArray(data)) return data.map((each) => spell(each, now)).join("");
  let text = "";
  for (const [key, value] of Object.entries(data)) {
    if (key === "SINCE" && data["isTimer"]) text += data["TIMING"] ? spell(now - Number(value), now) : ",";
    else if (key === "lastCall") text += spell(now - Number(value), now);
    else if (!isOutermost || !BOOKKEEPING.has(key)) text += spell(value, now);
  }
  return text;
}
