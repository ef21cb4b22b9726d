import { toRecord, toText, toWords, type Value, type ValueRecord } from "../../plan/value.js";
import { invalidCall } from "../outcome.js";
import { type Constant, type Scalar, toConstant, toVerilog } from "./constant.js";
import { expandLists, type Listed } from "./file-list.js";
import type { FileSearch } from "./file-search.js";
import { isVhdlFile } from "./file-kinds.js";

/** The arguments that all RTL adapters share, with their `.f` lists read. Every name in it is a plain identifier. */
export interface Design extends Readonly<Listed> {
  readonly top: string;
  readonly isVhdl: boolean;
  readonly vhdlStandard: "08" | "93c";
  /** The device family whose cells need no library. */
  readonly family: "ice40" | undefined;
  /** The files among `sources` that only a bench brought. */
  readonly benchFiles: readonly string[];
  readonly defines: ReadonlyMap<string, Scalar>;
  readonly parameters: ReadonlyMap<string, Constant>;
}

/** A bench's files follow the design's. Where it lists those too, its own order holds. */
export function readDesign(args: ValueRecord, search: FileSearch, bench: readonly string[] = []): Design {
  const given = toWords(args["sources"] ?? []);
  const own = new Set(expandLists(given, search).sources);
  if (own.size === 0) throw invalidCall("The design has no sources.");
  const ofBench = new Set(expandLists(bench, search).sources);
  const listed = expandLists([...given, ...bench], search);
  const sources = [...[...own].filter((file) => !ofBench.has(file)), ...ofBench];
  const libraries = expandLists(toWords(args["libraries"] ?? []), search);

  const [vhdl, verilog] = [sources.find(isVhdlFile), sources.find((file) => !isVhdlFile(file))];
  if (vhdl !== undefined && verilog !== undefined) {
    throw invalidCall(
      `${vhdl} is VHDL and ${verilog} is not. No simulator of Trellis's runs both languages at once.`,
    );
  }
  const defines = readScalars(args["defines"], "defines");
  if (vhdl !== undefined && defines.size > 0)
    throw invalidCall(`VHDL has no macros. Use "parameters" for generics.`);
  return {
    ...listed,
    sources,
    benchFiles: [...ofBench].filter((file) => !own.has(file)),
    libraries: [...new Set([...listed.libraries, ...libraries.sources, ...libraries.libraries])].filter(
      (file) => !sources.includes(file),
    ),
    libraryFolders: [...listed.libraryFolders, ...libraries.libraryFolders],
    extensions: [...listed.extensions, ...libraries.extensions],
    macros: new Map([...libraries.macros, ...listed.macros]),
    includes: [...toWords(args["includes"] ?? []), ...listed.includes, ...libraries.includes],
    top: identifier(toText(args["top"] ?? ""), "top"),
    isVhdl: vhdl !== undefined,
    vhdlStandard: args["vhdl"] === "1993" ? "93c" : "08",
    family: args["family"] === "ice40" ? "ice40" : undefined,
    defines,
    parameters: readParameters(args["parameters"]),
  };
}

function identifier(name: string, argument: string): string {
  if (/^[A-Za-z_][\w$]*$/.test(name)) return name;
  throw invalidCall(`${JSON.stringify(name)} in "${argument}" is not a Verilog name.`);
}

function readParameters(record: Value | undefined): Map<string, Constant> {
  const parameters = new Map<string, Constant>();
  for (const [name, value] of readScalars(record, "parameters")) {
    const constant = toConstant(value);
    if (constant.kind === "real") {
      throw invalidCall(`The parameter ${name} has a fraction, which Yosys cannot pass on. Use a define.`);
    }
    parameters.set(name, constant);
  }
  return parameters;
}

function readScalars(record: Value | undefined, argument: string): Map<string, Scalar> {
  const scalars = new Map<string, Scalar>();
  for (const [name, value] of Object.entries(toRecord(record))) {
    if (typeof value === "object") throw invalidCall(`${name} must be a string, a number or a boolean.`);
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      throw invalidCall(`${name} is too large to be exact as a number. Put it in quotes.`);
    }
    scalars.set(identifier(name, argument), value);
  }
  return scalars;
}

/** The strings among defines and parameters, any of which may name a file. */
export function textsOf({ defines, parameters, macros }: Design): string[] {
  return [
    ...[...[...defines.values()].map(toConstant), ...parameters.values()].flatMap((constant) =>
      constant.kind === "text" ? constant.text : [],
    ),
    ...[...macros.values()].flatMap((text) => /^"(.*)"$/.exec(text)?.[1] ?? []),
  ];
}

/** An instance of the top module, named `dut`. Escaping keeps a keyword from being read as one. */
export function instantiate(
  { top, parameters }: Pick<Design, "top" | "parameters">,
  connections: readonly string[],
): string {
  const overrides = [...parameters].map(([name, value]) => `.\\${name} (${toVerilog(value)})`);
  return `\\${top} ${overrides.length > 0 ? `#(${overrides.join(", ")}) ` : ""}dut (${connections.join(", ")});`;
}
