/** Verilog that drives the model as a bench would, and does for each property what `Monitor` does. */
import type { Port } from "../../waveform/index.js";
import type { Condition, Property, PropertySet } from "../properties/property.js";
import { spellingOf } from "../scenarios/clocking.js";
import type { PortProbe } from "../scenarios/probes.js";
import type { RtlRig } from "../scenarios/rig.js";
import { FREE, MODEL, type Model } from "./model.js";
import type { Moment } from "./moments.js";

export const CHECKER = "trellis_checker";

const OPERATORS: Readonly<Record<string, string>> = { "=": "==", "<>": "!=" };

/**
 * A solver chooses `chosen<i>` for each of the rig's inputs, of which `in<i>` shows what the design gets, and is told `control`.
 * Property k has the outputs `broken<k>`, `met<k>` and `seen<k>_<occasion>`.
 */
export class Checker {
  private readonly clocks: string[];

  constructor(
    private readonly rig: RtlRig,
    private readonly model: Model,
    private readonly set: PropertySet,
  ) {
    const { main, running } = rig.harness.clocking;
    this.clocks = [...(main === undefined ? [] : [main]), ...running.keys()];
  }

  controlAt({ cycle, clocks, draws, loads, isLast }: Moment): string {
    const levels = this.clocks.map((name) => clocks.get(name) ?? false).reverse();
    const bits = [...levels, cycle < (this.rig.reset?.steps ?? 0), isLast, draws, loads];
    return `${bits.length}'b${bits.map(Number).join("")}`;
  }

  get verilog(): string {
    const { rig, model, set } = this;
    const { inputs } = rig.harness;
    const ports = [
      `input [${this.clocks.length + 3}:0] control`,
      ...inputs.flatMap(({ width }, index) => [
        `input [${width - 1}:0] chosen${index}`,
        `output [${width - 1}:0] in${index}`,
      ]),
      `input [${Math.max(model.freeWidth, 1) - 1}:0] ${FREE}`,
      ...set.properties.flatMap(({ occasions }, k) => [
        `output broken${k}`,
        `output met${k}`,
        ...occasions.map((_, at) => `output seen${k}_${at}`),
      ]),
    ];
    const connections = model.ports.map((_, index) => `.p${index}(p${index})`);
    const lines = [
      "wire loads = control[0], draws = control[1], is_last = control[2], starts_up = control[3];",
      "wire judges = is_last && !starts_up;",
      ...inputs.flatMap((port, index) => this.input(port, index)),
      ...model.ports.map(
        ({ name, width, isInput }, index) =>
          `wire [${width - 1}:0] p${index}${isInput ? ` = ${this.driverOf(name)}` : ""};`,
      ),
      `${MODEL} dut(${[...connections, ...(model.freeWidth > 0 ? [`.${FREE}(${FREE})`] : [])].join(", ")});`,
      ...set.probes.flatMap((probe, index) => this.probe(probe as PortProbe, index)),
      ...set.properties.flatMap(monitor),
    ];
    return `module ${CHECKER}(\n  ${ports.join(",\n  ")});\n  ${lines.join("\n  ")}\nendmodule\n`;
  }

  private input({ name, width, range, isSigned }: Port, index: number): string[] {
    const { reset, harness } = this.rig;
    let value = `chosen${index}`;
    if (range) {
      const [wide, [low, high]] = [
        isSigned ? `$signed(${value})` : `$signed({1'b0, ${value}})`,
        range.map(BigInt),
      ];
      value = `(${wide} >= ${literal(low ?? 0n)} && ${wide} <= ${literal(high ?? 0n)} ? ${value} : ${width}'d${BigInt.asUintN(width, low ?? 0n)})`;
    }
    if (reset?.levels.has(index)) value = `(starts_up ? 1'b${reset.levels.get(index)} : ${value})`;
    return [
      `reg [${width - 1}:0] held${index} = 0;`,
      `assign in${index} = ${harness.clocking.drawn.includes(name) ? "draws" : "loads"} ? ${value} : held${index};`,
      `always @($global_clock) held${index} <= in${index};`,
    ];
  }

