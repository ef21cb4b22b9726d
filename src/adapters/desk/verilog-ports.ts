import type { Design } from "../rtl/design.js";
import { verilogModules } from "../rtl/units.js";
import { withoutStrings } from "../rtl/verilog-text.js";
import { overridesOf, widthBetween, type Constants, type WrittenPort } from "./widths.js";

const HEADER = /^[^]*?\b(?:macro)?module\s+(?:automatic\s+)?[\w$]+\s*(?:import\b[^;]*;\s*)*/;
const DECLARATION = /^(?:(input|output|inout)\b)?([^=]*?)(?<![\w$.\\])([A-Za-z_][\w$]*)\s*(?:=[^]*)?$/;
const ONE_BIT_WORDS = /\b(?:wire|reg|logic|bit|var|tri|signed|unsigned)\b/g;
const CONDITIONAL = /`(?:ifn?def|include)\b/;

/** The top's ports, unless macros, interfaces or arrays leave them in doubt. `codes` have no comments. */
export function verilogPorts(design: Design, codes: readonly string[]): WrittenPort[] | undefined {
  const [code, rival] = codes.flatMap((each) =>
    verilogModules(each).flatMap(({ name, start, end }) =>
      name === design.top ? each.slice(start, end) : [],
    ),
  );
  if (code === undefined || rival !== undefined) return undefined;
  const bare = withoutStrings(code)
    .replace(/\(\*(?!\s*\))[^]*?\*\)/g, " ")
    .replace(HEADER, "");
  const afterParameters = bare.startsWith("#") ? splitBracket(bare.slice(1).trimStart()).rest : bare;
  const { parts, rest } = splitBracket(afterParameters);
  if (parts.length === 0 || parts.some((part) => part.replace(/\[[^\]]*\]/g, "").includes("`")))
    return undefined;
  const constants = constantsOf(bare, design);
  if (/^(?:input|output|inout)\b/.test(parts[0] ?? "")) return declared(parts, constants);

  const body = rest.replace(/\b(function|task|clocking)\b[^]*?\bend\1\b/g, "");
  const statements = body.match(/\b(?:input|output|inout)\b[^;]*/g) ?? [];
  const ports = declared(
    statements.flatMap((each) => splitBracket(`(${each})`).parts),
    constants,
  );
  if (ports?.length !== parts.length || !ports.every(({ name }) => parts.includes(name))) return undefined;
  // `output n; integer n;` gives the width in a second statement.
  const isRetyped = (name: string): boolean =>
    body
      .split(";")
      .some(
        (each) =>
          /^\s*(?!input|output|inout)(?:integer|int|time|byte|\w+\s*(?:signed\s*)?\[)/.test(each) &&
          each.split(/[^\w$]+/).includes(name),
      );
  return ports.map((port) =>
    port.width === 1 && isRetyped(port.name) ? { ...port, width: undefined } : port,
  );
}

/** A name with nothing before it is of the kind of the one before. */
function declared(parts: readonly string[], constants: Constants): WrittenPort[] | undefined {
  const ports: WrittenPort[] = [];
  for (const part of parts) {
    const [, stated, type = "", name] = DECLARATION.exec(part) ?? [];
    const previous = ports.at(-1);
    const direction = (stated as WrittenPort["direction"] | undefined) ?? previous?.direction;
    const isInterface =
      stated === undefined && /[^\s[\]]/.test(type.replace(ONE_BIT_WORDS, "").replace(/\[[^\]]*\]/g, ""));
    if (name === undefined || direction === undefined || isInterface) return undefined;
    const inherits = stated === undefined && type.trim() === "";
    ports.push({ name, direction, width: inherits ? previous?.width : widthOf(type, constants) });
  }
  return ports;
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

/** Only plain integer parameters that are declared once. */
function constantsOf(code: string, design: Design): Constants {
  const constants = new Map<string, string>();
  if (CONDITIONAL.test(code)) return constants;
  const declaration =
    /\b(?:parameter|localparam)\s+(?:(?:integer|int)\s+(?:unsigned\s+)?)?([\w$]+)\s*=((?:[^,;()]|\([^()]*\))*)(?=[,;)])/g;
  for (const [, name = "", value = ""] of code.matchAll(declaration))
    constants.set(name, constants.has(name) ? "" : value);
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
