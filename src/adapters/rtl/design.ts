import { isRecord, toText, toWords, type ValueRecord } from "../../plan/value.js";
import { type Constant, type Scalar, toConstant, toVerilog } from "./constant.js";
import { invalidCall } from "../outcome.js";

/** The arguments that all RTL adapters share. Every name in it is a plain Verilog identifier. */
export interface Design {
  readonly sources: readonly string[];
  readonly top: string;
  readonly includes: readonly string[];
  readonly defines: ReadonlyMap<string, Scalar>;
  readonly parameters: ReadonlyMap<string, Constant>;
}

export function readDesign(args: ValueRecord): Design {
  const sources = [...new Set(toWords(args["sources"] ?? []))];
  if (sources.length === 0) throw invalidCall("The design has no sources.");
  const parameters = new Map<string, Constant>();
  for (const [name, value] of readScalars(args, "parameters")) {
    const constant = toConstant(value);
    if (constant.kind === "real") {
      throw invalidCall(`The parameter ${name} has a fraction, which Yosys cannot pass on. Use a define.`);
    }
    parameters.set(name, constant);
  }
  return {
    sources,
    top: identifier(toText(args["top"] ?? ""), "top"),
    includes: toWords(args["includes"] ?? []),
    defines: readScalars(args, "defines"),
    parameters,
  };
}

function identifier(name: string, argument: string): string {
  if (/^[A-Za-z_][\w$]*$/.test(name)) return name;
  throw invalidCall(`${JSON.stringify(name)} in "${argument}" is not a Verilog name.`);
}

function readScalars(args: ValueRecord, argument: string): Map<string, Scalar> {
  const record = args[argument];
  const scalars = new Map<string, Scalar>();
  for (const [name, value] of Object.entries(isRecord(record) ? record : {})) {
    if (typeof value === "object") throw invalidCall(`${name} must be a string, a number or a boolean.`);
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      throw invalidCall(`${name} is too large to be exact as a number. Put it in quotes.`);
    }
    scalars.set(identifier(name, argument), value);
  }
  return scalars;
}

/** An instance of the top module, named `dut`. Escaping keeps a keyword from being read as one. */
export function instantiate({ top, parameters }: Design, connections: readonly string[]): string {
  const overrides = [...parameters].map(([name, value]) => `.\\${name} (${toVerilog(value)})`);
  return `\\${top} ${overrides.length > 0 ? `#(${overrides.join(", ")}) ` : ""}dut (${connections.join(", ")});`;
}