  private driverOf(port: string): string {
    const inputs = this.rig.harness.inputs.map(({ name }) => name);
    const name = spellingOf(port, [...this.clocks, ...inputs]) ?? "";
    return this.clocks.includes(name)
      ? `control[${4 + this.clocks.indexOf(name)}]`
      : `in${inputs.indexOf(name)}`;
  }

  /** One bit wider than its port, so that all compare as signed numbers. */
  private probe({ port, bit, isBit }: PortProbe, index: number): string[] {
    const [input, names] = [this.rig.harness.inputs.indexOf(port), this.model.ports.map(({ name }) => name)];
    const net = input >= 0 ? `in${input}` : `p${names.indexOf(spellingOf(port.name, names) ?? "")}`;
    const value = isBit
      ? `{1'b0, ${net}[${bit ?? 0}]}`
      : port.isSigned
        ? `$signed(${net})`
        : `{1'b0, ${net}}`;
    const was = [
      `reg was${index} = 0;`,
      `always @($global_clock) if (is_last) was${index} <= probe${index}[0];`,
    ];
    return [`wire signed [${port.width}:0] probe${index} = ${value};`, ...(isBit ? was : [])];
  }
}

function literal(value: bigint): string {
  const width = (value < 0n ? -value : value).toString(2).length + 1;
  return `$signed(${width}'d${BigInt.asUintN(width, value)})`;
}

function expression(condition: Condition): string {
  switch (condition.kind) {
    case "not":
      return `(!${expression(condition.operand)})`;
    case "and":
    case "or":
      return `(${condition.operands.map(expression).join(condition.kind === "and" ? " && " : " || ") || "1'b1"})`;
    case "was":
      return `was${condition.probe}`;
    case "compare": {
      const { probe, operator, other } = condition;
      const right = "value" in other ? literal(BigInt(other.value)) : `probe${other.probe}`;
      return `(probe${probe} ${OPERATORS[operator] ?? operator} ${right})`;
    }
  }
}

/** `count` is how long a trigger has waited, the demand has held, or it must still hold. */
function monitor({ window, steps, trigger, demand, excuse, occasions }: Property, k: number): string[] {
  const [fires, holds, excused, count, open] = ["fires", "holds", "excused", "count", "open"].map(
    (name) => name + k,
  );
  const { broken, met, next } = {
    within: {
      broken: `${open} && !${holds} && ${count} >= ${steps}`,
      met: `${open} && ${holds}`,
      next: `${open} && !${holds} && ${count} < ${steps} ? ${count} + 1 : 0`,
    },
    since: {
      broken: `${fires} && !(${holds} && ${count} >= ${steps})`,
      met: `${fires} && ${holds} && ${count} >= ${steps}`,
      next: `!${holds} ? 0 : ${count} < ${steps} ? ${count} + 1 : ${count}`,
    },
    during: {
      broken: `${open} && !${holds}`,
      met: `${open} && ${holds} && ${steps === 0 ? "1'b1" : `${count} == 1`}`,
      next: `${fires} ? ${steps} : ${open} ? ${count} - 1 : 0`,
    },
  }[window];
  return [
    `reg [${steps.toString(2).length - 1}:0] ${count} = 0;`,
    `wire ${excused} = ${excuse ? expression(excuse) : "1'b0"}, ${holds} = ${expression(demand)};`,
    `wire ${fires} = !starts_up && !${excused} && ${expression(trigger)};`,
    `wire ${open} = ${fires} || (${count} != 0 && !${excused});`,
    `assign broken${k} = judges && ${broken}, met${k} = judges && ${met};`,
    `always @($global_clock) if (is_last) ${count} <= ${next};`,
    ...occasions.map(({ condition }, at) => `assign seen${k}_${at} = judges && ${expression(condition)};`),
  ];
}
