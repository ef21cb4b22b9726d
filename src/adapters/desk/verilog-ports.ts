import type { Design } from "../rtl/design.js";
import { blank, withoutStrings } from "../rtl/verilog-text.js";
import { moduleHeads } from "./verilog-modules.js";
import { overridesOf, widthBetween, type Constants, type WrittenPort } from "./widths.js";

const DECLARATION = /^(?:(input|output|inout)(?![\w$]))?([^]*?)(?<![\w$.`])([A-Za-z_][\w$]*)$/;
const DIRECTION = /(?<![\w$])(?:input|output|inout)(?![\w$])/;
const ONE_BIT_WORDS = /(?<![\w$])(?:wire|reg|logic|bit|var|tri|signed|unsigned)(?![\w$])/g;
const RANGES = /\[[^\]]*\]/g;
const ATTRIBUTE = /\(\*(?!\s*\))[^]*?\*\)/g;
const PREPROCESSED = /`(?:ifn?def|include|define)\b/;
/** From here on, a parameter may belong to an inner scope. */
const INNER_SCOPE = /\b(?:begin|fork|function|task|generate|if|for|case|class|interface|program|checker)\b/;

/** The top's ports, unless macros, interfaces or arrays leave them in doubt. `codes` have no comments. */
export function verilogPorts(design: Design, codes: readonly string[]): WrittenPort[] | undefined {
  const code = afterNameOf(design.top, codes);
  if (code === undefined) return undefined;
  const parameters = splitBracket(code.replace(/^#\s*/, ""));
  const hasParameters = code.startsWith("#");
  const { parts, rest } = hasParameters ? splitBracket(parameters.rest) : parameters;
  if (parts.length === 0 || parts.some((part) => part.replace(RANGES, "").includes("`"))) return undefined;
  const constants = PREPROCESSED.test(code)
    ? new Map<string, string>()
    : constantsOf(hasParameters ? parameters.parts : [], rest, design);
  return parts[0]?.search(DIRECTION) === 0 ? declared(parts, constants) : inBody(parts, rest, constants);
}

/** Nothing where `ifdef` may choose between headers, whether of one module or of two. */
function afterNameOf(top: string, codes: readonly string[]): string | undefined {
  const heads = codes.flatMap((code) => moduleHeads(withoutStrings(code)));
  const [head, rival] = heads.filter(({ name }) => name === top || name.includes("`"));
  if (head?.name !== top || rival || !/\bendmodule\b/.test(head.code)) return undefined;
  return head.code
    .replace(/\bendmodule\b[^]*/, "")
    .replace(ATTRIBUTE, " ")
    .replace(/^\s*(?:import\b[^;]*;\s*)*/, "");
}

/** The header has only their `names`. */
function inBody(names: readonly string[], code: string, constants: Constants): WrittenPort[] | undefined {
  const statements = code.replace(/\b(function|task|clocking)\b[^]*?\bend\1\b/g, "").split(";");
  const parts = statements.flatMap((each) => {
    const start = each.search(DIRECTION);
    return start < 0 ? [] : splitBracket(`(${each.slice(start)})`).parts;
  });
  const ports = declared(parts, constants);
  if (ports?.length !== names.length || !ports.every(({ name }) => names.includes(name))) return undefined;
  // `output n; integer n;` gives the width in a second statement, which ends in a list of names.
  const retyped = statements.flatMap((each) => {
    const bare = DIRECTION.test(each) ? [] : splitBracket(`(${each})`).parts.map(withoutValue);
    const type = DECLARATION.exec(bare[0] ?? "")?.[2] ?? "";
    return /(?:\]|\w)\s*$/.test(type) && !/\b(?:reg|wire|logic|assign|begin|else)\s*$/.test(type)
      ? bare.flatMap((part) => DECLARATION.exec(part)?.[3] ?? [])
      : [];
  });
  return ports.map((port) =>
    port.width === 1 && retyped.includes(port.name) ? { ...port, width: undefined } : port,
  );
}

/** A name with nothing before it is of the kind of the one before. */
function declared(parts: readonly string[], constants: Constants): WrittenPort[] | undefined {
  const ports: WrittenPort[] = [];
  for (const part of parts) {
    const [, stated, type = "", name] = DECLARATION.exec(withoutValue(part)) ?? [];
    const previous = ports.at(-1);
    const direction = (stated as WrittenPort["direction"] | undefined) ?? previous?.direction;
    const isInterface =
      stated === undefined && type.replace(ONE_BIT_WORDS, "").replace(RANGES, "").trim() !== "";
    if (name === undefined || direction === undefined || isInterface) return undefined;
    const isUnfinished = DIRECTION.test(`${type} ${name}`) || name.replace(ONE_BIT_WORDS, "") === "";
    if (isUnfinished || part.includes("\\")) return undefined;
    const inherits = stated === undefined && type.trim() === "";
    ports.push({ name, direction, width: inherits ? previous?.width : widthOf(type, constants) });
  }
  return ports;
}

/** An `=` in a range is a comparison. */
function withoutValue(part: string): string {
  const end = part.replace(RANGES, blank).indexOf("=");
  return end < 0 ? part : part.slice(0, end).trimEnd();
}

function widthOf(type: string, constants: Constants): number | undefined {
  const range = type.replace(ONE_BIT_WORDS, "").trim();
  const [, left, right] = /^\[([^:\]]*):([^:\]]*)\]$/.exec(range) ?? [];
  return left !== undefined && right !== undefined
    ? widthBetween(left, right, constants)
    : range === ""
      ? 1
      : undefined;
}

/** Only the module's own parameters, and of those only plain integers. */
function constantsOf(inHeader: readonly string[], body: string, design: Design): Constants {
  const [outer = ""] = body.split(INNER_SCOPE, 1);
  const later = (outer.match(/\b(?:parameter|localparam)\b[^;]*(?=;)/g) ?? []).flatMap(
    (each) => splitBracket(`(${each})`).parts,
  );
  const constants = new Map<string, string>();
  let isInteger = true;
  for (const part of [...inHeader, ...later]) {
    const head = withoutValue(part);
    const [, , type = "", name] = DECLARATION.exec(head) ?? [];
    if (type !== "" || name === undefined)
      isInteger = /^(?:parameter|localparam)?\s*(?:int(?:eger)?(?:\s+unsigned)?)?$/.test(type.trim() || "?");
    if (isInteger && name !== undefined) constants.set(name, part.slice(head.length).replace(/^\s*=/, ""));
  }
  return new Map([...constants, ...overridesOf(design).filter(([name]) => constants.has(name))]);
}

/** The parts between the commas of the bracket that `code` starts with. */
function splitBracket(code: string): { parts: string[]; rest: string } {
  const parts: string[] = [];
  let [depth, from] = [0, 1];
  for (const { 0: mark, index } of code.startsWith("(") ? code.matchAll(/[()[\]{},]/g) : []) {
    depth += "([{".includes(mark) ? 1 : mark === "," ? 0 : -1;
    if (depth > 1 || (depth === 1 && mark !== ",")) continue;
    parts.push(code.slice(from, index).trim());
    from = index + 1;
    if (depth === 0) return { parts, rest: code.slice(from).trimStart() };
  }
  return { parts: [], rest: code };
}
