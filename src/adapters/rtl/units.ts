/** Which modules and entities a piece of code uses, as far as its text shows. */
import { withoutStrings } from "./verilog-text.js";
import { vhdlUnits, withoutVhdlTexts } from "./vhdl-text.js";

export interface Unit {
  readonly name: string;
  /** The names of what it may instantiate. */
  readonly uses: readonly string[];
}

export interface VerilogUnit extends Unit {
  readonly start: number;
  readonly end: number;
}

const MODULE =
  /(?:\(\*(?!\))(?:(?!\*\))[^])*\*\)\s*)*\b(?:(?:macro)?module|primitive)\s+(?:automatic\s+)?\\?([\w$]+)([^]*?)\bend(?:module|primitive)\b(?:\s*:\s*\w+)?/g;
/** A name before parameters or an instance's name, a name that starts a path, or one in a macro. */
const VERILOG_USE = /(?<![\w$.])\\?([A-Za-z_][\w$]*)(?=\s*[#(.]|\s+(?:`|\\\S+|[\w$]+\s*[([])|[ \t]*$)/gm;
const VHDL_USE =
  /\b(?:entity|configuration)\s+\w+\.(\w+)|:\s*(?:component\s+)?(?:\w+\.)*(\w+)\s+(?:generic|port)\s+map\b|\bof\s+(\w+)\s+is\b/gi;

export function verilogUses(code: string): string[] {
  return [...new Set([...withoutStrings(code).matchAll(VERILOG_USE)].map(([, name = ""]) => name))];
}

export function verilogModules(code: string): VerilogUnit[] {
  return [...withoutStrings(code).matchAll(MODULE)].map(
    ({ 0: whole, 1: name = "", 2: body = "", index }) => ({
      name,
      uses: verilogUses(body),
      start: index,
      end: index + whole.length,
    }),
  );
}

export function codeOfModule(name: string, files: readonly string[]): string {
  const found = files.flatMap((code) =>
    verilogModules(code)
      .filter((module) => module.name === name)
      .map(({ start, end }) => code.slice(start, end)),
  );
  return found.join("\n");
}

/** Names are in lower case. */
export function vhdlEntities(code: string): Unit[] {
  return vhdlUnits(code)
    .filter(({ kind }) => kind !== "package")
    .map(({ name, code: body }) => ({
      name,
      uses: [...withoutVhdlTexts(body).matchAll(VHDL_USE)].map((match) =>
        match.slice(1).join("").toLowerCase(),
      ),
    }));
}

/** The names of the units that `roots` name, and of all that those use in turn. */
export function reachable(roots: Iterable<string>, units: readonly Unit[]): Set<string> {
  const usesOf = new Map<string, string[]>();
  for (const { name, uses } of units) usesOf.set(name, [...(usesOf.get(name) ?? []), ...uses]);
  const reached = new Set([...roots].filter((name) => usesOf.has(name)));
  for (const name of reached)
    for (const used of usesOf.get(name) ?? []) if (usesOf.has(used)) reached.add(used);
  return reached;
}
